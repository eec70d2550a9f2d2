//! Frontmatter that Claude Code finds, but that is not YAML, for it or for other clients.

use super::diagnostic::{MOST_PER_FILE, clipped};
use super::repair::{Cause, Repair, repair};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Fix, Rule, Safety};
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::{line_number, lines_at};
use crate::skill::written::{Field, Written};
use crate::skill::yaml::YamlError;
use crate::skill::{Value, keys};

const TITLE: &str = "spell the frontmatter as valid YAML";

rules! {
    BROKEN_YAML: Error "broken-yaml",
    "The frontmatter is not YAML, so its fields are lost",
    "Quotes that don't pair up, a backslash in double quotes, a wrapped line without indentation, \
     a full-width colon, no space after a colon, a merge conflict: Claude Code then silently \
     drops every field, and lists the body's first line. It gives a faulty file a second try with some values \
     quoted, but that try breaks a `description: |` block, so one bad line under any key loses it.";

    CUT_AT_DASHES: Error "cut-at-dashes",
    "A `---` inside the frontmatter ends it early",
    "Claude Code ends the frontmatter at the next three hyphens, even inside quotes or a comment. \
     The rest becomes body. The fix spells them `--\\x2D` in double quotes, which every client \
     reads as `---`.";

    LENIENT_YAML: Warning "lenient-yaml",
    "Only Claude Code's leniency accepts this YAML",
    "Claude Code reads `description: Use when: slow`, a tab for indentation and a repeated key. \
     Other clients, and an upload to claude.ai, refuse the file. It is also fragile: a later edit \
     to another field can lose them all.";
}

/// The faults that lose fields. Only without them is there a point in judging the values.
pub(super) fn check_losses(subject: &Subject, written: &Written) -> Vec<Diagnostic> {
    let (read, gets) = (&subject.read, || subject.gets());
    let mut lines = lines_at(subject.text, written.yaml.clone());
    if matches!(read.syntax, Syntax::Lost(_))
        && let Some((at, line)) = lines.find(|(_, line)| line.starts_with("<<<<<<< "))
    {
        let message = format!("a merge conflict is left in it, so every field is lost: {}", gets());
        return vec![subject.at(
            &BROKEN_YAML,
            at..at + line.len(),
            message,
            "resolve the conflict",
        )];
    }
    let dashes = read.range.end;
    if dashes < written.yaml.end {
        let repair = repaired(subject, written);
        let cut = written.fields.iter().filter(|field| field.lines.end > dashes);
        let cut: Vec<_> = cut.take(4).map(|field| format!("`{}`", clipped(&field.key))).collect();
        let loss = match &read.syntax {
            Syntax::Lost(_) => "every field is lost".into(),
            _ if cut.is_empty() => "the rest becomes body".into(),
            _ => format!("all or part of {} is lost", cut.join(", ")),
        };
        let message = format!("the frontmatter ends at this `---`, so {loss}: {}", gets());
        let found =
            subject.at(&CUT_AT_DASHES, dashes..dashes + 3, message, Cause::Dashes.words().1);
        return vec![found.fixed_by(fix(subject, repair))];
    }
    let is_lost =
        |field: &&Field| keys::known(&field.key).is_some() && read.get(&field.key).is_none();
    match (&read.syntax, written.fields.iter().find(is_lost)) {
        (Syntax::Lost(error), _) => {
            let loss = format!("so every field is lost: {}", gets());
            report(subject, written, &BROKEN_YAML, &loss, error)
        }
        (_, Some(field)) => {
            let line = line_number(subject.text, field.lines.start);
            let message = "it is read as part of another value".into();
            let error = YamlError { line, column: 1, message, over_limit: false };
            let loss = format!("so `{}` is lost: {}", field.key, gets());
            report(subject, written, &BROKEN_YAML, &loss, &error)
        }
        _ => Vec::new(),
    }
}

pub(super) fn check_leniency(subject: &Subject, written: &Written) -> Vec<Diagnostic> {
    let loss = "so other clients refuse the file";
    if let Syntax::Lenient(error) = &subject.read.syntax {
        return report(subject, written, &LENIENT_YAML, loss, error);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    if let Some(field) = written.fields.iter().rev().find(|field| !seen.insert(&field.key)) {
        let key = clipped(&field.key);
        let message = format!("`{key}` is set again below and the last one counts, {loss}");
        let lines = subject.text[field.lines.clone()].split_inclusive('\n');
        let comment: String = lines.flat_map(|line| ["# ", line]).collect();
        let after = crate::base::text::spliced(subject.text, field.lines.clone(), &comment);
        let is_same =
            subject.is_editable() && reads_alike(&subject.read, &Frontmatter::read(&after));
        let fix =
            subject.rewrite(format!("make the earlier `{key}` a comment"), Safety::Unsafe, after);
        let found = subject.at(&LENIENT_YAML, field.key_range.clone(), message, "keep one of them");
        return vec![found.fixed_by(fix.filter(|_| is_same))];
    }
    // The bounded reader has accepted it, so this parser's work is bounded too.
    let source = &subject.text[subject.read.range.clone()];
    let Err(error) = yaml_serde::from_str::<yaml_serde::Value>(source) else { return Vec::new() };
    let place = error.location().map(|place| source.floor_char_boundary(place.index()));
    let at = subject.read.range.start + place.unwrap_or(0);
    let error = error.to_string();
    let cause = clipped(error.split(" at line ").next().unwrap_or(""));
    let message = format!("libyaml, which most clients use, stops here ({cause}), {loss}");
    vec![subject.at(&LENIENT_YAML, at..at, message, "quote the value, and use each key once")]
}

fn repaired(subject: &Subject, written: &Written) -> Option<Repair> {
    subject.is_editable().then(|| repair(subject.text, written))
}

/// The fix that ends the second try, and with it the misreading of a comment as part of a value.
pub(super) fn whole_fix(subject: &Subject, written: &Written) -> Option<Fix> {
    subject.rewrite(TITLE, Safety::Unsafe, repaired(subject, written)?.fixed?)
}

fn fix(subject: &Subject, repair: Option<Repair>) -> Option<Fix> {
    let Repair { fixed, is_guess, .. } = repair?;
    subject.rewrite(TITLE, Safety::unless_guess(is_guess), fixed?)
}

/// The fix for a file that Claude Code reads, which must then read just the same.
fn neutral_fix(subject: &Subject, repair: Option<Repair>) -> Option<Fix> {
    let Repair { fixed, faults, .. } = repair?;
    let fixed = fixed.filter(|fixed| reads_alike(&subject.read, &Frontmatter::read(fixed)))?;
    // Quoting keeps what is read today, but a list was perhaps meant.
    let is_guess = faults.iter().any(|fault| fault.cause == Cause::Bracket);
    subject.rewrite(TITLE, Safety::unless_guess(is_guess), fixed)
}

fn reads_alike(before: &Frontmatter, after: &Frontmatter) -> bool {
    let mut keys = before.fields.members().iter().chain(after.fields.members());
    keys.all(|(key, _)| match (before.get(key), after.get(key)) {
        (Some(Value::Text(before)), Some(Value::Text(after))) => before.trim() == after.trim(),
        (before, after) => before == after,
    })
}

/// A finding for each cause that can be named, or else one with the parser's words.
fn report(
    subject: &Subject,
    written: &Written,
    rule: &'static Rule,
    loss: &str,
    error: &YamlError,
) -> Vec<Diagnostic> {
    let repair = repaired(subject, written);
    let faults = repair.iter().flat_map(|repair| &repair.faults);
    let mut faults: Vec<_> = faults.map(|fault| (fault.cause, fault.range.clone())).collect();
    if faults.iter().any(|(cause, _)| *cause != Cause::Hash) {
        faults.retain(|(cause, _)| *cause != Cause::Hash);
    }
    faults.dedup_by_key(|(cause, _)| *cause);
    let fix =
        if *rule == LENIENT_YAML { neutral_fix(subject, repair) } else { fix(subject, repair) };
    let mut found: Vec<_> = (faults.into_iter().take(MOST_PER_FILE))
        .map(|(cause, range)| {
            let (cause, remedy) = cause.words();
            subject.at(rule, range, format!("{cause}, {loss}"), remedy).fixed_by(fix.clone())
        })
        .collect();
    if found.is_empty() {
        let (at, line) =
            lines_at(subject.text, 0..written.yaml.end).take(error.line).last().unwrap_or((0, ""));
        let column = line.char_indices().nth(error.column - 1).map_or(0, |(column, _)| column);
        let message = format!("the frontmatter is not YAML ({}), {loss}", error.message);
        let remedy = "write one `key: value` a line, and quote values that hold punctuation";
        found.push(subject.at(rule, at + column..at + line.len(), message, remedy));
    }
    found
}
