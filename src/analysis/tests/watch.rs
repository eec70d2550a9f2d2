//! Says what a draft fixes and breaks.

use super::case::Test;
use super::run::TestResult;
use super::suite::Suite;
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::library::SkillId;

/// How many of a skill's closest rivals have their tests re-run while it is edited.
const NEIGHBOURS: usize = 4;

/// The tests of a skill that is being edited and of its neighbours, with how they stood before.
pub struct Watch {
    tests: Vec<Test>,
    before: Vec<TestResult>,
    /// Test files that could not be read, and why.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effect {
    /// Every test's result under the draft.
    pub results: Vec<TestResult>,
    pub fixed: Vec<TestResult>,
    pub broken: Vec<TestResult>,
}

impl Watch {
    /// Reads the test files.
    pub fn load(tester: &Tester, entry: SkillId) -> Self {
        let skills: Vec<_> =
            [entry].into_iter().chain(tester.neighbours(entry, NEIGHBOURS)).collect();
        let Suite { tests, faults, .. } = Suite::load_for(&tester.library, &skills);
        let unread = faults.iter().map(ToString::to_string).collect();
        Self { before: tester.run(&tests, Monitor::none()).unwrap_or_default(), tests, unread }
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// `draft` comes from [`Tester::with_draft`].
    pub fn effect(&self, draft: &Tester, monitor: Monitor) -> Option<Effect> {
        let results = draft.run(&self.tests, monitor)?;
        let turned =
            results.iter().zip(&self.before).filter(|(now, before)| now.fired != before.fired);
        let (fixed, broken) =
            turned.map(|(now, _)| now.clone()).partition(|now| now.failure.is_none());
        Some(Effect { results, fixed, broken })
    }
}
