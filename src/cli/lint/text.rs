//! Findings for a person: where, what, the line itself, and the fix.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use crossterm::style::Stylize;
use unicode_width::UnicodeWidthStr;

use crate::analysis::lint::{self, Diagnostic, Safety, Severity};
use crate::base::text::{counted, one_line, thousands};
use crate::cli::output::Output;
use crate::library::Library;

/// A large library loses hundreds of descriptions for one cause, which this many show well enough.
const MOST_DROPPED: usize = 5;

pub fn report(
    library: &Library,
    all: &[Diagnostic],
    level: Severity,
    out: &mut Output,
) -> Result<()> {
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || !std::io::stdout().is_terminal();
    let painted = |severity, text: &str| match severity {
        _ if is_plain => text.to_owned(),
        Severity::Error => text.red().bold().to_string(),
        Severity::Warning => text.yellow().bold().to_string(),
        Severity::Hint => text.cyan().to_string(),
    };
    let fixes: Vec<_> = all.iter().map(|found| fix_of(library, found)).collect();
    let mut dropped = 0;
    for (found, fix) in all.iter().zip(&fixes) {
        let Diagnostic { rule, line, column, .. } = found;
        let is_dropped = **rule == lint::DROPPED_FOR_BUDGET;
        dropped += usize::from(is_dropped);
        if is_dropped && dropped > MOST_DROPPED {
            continue;
        }
        let path = one_line(&library.shorten(&found.path));
        let label = painted(rule.severity, &format!("{}[{rule}]", rule.severity.label()));
        writeln!(out, "{path}:{line}:{column}: {label} {}", one_line(&found.message))?;
        if let Some(excerpt) = found.excerpt.as_ref().filter(|excerpt| !excerpt.text.is_empty()) {
            let indent = " ".repeat(excerpt.text[..excerpt.marked.start].width());
            let marks = "^".repeat(excerpt.text[excerpt.marked.clone()].width().max(1));
            let (text, marks) = (one_line(&excerpt.text), painted(rule.severity, &marks));
            writeln!(out, "{line:>6} | {text}\n       | {indent}{marks}")?;
        }
        let flag = fix.map_or(String::new(), |safety| format!(" [{}]", flag(safety)));
        writeln!(out, "  fix: {}{flag}\n", one_line(&found.remedy))?;
    }
    if dropped > MOST_DROPPED {
        let more = thousands(dropped - MOST_DROPPED);
        out.line(format_args!(
            "{more} more are dropped for budget; `skilltui budget` lists them\n"
        ))?;
    }
    out.line(summary(library, all, level) + &offers(&fixes))
}

fn fix_of(library: &Library, found: &Diagnostic) -> Option<Safety> {
    let safety = found.fix.as_ref()?.safety;
    crate::ops::off_limits(library, &library.entries[found.entry?]).is_none().then_some(safety)
}

fn flag(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "--fix",
        Safety::Unsafe => "--fix --unsafe-fixes",
    }
}

fn summary(library: &Library, all: &[Diagnostic], level: Severity) -> String {
    let skills = match lint::checked_entries(library).count() {
        0 if all.is_empty() => return "found no skills to check".into(),
        count => counted(count, "skill"),
    };
    let counts = Severity::ALL.iter().filter_map(|severity| {
        let count = all.iter().filter(|found| found.severity() == *severity).count();
        (count > 0).then(|| counted(count, severity.label()))
    });
    let counts = match level {
        _ if !all.is_empty() => Vec::from_iter(counts).join(", "),
        Severity::Error => "no errors".into(),
        Severity::Warning => "no errors or warnings".into(),
        Severity::Hint => "no problems".into(),
    };
    format!("{counts} in {skills}")
}

/// How many findings each flag would fix.
fn offers(fixes: &[Option<Safety>]) -> String {
    let offered =
        [Safety::Safe, Safety::Unsafe].into_iter().filter(|most| fixes.contains(&Some(*most)));
    let offers = offered.map(|most| {
        let count = fixes.iter().flatten().filter(|safety| **safety <= most).count();
        format!("; {} resolves {}", flag(most), thousands(count))
    });
    offers.collect()
}
