//! Works out the text of a test file with one more case.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use serde_json::value::RawValue;

use super::files;
use super::formats::Format;
use super::keys::{self, plain, polarity};
use super::suite::Suite;
use crate::agent::Found;
use crate::base::text::spliced;
use crate::base::{disk, json};
use crate::library::Library;

/// The second is for a skill whose first has another layout than a list.
const DEFAULT_FILES: [&str; 2] = ["evals/trigger_eval.json", "evals/trigger_cases.json"];
/// Where the list stands when a file wraps it in an object.
const LIST_KEYS: &[&str] = &["queries", "evals", "cases", "tests", "test_cases", "trigger_evals"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
}

/// The JSON files of trigger tests in a skill's own folder.
pub fn json_files(skill: &Found) -> Vec<PathBuf> {
    let found = if skill.owns_folder() { files::candidates(skill.folder()) } else { Vec::new() };
    let is_suite = |(path, purpose): &(PathBuf, files::Purpose)| {
        Format::of(path) == Some(Format::Json)
            && !files::is_output(path, "")
            && (*purpose == files::Purpose::Triggers
                || !files::read(path, *purpose).cases.is_empty())
    };
    found.into_iter().filter(is_suite).map(|(path, _)| path).collect()
}

/// The file that takes `case`: the one that already has its query, or else the skill's first list.
pub fn file_for(library: &Library, skill: &Found, case: &Case) -> Result<PathBuf> {
    let has_folder = skill.owns_folder() && skill.is_surely_skill();
    ensure!(has_folder, "{} has no folder of its own to keep tests in", skill.name);
    ensure!(!case.query.trim().is_empty(), "the prompt is empty");
    let (lists, others): (Vec<_>, Vec<_>) =
        json_files(skill).into_iter().partition(|path| takes_cases(path));
    let ids: Vec<_> = library.ids().filter(|&id| library.entries[id].path == skill.path).collect();
    let tests = Suite::load_for(library, &ids).tests;
    let old = tests.iter().filter(|test| test.skill.is_some() && test.prompt == case.query);
    match old.filter_map(|test| test.origin.as_ref()).next() {
        Some((path, _)) if lists.iter().any(|list| **list == **path) => Ok(path.to_path_buf()),
        Some((path, line)) => {
            bail!("{}:{line} already has this prompt; change it there", library.shorten(path))
        }
        None => {
            let new = DEFAULT_FILES.map(|name| skill.folder().join(name));
            let mut files = lists.into_iter().chain(new).filter(|path| !others.contains(path));
            files.next().context("none of its test files is a list")
        }
    }
}

/// A broken file is one too, so that the user hears of it.
fn takes_cases(path: &Path) -> bool {
    let text = disk::read_text(path).ok().flatten().unwrap_or_default();
    let has_verdict = |case: &Value| case.is_object() && verdict_key(case).is_some();
    document(&text).ok().is_none_or(|document| {
        list(&document).is_some_and(|cases| cases.is_empty() || cases.iter().any(has_verdict))
    })
}

fn document(text: &str) -> Result<Value> {
    let first = Format::Json.documents(text).into_iter().next().context("it is empty")?;
    first.map_err(|flaw| anyhow::anyhow!("line {}: {}", flaw.line, flaw.cause))
}

fn list_key(document: &Value) -> Option<&'static str> {
    LIST_KEYS.iter().copied().find(|key| document[key].is_array())
}

fn list(document: &Value) -> Option<&Vec<Value>> {
    list_key(document).map_or(document, |key| &document[key]).as_array()
}

fn key_that(case: &Value, fits: impl Fn(&str) -> bool) -> Option<&str> {
    case.as_object()?.keys().map(String::as_str).find(|key| fits(&plain(key)))
}

fn query_key(case: &Value) -> Option<&str> {
    keys::PROMPT.split(' ').find_map(|known| key_that(case, |key| key == known))
}

fn verdict_key(case: &Value) -> Option<&str> {
    let is_verdict = |key: &str| polarity(key).is_some_and(|it| it.is_firm && it.should_trigger);
    key_that(case, is_verdict).filter(|key| keys::boolean(&case[key]).is_some())
}

/// `text` with `case` added, or with the verdict turned of the case that already has its query.
pub fn added(text: &str, case: &Case) -> Result<String> {
    let document = document(text)?;
    let cases = list(&document).context("expected a list of {\"query\", \"should_trigger\"}")?;
    let keys = Vec::from_iter(list_key(&document));
    let items: Vec<&RawValue> = serde_json::from_str(&text[json::locate(text, &keys)?.0])?;
    let has_query = |old: &Value| query_key(old).is_some_and(|key| old[key] == *case.query);
    let position = cases.iter().position(has_query);
    // A new case takes its spelling and layout from the last one.
    let sample = position.or_else(|| cases.iter().rposition(|old| verdict_key(old).is_some()));
    let query = sample.and_then(|at| query_key(&cases[at])).unwrap_or("query");
    let verdict = sample.and_then(|at| verdict_key(&cases[at])).unwrap_or("should_trigger");
    if let Some(old) = position.map(|position| items[position]) {
        let turned = json::set(old.get(), &[verdict], &case.should_trigger.into())?;
        return Ok(spliced(text, json::range_of(text, old), &turned));
    }
    let item = match sample.is_some_and(|at| items[at].get().contains('\n')) {
        true => {
            format!("{:#}", serde_json::json!({ query: case.query, verdict: case.should_trigger }))
        }
        false => {
            let [query, prompt, verdict] = [query, &case.query, verdict].map(Value::from);
            format!("{{{query}: {prompt}, {verdict}: {}}}", case.should_trigger)
        }
    };
    json::push(text, &keys, &item)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_added_or_turned_in_place() {
        let text = "{\"note\":1.0,\"evals\": [\n {\"id\": 1, \"prompt\": \"a\", \"should_trigger\": true}\n]}";
        let add = |query: &str| {
            added(text, &Case { query: query.into(), should_trigger: false }).unwrap()
        };
        assert_eq!(add("a"), text.replace("true", "false"));
        let new = "true},\n {\"prompt\": \"写\\\"\", \"should_trigger\": false}";
        assert_eq!(add("写\""), text.replace("true}", new));
    }
}
