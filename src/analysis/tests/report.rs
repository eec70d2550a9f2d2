//! The outcome of a run of tests, skill by skill.

use super::ordinary::OrdinaryReport;
use super::run::{Tally, TestResult};
use super::suite::Fault;
use crate::analysis::expectations::Expectations;
use crate::base::text::{counted, thousands};
use crate::library::{Library, SkillId};

#[derive(Debug)]
pub struct TestReport {
    pub skills: Vec<SkillResults>,
    pub total: Tally,
    pub faults: Vec<Fault>,
    pub ordinary: Option<OrdinaryReport>,
}

#[derive(Debug)]
pub struct SkillResults {
    pub skill: Option<SkillId>,
    pub name: String,
    /// Each with the reason that `.skilltui.toml` gives, if it is a known failure.
    pub results: Vec<(TestResult, Option<String>)>,
    pub tally: Tally,
    /// Whether enough of its cases pass, known failures aside.
    pub is_passed: bool,
}

impl TestReport {
    /// `threshold` is the share of each skill's cases that must pass.
    pub fn new(
        library: &Library,
        results: &[TestResult],
        expectations: &Expectations,
        threshold: f64,
    ) -> Self {
        let skills = results.chunk_by(|a, b| a.test.skill == b.test.skill).map(|results| {
            let (test, tally) = (&results[0].test, Tally::of(results));
            let entry = test.skill.map(|id| &library.entries[id]);
            let named = entry.map(|entry| (&*entry.name, &*entry.path));
            let judged = |result: &TestResult| {
                let known = || expectations.known(named, "test", Some(&result.test.prompt));
                (result.clone(), result.failure.as_ref().and_then(|_| known()).map(str::to_owned))
            };
            let results: Vec<_> = results.iter().map(judged).collect();
            let counting = results.iter().filter(|(_, known)| known.is_none());
            let rate = Tally::of(counting.map(|(result, _)| result)).pass_rate();
            let is_passed = rate.is_none_or(|rate| rate >= threshold);
            let name = entry.map_or("(no skill)", |entry| &entry.name).to_owned();
            SkillResults { skill: test.skill, name, results, tally, is_passed }
        });
        Self {
            skills: skills.collect(),
            total: Tally::of(results),
            faults: Vec::new(),
            ordinary: None,
        }
    }

    pub fn is_passed(&self) -> bool {
        self.skills.iter().all(|skill| skill.is_passed)
    }

    pub fn headline(&self) -> String {
        let (passed, failed) = (self.total.passed(), self.total.failed());
        let all = counted(passed + failed, "trigger test");
        let known = self.skills.iter().flat_map(|it| &it.results).filter(|it| it.1.is_some());
        let remarks = [(known.count(), "known failure"), (self.faults.len(), "error")];
        let remarks =
            remarks.iter().filter(|it| it.0 > 0).map(|it| format!(", {}", counted(it.0, it.1)));
        format!("Passed {} of {all}{}", thousands(passed), remarks.collect::<String>())
    }
}
