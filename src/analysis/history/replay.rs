//! Puts the user's past prompts to the estimate, and compares it with what Claude did.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::History;
use crate::agent::claude::transcripts::By;
use crate::analysis::Monitor;
use crate::analysis::tester::{Tester, Verdict};

/// Only the newest prompts are put to the estimate, up to this many and this much text.
const REPLAYED: usize = 500;
const REPLAYED_BYTES: usize = 250_000;
/// From this score on, the estimate is confident.
pub(super) const CONFIDENT: f32 = 0.7;

/// Why a skill probably should have fired.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    /// The user's next prompt was its `/name`.
    TypedNext,
    /// The estimate gives it this score.
    Confident(f32),
}

/// A prompt on which Claude loaded nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    pub skill: String,
    /// A position for [`History::turn`].
    pub turn: usize,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Agreement {
    pub agreed: usize,
    pub compared: usize,
}

/// Most prompts load no skill, so agreement on the two kinds is kept apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// Where Claude loaded a skill, the estimate agrees if it names that skill.
    pub when_loaded: Agreement,
    /// Where Claude loaded none, the estimate agrees if it names none.
    pub when_quiet: Agreement,
    /// Newest first.
    pub misses: Vec<Miss>,
}

/// What the sessions loaded, by position in the history's skills.
#[derive(Default)]
pub(super) struct Loads {
    by_turn: FxHashMap<usize, Vec<(usize, By)>>,
    /// For a session and a skill, the turn that first loaded it.
    first: FxHashMap<(usize, usize), usize>,
}

impl Miss {
    /// Why the skill probably should have fired, in words.
    pub fn reason(&self) -> String {
        match self.sign {
            Sign::TypedNext => format!("you typed /{} next", self.skill),
            Sign::Confident(score) => {
                format!("{} is estimated at {:.0}%", self.skill, 100.0 * score)
            }
        }
    }
}

impl Replay {
    /// The estimate uses today's descriptions. It gives `None` soon after a cancel.
    pub fn of(history: &History, tester: &Tester, monitor: Monitor) -> Option<Self> {
        let (loads, turns) = (Loads::of(history), &history.transcripts.turns);
        let prompts = history.newest_prompts();
        let mut replay = Self::default();
        replay
            .misses
            .extend(prompts.iter().filter_map(|&turn| loads.typed_next(history, tester, turn)));
        let typed_next: FxHashSet<_> = replay.misses.iter().map(|miss| miss.turn).collect();

        let prompts = history.answered(prompts, REPLAYED, REPLAYED_BYTES);
        if !prompts.is_empty() {
            // Built first: a worker that waits for an index must not be the one that could build it.
            tester.warm();
        }
        let estimate = |&turn: &usize| {
            let outcome = tester.test(&turns[turn].text);
            let score =
                outcome.ranking.first().filter(|_| matches!(outcome.verdict, Verdict::Fires(_)));
            (turn, score.map_or(0.0, |best| best.score), outcome.fires)
        };
        let estimates = monitor.map(&prompts, estimate)?;

        let competing = competing(tester);
        for (turn, score, fires) in estimates {
            let expected: Vec<_> =
                fires.iter().map(|&holder| tester.library.name_of(holder)).collect();
            let chosen: Vec<_> =
                loads.at(turn).map(|(skill, _)| history.skills[skill].name.as_str()).collect();
            let agrees = chosen.iter().any(|skill| expected.contains(skill))
                || (chosen.is_empty() && expected.is_empty());
            // It is no test of the estimate if Claude had other skills to choose from than it has.
            let is_fair = chosen.iter().all(|skill| competing.contains(skill))
                && expected.iter().all(|skill| loads.could_load(history, turn, skill));
            if !agrees && !is_fair {
                continue;
            }
            let agreement =
                if chosen.is_empty() { &mut replay.when_quiet } else { &mut replay.when_loaded };
            agreement.compared += 1;
            agreement.agreed += usize::from(agrees);
            if chosen.is_empty() && score >= CONFIDENT && !typed_next.contains(&turn) {
                replay.misses.push(Miss {
                    skill: expected[0].into(),
                    turn,
                    sign: Sign::Confident(score),
                });
            }
        }
        replay.misses.sort_by_key(|miss| Reverse((turns[miss.turn].at, miss.turn)));
        Some(replay)
    }

    /// The agreement in a sentence.
    pub fn summary(&self) -> String {
        let (loaded, quiet) = (self.when_loaded, self.when_quiet);
        let (agreed, compared) = (loaded.agreed + quiet.agreed, loaded.compared + quiet.compared);
        let Some(percent) = (100 * agreed).checked_div(compared) else {
            return "There is no prompt to compare the estimate with.".into();
        };
        format!(
            "The estimate agreed with Claude on {agreed} of {compared} prompts ({percent}%): on {} of the {} where Claude \
             loaded a skill, and {} of the {} where it loaded none.",
            loaded.agreed, loaded.compared, quiet.agreed, quiet.compared
        )
    }
}

impl History {
    /// The turns that were prompts, not commands, newest first.
    pub(super) fn newest_prompts(&self) -> Vec<usize> {
        let turns = &self.transcripts.turns;
        let mut prompts: Vec<_> =
            (0..turns.len()).filter(|&turn| !turns[turn].is_command).collect();
        prompts.sort_by_key(|&turn| Reverse((turns[turn].at, turn)));
        prompts
    }

    /// The first of `prompts` that Claude answered, up to `most` of them and so many bytes.
    pub(super) fn answered(&self, prompts: Vec<usize>, most: usize, bytes: usize) -> Vec<usize> {
        let mut taken = 0;
        let answered = prompts.into_iter().filter(|&turn| self.turn(turn).is_answered).take(most);
        answered
            .take_while(|&turn| {
                taken += self.turn(turn).text.len();
                taken <= bytes
            })
            .collect()
    }
}

/// The names that the estimate can give.
fn competing(tester: &Tester) -> FxHashSet<&str> {
    let library = &tester.library;
    let own = library
        .entries
        .iter()
        .filter(|entry| entry.status.is_in_listing())
        .map(|entry| entry.name.as_str());
    let bundled = library.bundled.iter().filter(|bundled| bundled.status.is_in_listing());
    own.chain(bundled.filter(|bundled| bundled.text.is_some()).map(|bundled| bundled.name.as_str()))
        .collect()
}

impl Loads {
    pub fn of(history: &History) -> Self {
        let mut loads = Self::default();
        for (used, &skill) in history.transcripts.uses.iter().zip(&history.skill_of_use) {
            let (Some(turn), Some(skill)) = (used.turn, skill) else { continue };
            loads.by_turn.entry(turn).or_default().push((skill, used.by));
            let first = loads.first.entry((history.turn(turn).session, skill)).or_insert(turn);
            *first = turn.min(*first);
        }
        loads
    }

    pub fn at(&self, turn: usize) -> impl Iterator<Item = (usize, By)> {
        self.by_turn.get(&turn).into_iter().flatten().copied()
    }

    /// Whether Claude was offered the skill at that turn, and did not have it loaded already.
    pub fn could_load(&self, history: &History, turn: usize, name: &str) -> bool {
        let session = history.turn(turn).session;
        let first =
            history.positions.get(name).and_then(|&skill| self.first.get(&(session, skill)));
        history.transcripts.sessions[session].listed(name) != Some(false)
            && first.is_none_or(|&first| first >= turn)
    }

    fn typed_next(&self, history: &History, tester: &Tester, turn: usize) -> Option<Miss> {
        let (skill, _) = self.at(turn + 1).find(|&(_, by)| by == By::User)?;
        let name = &history.skills[skill].name;
        // Nobody expects Claude to choose a skill that is kept for the user.
        let is_listed = || {
            tester
                .library
                .entries
                .iter()
                .any(|entry| entry.name == *name && entry.status.is_in_listing())
        };
        let is_miss = self.at(turn).next().is_none()
            && history.turn(turn).session == history.turn(turn + 1).session
            && self.could_load(history, turn, name)
            && is_listed();
        is_miss.then(|| Miss { skill: name.clone(), turn, sign: Sign::TypedNext })
    }
}
