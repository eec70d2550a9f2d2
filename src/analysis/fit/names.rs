//! Whether a skill's name alone still wins its prompts, against its rivals' whole descriptions.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::Candidate;
use crate::agent::claude::transcripts::By;
use crate::agent::{ListedSkill, Switch};
use crate::analysis::Monitor;
use crate::analysis::history::History;
use crate::analysis::tester::{Outcome, Tester};
use crate::analysis::tests::adding::Case;
use crate::analysis::tests::{Suite, Test};
use crate::base::text::counted;
use crate::library::Library;

/// Fewer wins than this show nothing.
const FEWEST_WINS: usize = 3;
/// A name that has won fewer than this still loses about one new prompt in seven, too many for a skill that is in use.
const FEWEST_WINS_IN_USE: usize = 6;
/// With this many prompts lost, a skill's others are not tried.
const ENOUGH_LOSSES: usize = 2;
/// The same for close calls, of which so many would not all be read.
const ENOUGH_CLOSE_CALLS: usize = 5;
const MOST_PAST_PROMPTS: usize = 10;
/// From this probability of the right verdict on, the quick stage is enough.
const SURE: f32 = 0.7;
/// A description that adds no more than this to that probability makes no difference.
const SLIGHT_DROP: f32 = 0.05;
/// One that adds this much, and turns the verdict, is needed. Drops between the two are read.
const CLEAR_DROP: f32 = 0.3;
/// Reading takes many times as long, so a plan does no more of it than this.
const MOST_READINGS: usize = 40;
/// Each variant of the listing takes time in proportion to the library, so past this many, skills share one.
const MOST_VARIANTS: usize = 100;
/// The part of a description that stands in for a prompt, in characters.
const OPENING: usize = 160;

/// How one name did. A prompt that the description fails too counts for nothing.
pub struct NameCheck {
    skill: ListedSkill,
    /// The listing in which it has only its name.
    tester: Arc<Tester>,
    fewest_wins: usize,
    won: usize,
    lost: usize,
    /// The close calls that have not been read.
    close: Vec<Case>,
}

impl NameCheck {
    pub fn is_enough(&self) -> bool {
        self.won >= self.fewest_wins && self.lost == 0 && self.close.is_empty()
    }

    /// Whether reading the close calls could yet make it enough.
    fn may_be_enough(&self) -> bool {
        let close = self.close.len();
        self.lost == 0 && close < ENOUGH_CLOSE_CALLS && self.won + close >= self.fewest_wins
    }

    pub fn loses(&self) -> bool {
        self.lost > 0
    }

    pub fn is_close(&self) -> bool {
        !self.close.is_empty()
    }

    /// The estimated share of its prompts that the name would lose.
    pub fn loss(&self) -> f64 {
        let close = self.close.len() as f64;
        (self.lost as f64 + close / 2.0 + 0.5) / ((self.won + self.lost) as f64 + close + 1.0)
    }

    pub fn evidence(&self) -> String {
        let tried = counted(self.won + self.lost + self.close.len(), "prompt");
        match (self.lost, self.close.len()) {
            _ if self.is_enough() => format!("the name alone wins all {tried}"),
            (0, 0) if self.won == 0 => {
                "it wins none of its prompts even with its description".into()
            }
            (0, 0) => format!("the name alone wins {tried}, too few to tell"),
            (0, close) => format!("the name alone is a close call on {close} of {tried} tried"),
            (lost, _) => format!("the name alone fails {lost} of {tried} tried"),
        }
    }

    fn screen(line: &Candidate, cases: &[Case], tester: Arc<Tester>, full: &Tester) -> Self {
        let (skill, fewest_wins) =
            (line.skill, if line.uses > 0.0 { FEWEST_WINS_IN_USE } else { FEWEST_WINS });
        let mut check = Self { skill, tester, fewest_wins, won: 0, lost: 0, close: Vec::new() };
        for case in cases {
            // What should not trigger it matters only for a name that may still be enough.
            if !case.should_trigger && !check.may_be_enough() {
                break;
            }
            let judge = |tester: &Tester| {
                let outcome = tester.test_quickly(&case.query);
                let score = score(&outcome, skill);
                let is_right = outcome.fires.contains(&skill) == case.should_trigger;
                (is_right, if case.should_trigger { score } else { 1.0 - score })
            };
            let (is_right, by_name) = judge(&check.tester);
            let (was_right, in_full) = if by_name >= SURE { (true, by_name) } else { judge(full) };
            match (is_right, in_full - by_name) {
                (true, ..=SLIGHT_DROP) => check.won += usize::from(case.should_trigger),
                (false, ..=SLIGHT_DROP) => {}
                (false, CLEAR_DROP..) if was_right => check.lost += 1,
                _ => check.close.push(case.clone()),
            }
            if check.lost >= ENOUGH_LOSSES || check.close.len() >= ENOUGH_CLOSE_CALLS {
                break;
            }
        }
        check
    }

    /// Reads its close calls until one is lost, and returns how many readings that took.
    fn read(&mut self, full: &Tester) -> usize {
        let mut readings = 0;
        while let Some(case) = self.close.pop_if(|_| self.lost == 0) {
            let mut passes = |tester: &Tester| {
                readings += 1;
                tester.test(&case.query).fires.contains(&self.skill) == case.should_trigger
            };
            if passes(&self.tester) {
                self.won += usize::from(case.should_trigger);
            } else {
                self.lost += usize::from(passes(full));
            }
        }
        readings
    }
}

fn score(outcome: &Outcome, skill: ListedSkill) -> f32 {
    outcome.ranking.iter().find(|it| it.skill == skill).map_or(0.0, |it| it.score)
}

fn by_name_alone<'n>(full: &Tester, names: impl Iterator<Item = &'n str>) -> Tester {
    let switches = names.map(|name| (name.to_owned(), Switch::NameOnly));
    let tester =
        full.for_library(Arc::new(full.library.assuming(|it| it.switches.extend(switches))));
    tester.warm();
    tester
}

/// The prompts on which Claude chose it, then its tests, with those that should not trigger it last.
fn cases(line: &Candidate, tests: &[&Test], library: &Library, history: &History) -> Vec<Case> {
    let chosen = history.of(line.name).into_iter().flat_map(|it| &it.prompts);
    let past = chosen.filter(|(_, by)| *by == By::Model).map(|&(turn, _)| history.turn(turn));
    let past = past.map(|turn| Case { query: turn.text.clone(), should_trigger: true });
    let mut cases: Vec<_> = past.take(MOST_PAST_PROMPTS).collect();
    cases.extend(
        tests.iter().map(|it| Case { query: it.prompt.clone(), should_trigger: it.should_trigger }),
    );
    let mut seen = FxHashSet::default();
    // A call loads the skill whatever its line says.
    cases.retain(|it| library.calls(&it.query).is_empty() && seen.insert(it.query.clone()));
    cases.sort_by_key(|case| !case.should_trigger);
    cases
}

/// A check for each of `lines` that has prompts. `full` has every description. Close calls are read,
/// the cheapest first, only while the names that are enough free less than `wanted` columns.
pub fn check(
    lines: &[&Candidate],
    full: &Tester,
    suite: &Suite,
    history: &History,
    wanted: usize,
    monitor: Monitor,
) -> Option<Vec<Option<NameCheck>>> {
    let library = &full.library;
    let competes = |skill| match skill {
        ListedSkill::Bundled(position) => library.bundled[position].text.is_some(),
        ListedSkill::Own(_) => true,
    };
    let mut tests: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for test in &suite.tests {
        test.skill
            .into_iter()
            .for_each(|id| tests.entry(ListedSkill::Own(id)).or_default().push(test));
    }
    let tests_of = |line: &Candidate| tests.get(&line.skill).map_or(&[][..], Vec::as_slice);
    let cases: Vec<_> =
        lines.iter().map(|line| cases(line, tests_of(line), library, history)).collect();
    let tested = (0..lines.len()).filter(|&at| competes(lines[at].skill));
    let tested: Vec<_> =
        tested.filter(|&at| cases[at].iter().any(|it| it.should_trigger)).collect();
    let mut checks: Vec<_> = lines.iter().map(|_| None).collect();
    if tested.is_empty() {
        return Some(checks);
    }
    full.warm();
    // Neighbours in the listing are often rivals, so they go into different variants.
    let variant = |first| tested.iter().copied().skip(first).step_by(MOST_VARIANTS).collect();
    let variants: Vec<Vec<_>> = (0..tested.len().min(MOST_VARIANTS)).map(variant).collect();
    let screened = monitor.map(&variants, |members| {
        let tester = Arc::new(by_name_alone(full, members.iter().map(|&at| lines[at].name)));
        let screen =
            |&at: &usize| (at, NameCheck::screen(lines[at], &cases[at], tester.clone(), full));
        members.iter().map(screen).collect::<Vec<_>>()
    })?;
    let mut screened: Vec<_> = screened.into_iter().flatten().collect();
    screened
        .sort_by_key(|(at, check)| (check.close.len(), std::cmp::Reverse(lines[*at].description)));
    let (mut freed, mut readings) = (0, 0);
    for (at, mut check) in screened {
        if check.may_be_enough() && freed < wanted && readings + check.close.len() <= MOST_READINGS
        {
            readings += (!monitor.is_cancelled()).then(|| check.read(full))?;
        }
        freed += if check.is_enough() { lines[at].description } else { 0 };
        checks[at] = Some(check);
    }
    Some(checks)
}

/// For skills without prompts: how well each name wins the opening of its own description, from 0
/// to 1. That orders the guesses, and proves nothing. A bundled skill's text may not be known.
pub fn clarity(lines: &[&Candidate], full: &Tester, monitor: Monitor) -> Option<Vec<Option<f32>>> {
    let tester = by_name_alone(full, lines.iter().map(|line| line.name));
    monitor.map(lines, |line| {
        let opening: String = line.entry?.description.chars().take(OPENING).collect();
        Some(score(&tester.test_quickly(&opening), line.skill))
    })
}
