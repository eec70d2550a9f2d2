//! `test`: the skills' trigger tests, as text, JSON or JUnit XML.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::live::{self, LiveOptions};
use super::options::Options;
use super::options::Paths;
use super::output::row;
use super::output::{Ending, Output};
use super::progress::with_progress;
use crate::analysis::tester::results::{Tally, Test, TestResult};
use crate::analysis::tester::{Tester, suite};
use crate::base::text::{one_line, percent};
use crate::library::{Library, SkillId};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Args)]
pub struct TestCommand {
    #[command(flatten)]
    opened: Paths,
    /// Test only this skill
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// Read the cases from this file, not from the skill's evals folder
    #[arg(long)]
    file: Option<PathBuf>,
    /// The share of each skill's cases that must pass, from 0 to 1
    #[arg(long, default_value_t = 1.0, value_name = "SHARE")]
    threshold: f64,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    live: LiveOptions,
}

/// The live runs of each prompt. Without `--live` there are none.
type Runs<'r> = HashMap<&'r str, &'r crate::agent::claude::live::Tally>;

impl TestCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        ensure!(
            (0.0..=1.0).contains(&self.threshold),
            "--threshold is a share from 0 to 1, such as 0.9"
        );
        let is_cases = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "json")
                && !path.iter().any(|part| part == ".claude-plugin")
        };
        let (mut files, paths): (Vec<_>, Vec<_>) =
            self.opened.paths.iter().cloned().partition(is_cases);
        files.extend(self.file.clone());
        let (library, chosen) = match (&self.skill, files.first()) {
            (Some(skill), _) => {
                let library = options.library(&paths)?;
                (library.clone(), vec![library.find(skill)?])
            }
            (None, Some(file)) if paths.is_empty() && options.path.is_empty() => {
                let file = std::path::absolute(file)?;
                let Some(folder) =
                    file.ancestors().take(3).find(|up| up.join(crate::skill::FILE_NAME).exists())
                else {
                    bail!("say with --skill whose tests {} holds", file.display());
                };
                options
                    .skill(&folder.to_string_lossy())
                    .map(|(library, entry)| (library, vec![entry]))?
            }
            (None, _) => options
                .library(&paths)
                .map(|library| (library.clone(), library.asked().collect()))?,
        };
        ensure!(
            files.is_empty() || chosen.len() == 1,
            "say with --skill whose tests the file holds"
        );
        let (tests, unread) = gather(&library, &chosen, &files);
        ensure!(
            !tests.is_empty() || !unread.is_empty(),
            "no trigger tests found; put a JSON list of {{\"query\", \"should_trigger\"}} in a skill's evals/trigger_eval.json"
        );
        let tester = Tester::new(library.clone());
        let mut results = with_progress("testing", |monitor| tester.run(&tests, monitor))?;
        let (prompts, mut tallies) = (tests.iter().map(|test| test.prompt.as_str()), Vec::new());
        if self.live.live {
            tallies = self.live.run(&library, prompts.clone())?;
            // A case with no answer has neither passed nor failed.
            results = results
                .iter()
                .zip(&tallies)
                .flat_map(|(result, runs)| result.decided_by(runs, &library))
                .collect();
        }
        let ending =
            self.report(&library, &results, &prompts.zip(&tallies).collect(), options, out)?;
        out.flush()?;
        live::report_failures(&tallies)?;
        ensure!(unread.is_empty(), "{}", unread.join("\n"));
        Ok(ending)
    }

    fn report(
        &self,
        library: &Library,
        results: &[TestResult],
        runs: &Runs,
        options: &Options,
        out: &mut Output,
    ) -> Result<Ending> {
        let skills = results.chunk_by(|a, b| a.entry == b.entry).map(|results| {
            let tally = Tally::of(results);
            let is_passed = tally.pass_rate().is_some_and(|rate| rate >= self.threshold);
            Suite { name: &library.entries[results[0].entry].name, results, tally, is_passed }
        });
        let (skills, total): (Vec<_>, _) = (skills.collect(), Tally::of(results));
        match if options.json { Format::Json } else { self.format } {
            Format::Text if results.is_empty() => {}
            Format::Text => {
                print_rates(&skills, runs, out)?;
                print_text(&skills, total, out)?
            }
            Format::Json => print_json(&skills, total, runs, out)?,
            Format::Junit => print_junit(&skills, total, out)?,
        }
        Ok(if skills.iter().all(|suite| suite.is_passed) { Ending::Fine } else { Ending::Findings })
    }
}

/// The tests, and why any could not be read.
fn gather(library: &Library, entries: &[SkillId], files: &[PathBuf]) -> (Vec<Test>, Vec<String>) {
    let read = |&entry: &SkillId| -> Result<Vec<Test>> {
        let found = &library.entries[entry];
        let is_second_copy = matches!(found.status, crate::agent::Status::Duplicate { .. });
        let cases = match files {
            [] if is_second_copy => Vec::new(),
            [] => suite::cases(found)?,
            _ => suite::read_all(files)?,
        };
        Ok(cases.iter().map(|case| Test::new(entry, case)).collect())
    };
    let (mut tests, mut unread) = (Vec::new(), Vec::new());
    for read in entries.par_iter().map(read).collect::<Vec<_>>() {
        match read {
            Ok(read) => tests.extend(read),
            Err(error) => unread.push(format!("{error:#}")),
        }
    }
    (tests, unread)
}

/// One skill's results.
struct Suite<'r> {
    name: &'r str,
    results: &'r [TestResult],
    tally: Tally,
    is_passed: bool,
}

fn expectation(result: &TestResult) -> &'static str {
    if result.should_trigger { "should fire" } else { "should not fire" }
}

/// Each case's real rate beside its estimate.
fn print_rates(skills: &[Suite], runs: &Runs, out: &mut Output) -> Result<()> {
    if runs.is_empty() {
        return Ok(());
    }
    let rows = skills.iter().flat_map(|suite| {
        suite.results.iter().map(|result| {
            let mark = if result.failure.is_none() { "✓" } else { "✗" };
            let rate = live::share(runs[result.query.as_str()], suite.name);
            row![mark, suite.name, expectation(result), rate, percent(result.score), result.query]
        })
    });
    out.table(
        "lllrrl",
        [row!["", "SKILL", "", "LIVE", "ESTIMATE", "PROMPT"]].into_iter().chain(rows),
    )?;
    out.line("")
}

fn print_text(skills: &[Suite], total: Tally, out: &mut Output) -> Result<()> {
    for suite in skills {
        for (result, failure) in
            suite.results.iter().filter_map(|result| Some((result, result.failure.as_ref()?)))
        {
            let (name, query) = (one_line(suite.name), one_line(&result.query));
            out.line(format_args!(
                "✗ {name} {} on: {query}\n  {failure} ({})",
                expectation(result),
                percent(result.score)
            ))?;
        }
    }
    if total.failed() > 0 {
        out.line("")?;
    }
    let figures = |mark: &str, name: &str, tally: Tally| {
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
    let rows = skills
        .iter()
        .map(|suite| figures(if suite.is_passed { "✓" } else { "✗" }, suite.name, suite.tally));
    let sum = (skills.len() > 1).then(|| figures("", "total", total));
    out.table(
        "llrrr",
        [row!["", "SKILL", "PASSED", "PRECISION", "RECALL"]].into_iter().chain(rows).chain(sum),
    )
}

fn print_json(skills: &[Suite], total: Tally, runs: &Runs, out: &mut Output) -> Result<()> {
    let figures = |tally: Tally| json!({"passed": tally.passed(), "failed": tally.failed(), "precision": tally.precision(), "recall": tally.recall()});
    let skills = skills.iter().map(|suite| {
        let cases = suite.results.iter().map(|result| {
            let mut case = json!({"query": result.query, "should_trigger": result.should_trigger, "fired": result.fired, "score": result.score, "failure": result.failure});
            if let Some(runs) = runs.get(result.query.as_str()) {
                (case["rate"], case["live"]) = (runs.rate(suite.name).map(live::rounded).into(), live::as_json(runs));
            }
            case
        });
        let mut skill = figures(suite.tally);
        (skill["skill"], skill["ok"], skill["cases"]) = (suite.name.into(), suite.is_passed.into(), cases.collect());
        skill
    });
    let mut report = figures(total);
    report["skills"] = skills.collect::<Value>();
    out.json(&report)
}

fn print_junit(skills: &[Suite], total: Tally, out: &mut Output) -> Result<()> {
    let xml = |text: &str| {
        let legal = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    };
    let counts = |tally: Tally| {
        format!("tests=\"{}\" failures=\"{}\"", tally.passed() + tally.failed(), tally.failed())
    };
    out.line(format_args!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"skilltui\" {}>",
        counts(total)
    ))?;
    for suite in skills {
        let name = xml(suite.name);
        out.line(format_args!("  <testsuite name=\"{name}\" {}>", counts(suite.tally)))?;
        for result in suite.results {
            let failure = result
                .failure
                .as_ref()
                .map(|failure| format!("<failure message=\"{}\"/>", xml(failure)));
            let title = format!("{}: {}", expectation(result), xml(&result.query));
            out.line(format_args!(
                "    <testcase classname=\"{name}\" name=\"{title}\">{}</testcase>",
                failure.unwrap_or_default()
            ))?;
        }
        out.line("  </testsuite>")?;
    }
    out.line("</testsuites>")
}
