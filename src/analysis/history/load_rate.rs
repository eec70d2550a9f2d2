//! How readily the user's own Claude loads a skill that fits. That differs between models and set-ups, and the
//! estimate can't know it.

use serde::Serialize;

use super::History;
use super::replay::{CONFIDENT, Loads};
use crate::agent::claude::transcripts::By;
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::base::text::percent;

/// So many of the newest prompts, and so much text, are looked at. The first stage alone ranks them.
const PROMPTS: usize = 400;
const PROMPT_BYTES: usize = 100_000;
/// With fewer prompts that a skill fits, a rate would say nothing.
const FEWEST: usize = 20;
/// How much of the newest transcripts a single prediction may wait for.
const RECENT_BYTES: u64 = 48 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LoadRate {
    /// The prompts that a skill clearly fits, by the estimate, and that Claude could have loaded it for.
    pub fitting: usize,
    pub loaded: usize,
}

impl LoadRate {
    /// From the newest transcripts only. Other agents have none.
    pub fn recent(tester: &Tester) -> Option<Self> {
        let session = tester.library.claude(History::FEATURE).ok()?;
        let history = History::read_newest(&session, RECENT_BYTES, Monitor::none().cancelled)?;
        Self::of(&history, tester, Monitor::none())
    }

    pub fn of(history: &History, tester: &Tester, monitor: Monitor) -> Option<Self> {
        let prompts = history.answered(history.newest_prompts(), PROMPTS, PROMPT_BYTES);
        if prompts.len() < FEWEST {
            return None;
        }
        let loads = Loads::of(history);
        tester.warm();
        let was_loaded = |&turn: &usize| {
            let outcome = tester.test_quickly(&history.turn(turn).text);
            let best = outcome
                .ranking
                .first()
                .filter(|best| best.score >= CONFIDENT && !outcome.is_call())?;
            let name = tester.library.name_of(best.skill);
            let is_chosen =
                |(skill, by): (usize, By)| by == By::Model && history.skills[skill].name == name;
            loads.could_load(history, turn, name).then(|| loads.at(turn).any(is_chosen))
        };
        let fitting: Vec<_> = monitor.map(&prompts, was_loaded)?.into_iter().flatten().collect();
        let loaded = fitting.iter().filter(|loaded| **loaded).count();
        (fitting.len() >= FEWEST).then_some(Self { fitting: fitting.len(), loaded })
    }

    pub fn summary(self) -> String {
        let Self { fitting, loaded } = self;
        let rate = percent(loaded as f64 / fitting as f64);
        format!("in your history a fitting skill loads {rate} of the time ({loaded} of {fitting})")
    }
}
