//! Tries variants of a skill's file on the same probes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::probes::{self, Probe, Score, Source};
use super::wording::Wording;
use crate::analysis::tester::Tester;
use crate::analysis::tests::Watch;
use crate::analysis::{Monitor, lint};
use crate::library::{Library, SkillId};

/// A right answer that loses this much of its probability has weakened.
const WEAKER: f32 = 0.2;
/// A smaller move that turns a verdict has only tipped a close call.
const NOISE: f32 = 0.1;
const GRAB: f32 = 0.4;
/// A rival's field is reached into if the skill fits this many of its phrases, or loses its own to it.
const FEWEST_SHARED: usize = 3;
/// With this many tests of its own, they tell whether a rival is robbed, and its phrases need not.
const ENOUGH_TESTS: usize = 5;
/// About how many steps the search for a sharper draft takes, for each side.
const STEPS_OF_A_SEARCH: usize = 12;

pub struct Trial<'m> {
    /// The library as it is.
    pub library: Arc<Library>,
    /// Without the budget, or a change of length would pass for one of meaning.
    pub tester: Tester,
    pub skill: SkillId,
    pub wording: Wording,
    pub watch: Arc<Watch>,
    pub probes: Vec<Probe>,
    /// By probe, for the file as it is.
    pub scores: Vec<Score>,
    pub findings: Vec<lint::Diagnostic>,
    monitor: Monitor<'m>,
    steps: Arc<AtomicUsize>,
    expected_steps: usize,
}

pub struct Variant {
    pub file: String,
    pub tester: Tester,
    pub scores: Vec<Score>,
}

/// Positions of probes.
#[derive(Debug, Default)]
pub struct Comparison {
    pub fixed: Vec<usize>,
    pub broken: Vec<usize>,
    pub weakened: Vec<usize>,
    /// Tests that still fail, by clearly less.
    pub eased: Vec<usize>,
    /// Phrases of a rival that the skill no longer fits.
    pub released: Vec<usize>,
}

pub fn without_budget(tester: &Tester) -> Tester {
    let library = tester.library.assuming(|assumed| assumed.ignore_budget = true);
    let tester = tester.for_library(Arc::new(library));
    tester.warm();
    tester
}

impl<'m> Trial<'m> {
    /// Reads the library's tests. It gives `None` soon after a cancel.
    pub fn new(tester: &Tester, skill: SkillId, monitor: Monitor<'m>) -> Option<Self> {
        let (library, tester) = (tester.library.clone(), without_budget(tester));
        let wording = Wording::of(&library.entries[skill]);
        let trial = Self {
            findings: findings(&tester.library, skill),
            watch: Arc::new(Watch::load(&library, skill)),
            expected_steps: 2 * (wording.sentences.len() + STEPS_OF_A_SEARCH),
            library,
            tester,
            skill,
            wording,
            probes: Vec::new(),
            scores: Vec::new(),
            monitor,
            steps: Arc::default(),
        };
        trial.with_probes(None)
    }

    /// The trial of `rival`'s description, against this skill alone.
    pub fn of_rival(&self, rival: SkillId) -> Option<Self> {
        let trial = Self {
            library: self.library.clone(),
            tester: self.tester.for_library(self.tester.library.clone()),
            skill: rival,
            wording: Wording::of(&self.library.entries[rival]),
            watch: self.watch.clone(),
            probes: Vec::new(),
            scores: Vec::new(),
            findings: findings(&self.tester.library, rival),
            steps: self.steps.clone(),
            ..*self
        };
        trial.with_probes(Some(self.skill))
    }

    fn with_probes(mut self, opponent: Option<SkillId>) -> Option<Self> {
        let (tester, tests) = (&self.tester, self.watch.tests());
        let probes =
            probes::gather(tester, self.skill, &self.wording, tests, opponent, self.step())?;
        self.add(probes)?;
        self.settle_phrases()?;
        Some(self)
    }

    /// A rival's phrase stays shared only where the skill fits several, and does not win it outright.
    fn settle_phrases(&mut self) -> Option<()> {
        let shared = self.positions(|probe, _| matches!(probe.source, Source::Shared(_)));
        let is_reached = |source: Source| {
            let fitted = self.positions(|probe, score| probe.source == source && !score.is_right);
            let lost = self.positions(|probe, score| {
                probe.is_wanted && score.winner.is_some_and(|it| it.0.id() == source.rival())
            });
            let tests = self
                .watch
                .tests()
                .iter()
                .filter(|it| it.should_trigger && it.skill == source.rival());
            fitted.len() + lost.len() >= FEWEST_SHARED && tests.count() < ENOUGH_TESTS
        };
        let settled = self.step().map(&shared, |&at| {
            let probe = &self.probes[at];
            let plain = Probe { source: Source::RivalText(probe.source.rival()?), ..probe.clone() };
            let score = plain.score(&self.tester, self.skill);
            let stays = score.is_right && !self.scores[at].is_right && is_reached(probe.source);
            (!stays).then_some((at, plain, score))
        })?;
        for (at, probe, score) in settled.into_iter().flatten() {
            (self.probes[at], self.scores[at]) = (probe, score);
        }
        Some(())
    }

    /// Whether `text` sends the model to another skill, by its name or by an arrow.
    pub fn names_another(&self, text: &str) -> bool {
        let others = self.library.skills().filter(|(id, _)| *id != self.skill);
        let mut names = others.filter_map(|(_, entry)| entry.name.rsplit(':').next());
        let own = &self.library.entries[self.skill].name;
        text.contains('→')
            || names.any(|name| {
                let is_marked =
                    |(at, _)| name.contains('-') || text[..at].ends_with(['`', '/', ':']);
                !own.contains(name) && text.match_indices(name).any(is_marked)
            })
    }

    /// Of the probes for which `is_sought` holds.
    pub fn positions(&self, is_sought: impl Fn(&Probe, &Score) -> bool) -> Vec<usize> {
        (0..self.probes.len()).filter(|&at| is_sought(&self.probes[at], &self.scores[at])).collect()
    }

    pub fn add(&mut self, probes: Vec<Probe>) -> Option<()> {
        let scores = self.step().map(&probes, |probe| probe.score(&self.tester, self.skill))?;
        for (probe, score) in probes.into_iter().zip(scores) {
            // A clause that fires nothing, even word for word, is no request.
            if probe.source != Source::Clause || score.winner.is_some() {
                self.probes.push(probe);
                self.scores.push(score);
            }
        }
        Some(())
    }

    /// Counts a step of progress, and gives the monitor for the work within it.
    pub fn step(&self) -> Monitor<'m> {
        let done = self.steps.fetch_add(1, Ordering::Relaxed);
        (self.monitor.progress)(done, self.expected_steps.max(done + 1));
        self.quietly()
    }

    /// The monitor for work too small to count.
    pub fn quietly(&self) -> Monitor<'m> {
        Monitor::silent(self.monitor.cancelled)
    }

    pub fn variant(&self, file: String) -> Option<Variant> {
        self.variant_on(file, |_, _| true)
    }

    /// The probes for which `is_tried` does not hold keep their scores.
    pub fn variant_on(
        &self,
        file: String,
        is_tried: impl Fn(&Probe, &Score) -> bool + Sync,
    ) -> Option<Variant> {
        let tester = self.tester.with_draft(self.skill, file.clone());
        tester.warm();
        let scored: Vec<_> = self.probes.iter().zip(&self.scores).collect();
        let scores = self.step().map(&scored, |&(probe, score)| match is_tried(probe, score) {
            true => probe.score(&tester, self.skill),
            false => *score,
        })?;
        Some(Variant { file, tester, scores })
    }

    /// Whether every test of the library that passes still does.
    pub fn holds_tests(&self, variant: &Variant) -> Option<bool> {
        Some(self.watch.effect(&self.tester, &variant.tester, self.step())?.broken.is_empty())
    }

    pub fn compare(&self, before: &[Score], after: &[Score]) -> Comparison {
        let mut comparison = Comparison::default();
        for (at, ((before, after), probe)) in before.iter().zip(after).zip(&self.probes).enumerate()
        {
            let loss =
                if probe.is_wanted { before.own - after.own } else { after.own - before.own };
            match (before.is_right, after.is_right) {
                // A skill may be right to fire on an ordinary prompt, so only a clear grab of one counts.
                (_, is_right) if probe.source == Source::Ordinary && (is_right || loss < GRAB) => {}
                (_, is_right) if matches!(probe.source, Source::Shared(_)) => comparison
                    .released
                    .extend((is_right && !before.is_right && -loss >= NOISE).then_some(at)),
                // Winning back a scrap of its own wording is no reason to change that.
                (false, true) if probe.source == Source::Clause => {}
                (false, false) if probe.source.is_test() && -loss >= WEAKER => {
                    comparison.eased.push(at)
                }
                (false, true) if -loss >= NOISE => comparison.fixed.push(at),
                (true, false) if probe.source.is_test() || loss >= NOISE => {
                    comparison.broken.push(at)
                }
                _ if loss >= WEAKER => comparison.weakened.push(at),
                _ => {}
            }
        }
        comparison
    }

    /// The first rule of lint that the variant breaks and the file does not.
    pub fn new_finding(&self, variant: &Variant) -> Option<&'static str> {
        let is_new = |name: &&str| self.findings.iter().all(|old| old.rule.name != *name);
        findings(&variant.tester.library, self.skill).iter().map(|it| it.rule.name).find(is_new)
    }
}

fn findings(library: &Library, skill: SkillId) -> Vec<lint::Diagnostic> {
    lint::check_draft(library, skill, &lint::Options::default())
}
