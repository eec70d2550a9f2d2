//! Test results for programs: JSON, JUnit XML and GitHub's annotations.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use crate::analysis::tests::{Fault, Tally, TestReport, TestResult};
use crate::base::text::one_line;
use crate::cli::hosts::{Annotation, in_repository};
use crate::cli::live::{self, Runs};
use crate::cli::output::Output;
use crate::library::Library;

pub fn json(library: &Library, report: &TestReport, runs: &Runs) -> Value {
    let figures = |tally: Tally| json!({"passed": tally.passed(), "failed": tally.failed(), "precision": tally.precision(), "recall": tally.recall()});
    let skills = report.skills.iter().map(|own| {
        let cases = own.results.iter().map(|(TestResult { test, fired, score, winner, failure }, known)| {
            let (path, line) = test.origin.as_ref().map(|(path, line)| (path.to_string_lossy(), line)).unzip();
            let winner = winner.as_ref().map(|(name, score)| json!({"skill": name, "score": score}));
            let mut case = json!({
                "query": test.prompt, "should_trigger": test.should_trigger, "fired": fired, "score": score,
                "failure": failure, "winner": winner, "known": known.is_some(), "path": path, "line": line,
            });
            if let Some(runs) = runs.get(&*test.prompt) {
                let rate = own.skill.and_then(|_| runs.rate(&own.name)).map(live::rounded);
                (case["rate"], case["live"]) = (rate.into(), live::as_json(runs));
            }
            case
        });
        let mut skill = figures(own.tally);
        (skill["skill"], skill["ok"]) = (own.name.as_str().into(), own.is_passed.into());
        skill["ordinary"] = report.ordinary.as_ref().zip(own.skill).map(|(it, id)| it.count(id)).into();
        skill["cases"] = cases.collect();
        skill
    });
    let error = |Fault { skill, path, line, cause }: &Fault| {
        let skill = skill.map(|id| &library.entries[id].name);
        json!({"skill": skill, "path": path.to_string_lossy(), "line": line, "message": cause})
    };
    let ordinary = report.ordinary.as_ref().map(|ordinary| {
        let firings = ordinary.firings.iter().map(|it| {
            json!({"skill": library.entries[it.skill].name, "fired": it.prompts.len(), "on": it.prompts})
        });
        json!({"prompts": ordinary.prompts, "skills": Value::from_iter(firings)})
    });
    let mut all = figures(report.total);
    (all["skills"], all["errors"]) = (skills.collect(), report.faults.iter().map(error).collect());
    all["ordinary"] = ordinary.into();
    all
}

/// A known failure is skipped, and a file that can't be read is an error.
pub fn junit(library: &Library, report: &TestReport, out: &Output) -> Result<String> {
    // Escapes would hide a secret from the screening of the output.
    let text =
        |text: &str| one_line(&out.covered(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let case = |class: &str, name: &str, mut status: TestCaseStatus, message: Option<&str>| {
        if let Some(message) = message {
            status.set_message(text(message));
        }
        let mut case = TestCase::new(text(name), status);
        case.set_classname(text(class));
        case
    };
    let mut xml = Report::new("skilltui");
    for skill in &report.skills {
        let mut suite = TestSuite::new(text(&skill.name));
        for (TestResult { test, failure, .. }, known) in &skill.results {
            let status = match (failure, known) {
                (None, _) => TestCaseStatus::success(),
                (Some(_), Some(_)) => TestCaseStatus::skipped(),
                (Some(_), None) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            };
            let name = format!("{}: {}", test.expectation(), test.prompt);
            suite.add_test_case(case(&skill.name, &name, status, failure.as_deref()));
        }
        xml.add_test_suite(suite);
    }
    for faults in report.faults.chunk_by(|a, b| a.path == b.path) {
        let file = in_repository(library, &faults[0].path);
        let mut suite = TestSuite::new(text(&file));
        for Fault { line, cause, .. } in faults {
            let status = TestCaseStatus::non_success(NonSuccessKind::Error);
            suite.add_test_case(case(&file, &format!("line {line}"), status, Some(cause)));
        }
        xml.add_test_suite(suite);
    }
    Ok(xml.to_string()?)
}

/// A failure within the threshold only warns.
pub fn annotate(library: &Library, report: &TestReport, out: &mut Output) -> Result<()> {
    for Fault { path, line, cause, .. } in &report.faults {
        let (place, title) = (Some((&**path, *line, None)), "unreadable trigger tests");
        Annotation { level: "error", place, title, message: cause }.print(library, out)?;
    }
    for skill in &report.skills {
        let level = if skill.is_passed { "warning" } else { "error" };
        for (TestResult { test, failure, .. }, known) in &skill.results {
            let (Some(failure), None) = (failure, known) else { continue };
            let place = test.origin.as_ref().map(|(path, line)| (&**path, *line, None));
            let (title, message) = (&test.claim(library), &format!("{failure}: “{}”", test.prompt));
            Annotation { level, place, title, message }.print(library, out)?;
        }
    }
    out.line(report.headline())
}
