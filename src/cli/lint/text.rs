//! Findings for a person: where, what, the line itself, and the fix.

use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::Result;
use crossterm::style::Stylize;
use rayon::prelude::*;

use crate::analysis::lint::{self, Diagnostic, Safety, Severity};
use crate::base::text::{counted, one_line, thousands};
use crate::cli::output::Output;
use crate::library::Library;

/// So that hints don't bury the rest, this many of each rule are shown unless all are asked for.
const MOST_HINTS: usize = 3;
/// An excerpt is short already, so the renderer is not to cut it again.
const WIDTH: usize = 400;

/// The worst findings come first.
pub fn report(
    library: &Library,
    all: &[Diagnostic],
    level: Option<Severity>,
    out: &mut Output,
) -> Result<()> {
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || !std::io::stdout().is_terminal();
    let fixes: Vec<_> = all.iter().map(|found| fix_of(library, found)).collect();
    let mut ordered: Vec<_> = all.iter().zip(&fixes).collect();
    ordered.sort_by_key(|(found, _)| found.severity());
    let mut hints = BTreeMap::<_, usize>::new();
    ordered.retain(|(found, _)| {
        found.severity() != Severity::Hint || level.is_some() || {
            let count = hints.entry(found.rule.name).or_default();
            *count += 1;
            *count <= MOST_HINTS
        }
    });
    let shown = ordered.par_iter().map(|(found, fix)| finding(library, found, **fix, is_plain));
    out.write_all(shown.collect::<String>().as_bytes())?;
    let more = hints.iter().filter(|(_, count)| **count > MOST_HINTS);
    let more: Vec<_> =
        more.map(|(rule, count)| format!("{} {rule}", thousands(count - MOST_HINTS))).collect();
    if !more.is_empty() {
        out.line(format_args!("more hints, shown by --level hint: {}\n", more.join(", ")))?;
    }
    out.line(summary(library, all, level.unwrap_or(Severity::Hint)) + &offers(&fixes))
}

fn finding(library: &Library, found: &Diagnostic, fix: Option<Safety>, is_plain: bool) -> String {
    let Diagnostic { rule, line, column, .. } = found;
    let label = format!("{}[{rule}]", found.severity().label());
    let (painted, level) = match found.severity() {
        Severity::Error => (label.as_str().red().bold(), Level::ERROR),
        Severity::Warning => (label.as_str().yellow().bold(), Level::WARNING),
        Severity::Hint => (label.as_str().cyan(), Level::HELP),
    };
    let (label, renderer) = match is_plain {
        true => (label.clone(), Renderer::plain()),
        false => (painted.to_string(), Renderer::styled()),
    };
    let path = one_line(&library.shorten(&found.path));
    let mut text = format!("{path}:{line}:{column}: {label} {}\n", one_line(&found.message));
    if let Some(excerpt) = found.excerpt.as_ref().filter(|excerpt| !excerpt.text.is_empty()) {
        let marked = AnnotationKind::Primary.span(excerpt.marked.clone());
        let snippet = Snippet::source(&excerpt.text).line_start(*line).annotation(marked);
        let groups = [Group::with_level(level).element(snippet)];
        text += &(renderer.term_width(WIDTH).render(&groups) + "\n");
    }
    let flag = fix.map_or(String::new(), |safety| format!(" [{}]", flag(safety)));
    format!("{text}  fix: {}{flag}\n\n", one_line(&found.remedy))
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
