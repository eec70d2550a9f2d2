//! Runs trigger tests against the whole library, and says what a draft fixes and breaks.

use super::engine::Tester;
use super::suite::{self, Case};
use crate::agent::Status;
use crate::analysis::Monitor;
use crate::library::SkillId;

/// How many of a skill's closest rivals have their tests re-run while it is edited.
const NEIGHBOURS: usize = 4;

/// One case of one skill.
pub struct Test {
    pub entry: SkillId,
    pub prompt: String,
    pub should_trigger: bool,
}

impl Test {
    pub fn new(entry: SkillId, case: &Case) -> Self {
        Self { entry, prompt: case.query.clone(), should_trigger: case.should_trigger }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestResult {
    pub entry: SkillId,
    pub query: String,
    pub should_trigger: bool,
    pub fired: bool,
    pub score: f32,
    /// For a failure, what went wrong: the skill that took the prompt, or the budget.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub hits: usize,
    pub misses: usize,
    pub false_alarms: usize,
    pub rightly_quiet: usize,
}

impl Tally {
    pub fn of<'r>(results: impl IntoIterator<Item = &'r TestResult>) -> Self {
        let mut tally = Self::default();
        for result in results {
            *match (result.should_trigger, result.fired) {
                (true, true) => &mut tally.hits,
                (true, false) => &mut tally.misses,
                (false, true) => &mut tally.false_alarms,
                (false, false) => &mut tally.rightly_quiet,
            } += 1;
        }
        tally
    }

    pub fn passed(self) -> usize {
        self.hits + self.rightly_quiet
    }

    pub fn failed(self) -> usize {
        self.misses + self.false_alarms
    }

    pub fn pass_rate(self) -> Option<f64> {
        share(self.passed(), self.failed())
    }

    pub fn precision(self) -> Option<f64> {
        share(self.hits, self.false_alarms)
    }

    pub fn recall(self) -> Option<f64> {
        share(self.hits, self.misses)
    }
}

fn share(good: usize, bad: usize) -> Option<f64> {
    (good + bad > 0).then(|| good as f64 / (good + bad) as f64)
}

impl Tester {
    /// A test passes only if its skill wins. It gives `None` soon after a cancel.
    pub fn run(&self, tests: &[Test], monitor: Monitor) -> Option<Vec<TestResult>> {
        // Built first: a worker that waits for an index must not be the one that could build it.
        self.warm();
        monitor.map(tests, |test| self.run_one(test))
    }

    fn run_one(&self, test: &Test) -> TestResult {
        let &Test { entry, ref prompt, should_trigger } = test;
        let (library, outcome) = (&self.library, self.test(prompt));
        let (fired, status) = (outcome.is_fired(entry), &library.entries[entry].status);
        let failure = (fired != should_trigger).then(|| {
            let is_seen = status.is_in_listing() || library.is_brought_in(entry, prompt);
            match (outcome.fires.first(), library.entries[entry].reason.clone()) {
                _ if fired => "it fires".to_owned(),
                (_, Some(reason)) if !is_seen || *status == Status::NameOnly => reason.cause,
                _ if status.is_over_budget() && self.test_in_full(prompt).is_fired(entry) => {
                    "its description is dropped for budget; with it, it would fire".to_owned()
                }
                (Some(&winner), _) => format!("{} takes the prompt", library.name_of(winner)),
                (None, _) => "no skill fires".to_owned(),
            }
        });
        TestResult {
            entry,
            query: prompt.clone(),
            should_trigger,
            fired,
            score: outcome.score_of(entry),
            failure,
        }
    }
}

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
        let (mut tests, mut unread) = (Vec::new(), Vec::new());
        for entry in [entry].into_iter().chain(tester.neighbours(entry, NEIGHBOURS)) {
            match suite::cases(&tester.library.entries[entry]) {
                Ok(cases) => tests.extend(cases.iter().map(|case| Test::new(entry, case))),
                Err(error) => unread.push(format!("{error:#}")),
            }
        }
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
