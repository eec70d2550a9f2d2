//! Says what a draft fixes and breaks, among all the tests of the library.

use std::sync::OnceLock;

use super::case::Test;
use super::changed::ChangedLines;
use super::run::TestResult;
use super::suite::Suite;
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::library::{Library, SkillId};

/// The library's tests, while one skill is edited.
pub struct Watch {
    skill: SkillId,
    tests: Vec<Test>,
    /// Each test's result on the saved library, from the first draft that could turn it.
    before: Vec<OnceLock<TestResult>>,
    /// Test files that could not be read, and why.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effect {
    /// How many tests the library has.
    pub watched: usize,
    /// The skill's own tests under the draft.
    pub own: Vec<TestResult>,
    pub fixed: Vec<TestResult>,
    pub broken: Vec<TestResult>,
}

impl Watch {
    /// Reads the test files.
    pub fn load(library: &Library, skill: SkillId) -> Self {
        let Suite { tests, faults, .. } =
            Suite::load_for(library, &library.ids().collect::<Vec<_>>());
        let (own, others): (Vec<_>, Vec<_>) = faults.iter().partition(|it| it.skill == Some(skill));
        let mut unread: Vec<_> = own.iter().map(ToString::to_string).collect();
        if !others.is_empty() {
            unread.push(
                "some tests of other skills can't be read; `skilltui test` names them".into(),
            );
        }
        Self { skill, before: vec![OnceLock::new(); tests.len()], tests, unread }
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// `saved` must be the same at each call, and `draft` comes from its [`Tester::with_draft`].
    pub fn effect(&self, saved: &Tester, draft: &Tester, monitor: Monitor) -> Option<Effect> {
        let mut effect = Effect { watched: self.tests.len(), ..Effect::default() };
        if self.tests.is_empty() {
            return Some(effect);
        }
        saved.warm();
        draft.warm();
        let changed = ChangedLines::between(saved, draft);
        let is_own = |test: &Test| test.skill == Some(self.skill);
        let tests: Vec<_> = self.tests.iter().zip(&self.before).collect();
        let results = monitor.map(&tests, |&(test, before)| {
            let now = (is_own(test) || changed.affects(test)).then(|| draft.run_one(test))?;
            // Run outside the lock, as a worker that waits within it may take up other work.
            let known = before.get().cloned().unwrap_or_else(|| saved.run_one(test));
            Some((before.get_or_init(|| known).fired != now.fired, now))
        })?;
        for (has_turned, now) in results.into_iter().flatten() {
            if has_turned {
                let turned =
                    if now.failure.is_none() { &mut effect.fixed } else { &mut effect.broken };
                turned.push(now.clone());
            }
            effect.own.extend(is_own(&now.test).then_some(now));
        }
        Some(effect)
    }
}
