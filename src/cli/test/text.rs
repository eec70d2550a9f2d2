//! Test results for people: in a terminal, and in Markdown.

use anyhow::Result;

use crate::analysis::tests::{Firing, Tally, TestReport, TestResult};
use crate::base::text::{one_line, percent};
use crate::cli::hosts::{self, cell, code};
use crate::cli::live::{self, Runs};
use crate::cli::output::{Output, row};
use crate::library::Library;

/// Each failure with its cause, and the reason for it if it is known.
fn failures(report: &TestReport) -> impl Iterator<Item = (&TestResult, &str, Option<&str>)> {
    let results = report.skills.iter().flat_map(|skill| &skill.results);
    results
        .filter_map(|(result, known)| Some((result, result.failure.as_deref()?, known.as_deref())))
}

fn remark(known: Option<&str>) -> String {
    match known {
        None => String::new(),
        Some("") => " (a known failure)".into(),
        Some(reason) => format!(" (a known failure: {reason})"),
    }
}

/// A row for each skill, and their sum.
fn figures(report: &TestReport, name: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let row = |mark: &str, name: String, tally: Tally| {
        let [precision, recall] =
            [tally.precision(), tally.recall()].map(|share| share.map_or("-".into(), percent));
        row![
            mark,
            name,
            format!("{}/{}", tally.passed(), tally.passed() + tally.failed()),
            precision,
            recall
        ]
    };
    let rows = report
        .skills
        .iter()
        .map(|it| row(if it.is_passed { "✓" } else { "✗" }, name(&it.name), it.tally));
    rows.chain((report.skills.len() > 1).then(|| row("", "total".into(), report.total))).collect()
}

fn firings(
    library: &Library,
    firings: &[Firing],
    quote: impl Fn(&str) -> String,
) -> Vec<Vec<String>> {
    let row = |it: &Firing| {
        row![quote(&library.entries[it.skill].name), it.prompts.len(), quote(it.prompts[0])]
    };
    firings.iter().map(row).collect()
}

pub fn print(library: &Library, report: &TestReport, runs: &Runs, out: &mut Output) -> Result<()> {
    print_rates(report, runs, out)?;
    for (TestResult { test, .. }, failure, known) in failures(report) {
        let (sign, claim) = (if known.is_some() { "·" } else { "✗" }, test.claim(library));
        out.line(one_line(&format!("{sign} {claim} on: {}", test.prompt)))?;
        out.line(one_line(&format!("  {failure}{}", remark(known))))?;
    }
    if report.total.failed() > 0 {
        out.line("")?;
    }
    if !report.skills.is_empty() {
        let headings = row!["", "SKILL", "PASSED", "PRECISION", "RECALL"];
        out.table("llrrr", [headings].into_iter().chain(figures(report, str::to_owned)))?;
    }
    let Some(ordinary) = &report.ordinary else { return Ok(()) };
    let gap = if report.skills.is_empty() { "" } else { "\n" };
    out.line(format_args!("{gap}{}", ordinary.headline()))?;
    let rows = firings(library, &ordinary.firings, str::to_owned);
    let headings = (!rows.is_empty()).then(|| row!["SKILL", "FIRES", "SUCH AS"]);
    out.table("lrl", headings.into_iter().chain(rows))
}

/// Each case's real rate beside its estimate.
fn print_rates(report: &TestReport, runs: &Runs, out: &mut Output) -> Result<()> {
    if runs.is_empty() || report.skills.is_empty() {
        return Ok(());
    }
    let rows = report.skills.iter().flat_map(|skill| {
        skill.results.iter().map(|(TestResult { test, score, failure, .. }, _)| {
            let mark = if failure.is_none() { "✓" } else { "✗" };
            let rate =
                skill.skill.map_or("-".into(), |_| live::share(runs[&*test.prompt], &skill.name));
            row![mark, skill.name, test.expectation(), rate, percent(*score), test.prompt]
        })
    });
    out.table(
        "lllrrl",
        [row!["", "SKILL", "", "LIVE", "ESTIMATE", "PROMPT"]].into_iter().chain(rows),
    )?;
    out.line("")
}

pub fn print_markdown(library: &Library, report: &TestReport, out: &mut Output) -> Result<()> {
    let sign = if report.is_passed() && report.faults.is_empty() { "✅" } else { "❌" };
    out.line(format_args!("## {sign} {}", report.headline()))?;
    let faults = report.faults.iter().map(|fault| {
        let place = format!("{}:{}", hosts::in_repository(library, &fault.path), fault.line);
        vec![cell(out, &place), cell(out, &fault.cause)]
    });
    let faults = faults.collect();
    hosts::table(out, "ll", &["can't read", "cause"], faults)?;
    let failed = failures(report).map(|(result, failure, known)| {
        let cells = [
            &result.test.claim(library),
            &result.test.prompt,
            &(failure.to_owned() + &remark(known)),
        ];
        cells.map(|text| cell(out, text)).into()
    });
    let failed = failed.collect();
    hosts::table(out, "lll", &["failed", "on", "cause"], failed)?;
    let rows = figures(report, |name| cell(out, name));
    hosts::table(out, "llrrr", &["", "skill", "passed", "precision", "recall"], rows)?;
    if let Some(ordinary) = &report.ordinary {
        out.line(format_args!("\n{}.", ordinary.headline()))?;
        let rows = firings(library, &ordinary.firings, |text| cell(out, text));
        hosts::table(out, "lrl", &["skill", "fires", "such as"], rows)?;
    }
    let title = code(out, &library.title());
    out.line(format_args!("\nFor {title}. A verdict without a live run is an estimate."))
}
