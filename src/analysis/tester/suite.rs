//! Trigger test files, in the format that authors publish: a JSON list of
//! `{"query", "should_trigger"}` in the skill's `evals` folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::agent::Found;
use crate::base::disk;
use crate::base::json;
use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::spliced;

const DEFAULT_FILE: &str = "evals/trigger_eval.json";
/// Where the list stands when a file wraps it in an object.
const LIST_KEYS: &[&str] = &["queries", "evals", "cases", "tests", "test_cases", "trigger_evals"];
const QUERY_KEYS: &[&str] = &["query", "prompt"];
const VERDICT_KEYS: &[&str] = &["should_trigger", "shouldTrigger", "should-trigger"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
}

/// A skill's trigger test files. Any JSON file in `evals` with such cases is one, but for results.
pub fn files(skill: &Found) -> Vec<PathBuf> {
    let folder = skill.folder();
    let folders = [folder.join("evals"), folder.join("eval"), folder.to_owned()];
    let entries = folders
        .iter()
        .filter(|_| skill.owns_folder())
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten();
    let is_suite = |path: &PathBuf| {
        let name =
            path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        let is_usual = ["trigger", "eval_quer"].iter().any(|word| name.contains(word));
        let is_in_evals = path.parent() != Some(folder);
        let has_cases = || {
            let bytes = disk::read(path, DATA_FILE_BYTES).unwrap_or_default();
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            VERDICT_KEYS.iter().any(|key| text.contains(&format!("\"{key}\"")))
        };
        name.ends_with(".json")
            && !name.starts_with('.')
            && !["result", "report"].iter().any(|word| name.contains(word))
            && ((is_usual && is_in_evals) || ((is_in_evals || is_usual) && has_cases()))
    };
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_suite).collect();
    files.sort();
    files
}

/// The cases of all of a skill's files.
pub fn cases(skill: &Found) -> Result<Vec<Case>> {
    read_all(&files(skill))
}

pub fn read_all(files: &[PathBuf]) -> Result<Vec<Case>> {
    Ok(files.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?.concat())
}

fn read(path: &Path) -> Result<Vec<Case>> {
    let read = || {
        let bytes = disk::read(path, DATA_FILE_BYTES)?;
        parse(&disk::decode(&bytes).context("it is not UTF-8; save it as UTF-8")?)
    };
    read().with_context(|| format!("can't read the trigger tests in {}", path.display()))
}

pub fn parse(text: &str) -> Result<Vec<Case>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let document = document(text)?;
    let list = list_key(&document).map_or(&document, |key| &document[key]);
    let items = list.as_array().context("expected a list of {\"query\", \"should_trigger\"}")?;
    let cases = items
        .iter()
        .zip(1..)
        .map(|(item, number)| case(item).with_context(|| format!("case {number}")));
    cases.collect()
}

fn document(text: &str) -> Result<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or("").trim();
        anyhow!("it is not JSON: {error}: {line:.60}")
    })
}

fn list_key(document: &Value) -> Option<&'static str> {
    LIST_KEYS.iter().copied().find(|key| document[key].is_array())
}

fn present(item: &Value, keys: &[&'static str]) -> Result<&'static str> {
    keys.iter()
        .copied()
        .find(|key| !item[key].is_null())
        .ok_or_else(|| anyhow!("it has no \"{}\"", keys[0]))
}

fn case(item: &Value) -> Result<Case> {
    let query = item[present(item, QUERY_KEYS)?].as_str().context("its \"query\" is not text")?;
    ensure!(!query.trim().is_empty(), "its \"query\" is empty");
    let verdict = &item[present(item, VERDICT_KEYS)?];
    let should_trigger = match verdict.to_string().trim_matches(['"', ' ']).to_lowercase().as_str()
    {
        "true" | "yes" | "1" => true,
        "false" | "no" | "0" => false,
        _ => bail!("its \"should_trigger\" is {verdict}, not true or false"),
    };
    Ok(Case { query: query.to_owned(), should_trigger })
}

/// The file that takes `case`: the one that already has its query, or else the skill's first.
pub fn file_for(skill: &Found, case: &Case) -> Result<PathBuf> {
    let has_folder = skill.owns_folder() && skill.is_surely_skill();
    ensure!(has_folder, "{} has no folder of its own to keep tests in", skill.name);
    ensure!(!case.query.trim().is_empty(), "the prompt is empty");
    let files = files(skill);
    let has_query = |path: &&PathBuf| {
        read(path).is_ok_and(|cases| cases.iter().any(|old| old.query == case.query))
    };
    let path = files.iter().find(has_query).or(files.first()).cloned();
    Ok(path.unwrap_or_else(|| skill.folder().join(DEFAULT_FILE)))
}

/// `text` with `case` added, or with the verdict turned of the case that already has its query.
pub fn added(text: &str, case: &Case) -> Result<String> {
    let cases = parse(text)?;
    let keys = Vec::from_iter(list_key(&document(text)?));
    let items: Vec<&RawValue> = serde_json::from_str(&text[json::locate(text, &keys)?.0])?;
    let position = cases.iter().position(|old| old.query == case.query);
    // A new case takes its spelling and layout from the last one.
    let sample = position.map(|position| items[position]).or(items.last().copied());
    let fields: Value =
        sample.map_or(Ok(Value::Null), |sample| serde_json::from_str(sample.get()))?;
    let [query, verdict] =
        [QUERY_KEYS, VERDICT_KEYS].map(|keys| present(&fields, keys).unwrap_or(keys[0]));
    if let (Some(_), Some(old)) = (position, sample) {
        let turned = json::set(old.get(), &[verdict], &case.should_trigger.into())?;
        return Ok(spliced(text, json::range_of(text, old), &turned));
    }
    let item = match sample.is_some_and(|sample| sample.get().contains('\n')) {
        true => {
            format!("{:#}", serde_json::json!({ query: case.query, verdict: case.should_trigger }))
        }
        false => format!(
            "{{\"{query}\": {}, \"{verdict}\": {}}}",
            Value::from(&*case.query),
            case.should_trigger
        ),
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

    #[test]
    fn a_bad_case_is_named() {
        let error =
            parse(r#"[{"query": "a", "should_trigger": "TRUE"}, {"query": "b"}]"#).unwrap_err();
        assert_eq!(format!("{error:#}"), "case 2: it has no \"should_trigger\"");
    }
}
