//! `diff`: what changed for the agent since a git revision.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::hosts::{self, Annotation, cell, code};
use super::options::Options;
use super::output::{Ending, Output};
use super::progress::{cancelled_by_signals, with_progress};
use crate::analysis::Monitor;
use crate::analysis::diff::{self, Change, DiffReport, Level, SkillDiff, SkillState};
use crate::base::text::one_line;
use crate::config::Config;
use crate::library::Library;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// A summary for a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct Diff {
    /// A branch, tag or commit; "main..." is where this branch left main
    #[arg(value_name = "REV", default_value = diff::DEFAULT_REVISION)]
    revision: String,
    /// Skills, folders of skills, plugins or marketplaces [default: the working directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// Exit with status 1 on a warning, as on a regression
    #[arg(long)]
    strict: bool,
}

impl Diff {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (revision, paths) = match diff::is_only_path(&self.revision) {
            true => (
                diff::DEFAULT_REVISION,
                [&[self.revision.clone().into()], &self.paths[..]].concat(),
            ),
            false => (&*self.revision, self.paths.clone()),
        };
        let (library, lint) = (options.load(options.source(&paths))?, Config::load()?.lint);
        // The revision lies in a temporary folder, which a sudden end would leave behind.
        let report = cancelled_by_signals(|cancelled| {
            with_progress("comparing", |monitor| {
                let monitor = Monitor { cancelled, ..monitor };
                Some(diff::compare(&library, revision, &lint, monitor))
                    .filter(|_| !monitor.is_cancelled())
            })?
        })?;
        match if options.json { Format::Json } else { self.format } {
            Format::Text => print_text(&report, out)?,
            Format::Json => out.json(&as_json(&report))?,
            Format::Markdown => print_markdown(&report, out)?,
            Format::Github => print_annotations(&library, &report, out)?,
        }
        let failing = if self.strict { Level::Warning } else { Level::Regression };
        let has_failed = report.changes().any(|(_, change)| change.level <= failing);
        Ok(if has_failed { Ending::Findings } else { Ending::Fine })
    }
}

fn print_text(report: &DiffReport, out: &mut Output) -> Result<()> {
    let bullet =
        |change: &Change| format!("{} {}", change.level.sign(), one_line(&change.sentence()));
    report.shared.iter().try_for_each(|change| out.line(bullet(change) + "\n"))?;
    for skill in &report.skills {
        let ([first, second, third], presence) = (skill.tiers(), skill.presence().label());
        let name = one_line(&skill.name);
        out.line(format_args!(
            "{name}  {presence}  tokens always: {first}  on use: {second}  on demand: {third}"
        ))?;
        for (sign, line) in skill.lines() {
            out.line(format_args!("  {sign} {}", one_line(line.trim_start_matches("- "))))?;
        }
        skill
            .changes
            .iter()
            .try_for_each(|change| out.line(format_args!("  {}", bullet(change))))?;
        out.line("")?;
    }
    out.line(format_args!("{}\n{}", report.summary(), one_line(&report.headline())))
}

fn as_json(report: &DiffReport) -> Value {
    let change = |(skill, change): (Option<&str>, &Change)| {
        let (path, line) =
            change.place.as_ref().map(|(path, line)| (path.to_string_lossy(), line)).unzip();
        let Change { level, check, message, prompt, .. } = change;
        json!({"skill": skill, "level": level.label(), "check": check, "message": message, "prompt": prompt, "path": path, "line": line})
    };
    let state = |state: &Option<SkillState>| {
        state.as_ref().map(|SkillState { name, status, line, tiers }| {
            json!({"name": name, "status": status, "line": line, "tier1": tiers[0], "tier2": tiers[1], "tier3": tiers[2]})
        })
    };
    let skill = |skill: &SkillDiff| {
        let changes = skill.changes.iter().map(|it| change((Some(&skill.name), it)));
        json!({
            "skill": skill.name, "path": skill.path.to_string_lossy(), "change": skill.presence().label(),
            "before": state(&skill.before), "after": state(&skill.after), "changes": Value::from_iter(changes),
        })
    };
    let at =
        |level| Value::from_iter(report.changes().filter(|it| it.1.level == level).map(change));
    json!({
        "revision": report.revision,
        "commit": report.commit,
        "regressions": at(Level::Regression),
        "warnings": at(Level::Warning),
        "known": at(Level::Known),
        "skills": Value::from_iter(report.skills.iter().map(skill)),
        "unchanged": report.unchanged,
        "listing": {"before": report.listing[0], "after": report.listing[1]},
        "tests": {"total": report.tests, "rerun": report.tests_rerun},
    })
}

fn print_markdown(report: &DiffReport, out: &mut Output) -> Result<()> {
    let sign = if report.count(Level::Regression) > 0 { "❌" } else { "✅" };
    let revision = code(out, &report.revision);
    out.line(format_args!("## {sign} Skills: {} since {revision}", report.verdict()))?;
    let sections = [
        (Level::Regression, "Regressions"),
        (Level::Warning, "Warnings"),
        (Level::Known, "Known failures"),
        (Level::Improvement, "Improvements"),
    ];
    for (level, title) in sections.into_iter().filter(|(level, _)| report.count(*level) > 0) {
        let items = report.changes().filter(|(_, it)| it.level == level).map(|(skill, change)| {
            let skill = skill.map(|name| format!("**{}** ", code(out, name))).unwrap_or_default();
            format!("- {skill}{}", code(out, &change.sentence()))
        });
        let items = items.collect();
        out.line(format_args!("\n### {title}\n"))?;
        hosts::list(out, items)?;
    }
    let row = |skill: &SkillDiff| {
        let status = skill.after.as_ref().map_or("", |state| state.status);
        let start = [cell(out, &skill.name), skill.presence().label().into(), status.into()];
        start.into_iter().chain(skill.tiers()).collect()
    };
    let rows = report.skills.iter().map(row).collect();
    hosts::table(
        out,
        "lllrrr",
        &["skill", "", "status", "tokens always", "on use", "on demand"],
        rows,
    )?;
    let lines = report.skills.iter().flat_map(SkillDiff::lines).map(|(sign, line)| {
        let side = if sign == '-' { "was" } else { "now" };
        format!("- {side} {}", code(out, line.trim_start_matches("- ")))
    });
    let lines: Vec<_> = lines.collect();
    if !lines.is_empty() {
        out.line("\n### Listing lines\n")?;
        hosts::list(out, lines)?;
    }
    out.line(format_args!(
        "\n{} The figures are for {}.",
        report.summary(),
        code(out, &report.title)
    ))
}

fn print_annotations(library: &Library, report: &DiffReport, out: &mut Output) -> Result<()> {
    // GitHub shows only the first few of a step.
    for (own, level) in [(Level::Regression, "error"), (Level::Warning, "warning")] {
        for (skill, change) in report.changes().filter(|(_, change)| change.level == own) {
            let place = change.place.as_ref().map(|(path, line)| (&**path, *line, None));
            let title = format!("{}: {}", skill.unwrap_or("skills"), change.check);
            Annotation { level, place, title: &title, message: &change.sentence() }
                .print(library, out)?;
        }
    }
    out.line(one_line(&report.headline()))
}
