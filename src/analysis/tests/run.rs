//! Runs trigger tests against the whole library.

use super::case::Test;
use crate::agent::{ListedSkill, Status};
use crate::analysis::Monitor;
use crate::analysis::tester::{Outcome, Tester};
use crate::base::text::percent;

#[derive(Clone, Debug, PartialEq)]
pub struct TestResult {
    pub test: Test,
    pub fired: bool,
    /// The estimate for the skill that the test is about.
    pub score: f32,
    /// The name and the estimate of whichever skill fires.
    pub winner: Option<(String, f32)>,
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
            *match (result.test.should_trigger, result.fired) {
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

    pub(in crate::analysis) fn run_one(&self, test: &Test) -> TestResult {
        let (library, outcome) = (&self.library, self.test(&test.prompt));
        let is_meant = |skill: ListedSkill| skill.id().is_some_and(|id| test.is_about(id, library));
        let fired = outcome.fires.iter().any(|&skill| is_meant(skill));
        let score = outcome.ranking.iter().find(|it| is_meant(it.skill)).map_or(0.0, |it| it.score);
        let winner = outcome.ranking.iter().find(|it| outcome.fires.contains(&it.skill));
        let winner = winner.map(|it| (library.name_of(it.skill).to_owned(), it.score));
        let mut result = TestResult { test: test.clone(), fired, score, winner, failure: None };
        result.failure = (fired != test.should_trigger).then(|| self.failure(&result, &outcome));
        result
    }

    fn failure(&self, result: &TestResult, outcome: &Outcome) -> String {
        let (library, test) = (&self.library, &result.test);
        if let Some(id) = test.skill.filter(|_| !result.fired) {
            let (entry, prompt) = (&library.entries[id], &test.prompt);
            let is_seen = entry.status.is_in_listing() || library.is_brought_in(id, prompt);
            let is_barred = !is_seen || entry.status == Status::NameOnly;
            if let Some(reason) = entry.reason.as_ref().filter(|_| is_barred) {
                return reason.cause.clone();
            }
            if entry.status.is_over_budget() && self.test_in_full(prompt).is_fired(id) {
                return "its description is dropped for budget; with it, it would fire".into();
            }
        }
        let own = format!("{} has {}", test.subject(library), percent(result.score));
        match &result.winner {
            Some((name, score)) if result.fired => format!("{name} fires at {}", percent(*score)),
            Some((name, score)) => format!("{name} takes the prompt at {}; {own}", percent(*score)),
            None if outcome.is_call() => outcome.headline(library),
            None => format!("no skill fires, at {}; {own}", percent(outcome.no_skill)),
        }
    }
}
