//! What test files, and the `.skilltui.toml` that judges them, become when a skill is renamed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::renaming::{Renaming, whole_names};
use crate::analysis::tests::names_skill;
use crate::base::json;
use crate::base::text::{line_number, spliced_all};

/// In the skill's own JSON, a `name` at the top is the skill's too.
pub(super) fn renamed_in_tests(
    path: &Path,
    text: &str,
    renaming: &Renaming,
    is_own: bool,
) -> Result<String> {
    let in_json = |text: &str, is_named: bool| {
        json::map_strings(text, |string| {
            let is_name = names_skill(string.key()) || (is_named && string.path == ["name"]);
            let name = renaming.renamed(&string.value).filter(|_| is_name);
            name.or_else(|| renaming.after("/", &string.value))
        })
    };
    let lines = text.split_inclusive('\n');
    match path.extension().and_then(|it| it.to_str()) {
        Some("json") => in_json(text, is_own),
        Some("yaml" | "yml" | "md") => Ok(lines.map(|it| in_yaml(it, renaming)).collect()),
        _ => Ok(lines.map(|line| in_json(line, false).unwrap_or_else(|_| line.into())).collect()),
    }
}

/// Only a `key: value` line is changed. [`line_that_names`] finds the other forms.
fn in_yaml(line: &str, renaming: &Renaming) -> String {
    static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(\s*(?:- +)?([\w-]+): +["']?)([^"'#\r\n]*[^"'#\s])"#)
            .expect("a valid pattern")
    });
    let renamed = |member: &Captures| {
        let (whole, [opening, key, value]) = member.extract();
        let name = renaming.renamed(value).filter(|_| names_skill(key));
        name.or_else(|| renaming.after("/", value))
            .map_or(whole.into(), |it| [opening, &it].concat())
    };
    MEMBER.replace(line, renamed).into_owned()
}

/// Where the old name still is a whole key, value or item of a test file.
pub(super) fn line_that_names(text: &str, renaming: &Renaming) -> Option<usize> {
    let mut names = whole_names(text, &renaming.old_folder);
    let whole = names.find(|at| {
        let before = text[..at.start].trim_end_matches(' ');
        (before.is_empty() || before.ends_with(['"', '\'', ':', '-', '[', ',', '\n']))
            && text[at.end..].chars().next().is_none_or(|next| "\"':],\r\n".contains(next))
    });
    whole.map(|at| line_number(text, at.start))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Expectations {
    ceilings: Ceilings,
    #[serde(rename = "known-failures", alias = "known_failures")]
    known_failures: Vec<KnownFailure>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ceilings {
    skills: BTreeMap<Spanned<String>, IgnoredAny>,
}

#[derive(Deserialize)]
struct KnownFailure {
    skill: Option<Spanned<String>>,
    prompt: Option<Spanned<String>>,
}

pub(super) fn renamed_in_expectations(text: &str, renaming: &Renaming) -> Result<String> {
    let Expectations { ceilings, known_failures } = toml::from_str(text)?;
    let names = ceilings.skills.keys().chain(known_failures.iter().flat_map(|it| &it.skill));
    let names = names.filter_map(|it| Some((it.span(), renaming.renamed(it.get_ref())?)));
    let prompts = known_failures.iter().flat_map(|it| &it.prompt);
    let prompts = prompts.filter_map(|it| Some((it.span(), renaming.after("/", it.get_ref())?)));
    let mut edits: Vec<_> = names.chain(prompts).collect();
    edits.sort_by_key(|(span, _)| span.start);
    let quoted = edits.into_iter().map(|(span, new)| (span, toml::Value::from(new).to_string()));
    Ok(spliced_all(text, quoted))
}
