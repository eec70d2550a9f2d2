//! Findings for programs: JSON, GitHub's annotations and SARIF. A skill's text stays text in each.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::lint::{Diagnostic, Rule, Severity};
use crate::base::disk::slashed;
use crate::base::text::one_line;
use crate::cli::hosts::{Annotation, in_repository};
use crate::cli::output::Output;
use crate::library::Library;

#[derive(Serialize)]
pub struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    path: Cow<'a, str>,
    line: usize,
    column: usize,
    message: &'a str,
    #[serde(rename = "mend")]
    remedy: &'a str,
    skill: Option<&'a str>,
    fix: Option<&'a str>,
}

pub fn json<'a>(library: &'a Library, all: &'a [Diagnostic]) -> Vec<Finding<'a>> {
    let findings = all.iter().map(|found| Finding {
        rule: found.rule.name,
        severity: found.severity().label(),
        path: found.path.to_string_lossy(),
        line: found.line,
        column: found.column,
        message: &found.message,
        remedy: &found.remedy,
        skill: found.entry.map(|entry| &*library.entries[entry].name),
        fix: found.fix.as_ref().map(|fix| fix.safety.label()),
    });
    findings.collect()
}

fn sentence(found: &Diagnostic) -> String {
    format!("{}. Fix: {}", found.message, found.remedy)
}

pub fn github(library: &Library, all: &[Diagnostic], out: &mut Output) -> Result<()> {
    all.iter().try_for_each(|found| {
        let level =
            if found.severity() == Severity::Hint { "notice" } else { found.severity().label() };
        let place = Some((&*found.path, found.line, Some(found.column)));
        Annotation { level, place, title: found.rule.name, message: &sentence(found) }
            .print(library, out)
    })
}

fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');
    let escaped = utf8_percent_encode(&slashed(path), ESCAPED).to_string();
    if path.is_absolute() {
        // A drive's colon stays as it is.
        let escaped = if cfg!(windows) { escaped.replacen("%3A", ":", 1) } else { escaped };
        format!("file:///{}", escaped.trim_start_matches('/'))
    } else {
        escaped
    }
}

pub fn sarif(library: &Library, all: &[Diagnostic]) -> Value {
    let level =
        |severity: Severity| if severity == Severity::Hint { "note" } else { severity.label() };
    let rules = Rule::all().into_iter().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    });
    let results = all.iter().map(|found| {
        // In SARIF's plain text, brackets make a link and braces a placeholder.
        let text = one_line(&sentence(found))
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]");
        json!({
            "ruleId": found.rule.name,
            "level": level(found.severity()),
            "message": {"text": text.replace('{', "{{").replace('}', "}}")},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(in_repository(library, &found.path).as_ref())},
                "region": {"startLine": found.line, "startColumn": found.column},
            }}],
        })
    });
    let driver = json!({"name": "skilltui", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": Vec::from_iter(results)}],
    })
}
