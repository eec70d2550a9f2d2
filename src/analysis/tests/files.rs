//! Where authors keep trigger tests, and the reading of one file or case folder.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use super::formats::{Flaw, Format};
use super::keys;
use super::parse::{Parsed, parse};
use crate::base::disk;
use crate::base::json::without_bom;
use crate::base::limits::{DATA_FILE_BYTES, FOLDER_DEPTH, WALKED_FOLDERS};
use crate::base::text::is_among;
use crate::skill::FILE_NAME;
use crate::skill::files::is_tooling;

const TRIGGER_WORDS: [&str; 5] = ["trigger", "eval_quer", "eval-quer", "routing", "activation"];
const TEST_WORDS: [&str; 6] = ["eval", "test", "bench", "spec", "case", "qa"];
const OUTPUT_FOLDERS: &str = "results reports runs outputs target build dist vendor";
/// How deep the search for a folder of tests goes.
const SEARCH_DEPTH: usize = 3;
/// The two files that make a folder a case of `claude plugin eval`.
const PROMPT_FILE: &str = "prompt.md";
const CASE_FILE: &str = "case.yaml";

/// How surely a path is that of trigger tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Any program's tests may be there.
    Tests,
    Evals,
    Triggers,
}

impl Purpose {
    fn of(relative: &Path) -> Option<Self> {
        let path = relative.to_string_lossy().to_lowercase();
        let has_word = |start: &&str| {
            path.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(start))
        };
        match has_word(&"eval") {
            true if TRIGGER_WORDS.iter().any(|word| path.contains(word)) => Some(Self::Triggers),
            true => Some(Self::Evals),
            false if TRIGGER_WORDS.iter().any(has_word) && TEST_WORDS.iter().any(has_word) => {
                Some(Self::Evals)
            }
            false => {
                let is_near = TRIGGER_WORDS.iter().any(|word| path.contains(word));
                (is_near || TEST_WORDS.iter().any(has_word)).then_some(Self::Tests)
            }
        }
    }
}

/// The files below `root` that may hold tests. Other skills' folders are left to those skills.
pub fn candidates(root: &Path) -> Vec<(PathBuf, Purpose)> {
    let purpose = |entry: &DirEntry| Purpose::of(entry.path().strip_prefix(root).ok()?);
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !entry.file_type().is_dir() {
            return !name.starts_with('.');
        }
        let is_near = entry.depth() <= SEARCH_DEPTH && !entry.path().join(".git").exists();
        !is_tooling(&name)
            && !is_among(OUTPUT_FOLDERS, &name)
            && !name.starts_with("iteration-")
            && (is_near || purpose(entry).is_some())
            && !entry.path().join(FILE_NAME).exists()
    };
    let walk = WalkDir::new(root).follow_links(true).max_depth(FOLDER_DEPTH).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|it| it.depth() == 0 || is_searched(it));
    let files = entries.take(WALKED_FOLDERS).flatten().filter(|it| !it.file_type().is_dir());
    let is_read = |path: &Path| match path.ends_with(PROMPT_FILE) {
        true => path.with_file_name("graders").is_dir() || path.with_file_name(CASE_FILE).exists(),
        false if path.ends_with(CASE_FILE) => !path.with_file_name(PROMPT_FILE).exists(),
        false => Format::of(path).is_some(),
    };
    let files = files.filter(|it| is_read(it.path()));
    files.filter_map(|it| Some((it.path().to_owned(), purpose(&it)?))).collect()
}

/// A file that was not meant to hold trigger tests gives nothing, not even a flaw.
pub fn read(path: &Path, purpose: Purpose) -> Parsed {
    let is_case_folder = path.ends_with(PROMPT_FILE) || path.ends_with(CASE_FILE);
    let text = match text_of(path) {
        Ok(text) => text,
        Err((flaw, is_mentioned)) if is_mentioned || purpose == Purpose::Triggers => {
            return Parsed { flaws: vec![flaw], ..Parsed::default() };
        }
        Err(_) => return Parsed::default(),
    };
    let is_meant = purpose == Purpose::Triggers || is_case_folder || keys::is_mentioned_in(&text);
    if !is_meant && purpose == Purpose::Tests {
        return Parsed::default();
    }
    let documents = match is_case_folder {
        true => vec![case_folder(path, &text)],
        false => Format::of(path).unwrap_or(Format::Json).documents(&text),
    };
    let is_list = |it: &Value| it.as_array().is_some_and(|list| !list.is_empty());
    let has_list = documents.iter().flatten().any(is_list);
    // A file such as `should_not_trigger.json` is one list of prompts.
    let stem = keys::plain(&path.file_stem().unwrap_or_default().to_string_lossy());
    let listed_as = keys::polarity(&stem).filter(|it| {
        it.is_firm || ["positive", "negative"].iter().any(|word| stem.starts_with(word))
    });
    let listed_as = listed_as.map(|it| it.should_trigger);
    let mut parsed = parse(&text, documents, listed_as, purpose > Purpose::Tests);
    let is_barren = parsed.cases.is_empty() && parsed.flaws.is_empty();
    if !is_meant {
        parsed.flaws.clear();
    } else if is_barren
        && has_list
        && path.file_name().and_then(|it| Purpose::of(it.as_ref())) == Some(Purpose::Triggers)
    {
        let cause = "it has no case with a \"query\" and a \"should_trigger\"".into();
        (parsed.flaws, parsed.outcome_tests) = (vec![Flaw { line: 1, cause }], 0);
    }
    parsed
}

/// The error also says whether what could be read of the file speaks of trigger tests.
fn text_of(path: &Path) -> Result<String, (Flaw, bool)> {
    let flaw = |cause| Flaw { line: 1, cause };
    let bytes = disk::read(path, DATA_FILE_BYTES).map_err(|it| (flaw(it.to_string()), false))?;
    disk::decode(&bytes).map(String::from).ok_or_else(|| {
        let is_mentioned = keys::is_mentioned_in(&String::from_utf8_lossy(&bytes));
        (flaw("it is not UTF-8; save it as UTF-8".into()), is_mentioned)
    })
}

/// A case of `claude plugin eval` as one object: `case.yaml`, `prompt.md` and `graders/*.md`.
fn case_folder(path: &Path, text: &str) -> Result<Value, Flaw> {
    let named = |file: &Path, flaw: Flaw| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Flaw { line: 1, cause: format!("{name}: {}", flaw.cause) }
    };
    let yaml = |file: &Path, part: fn(&str) -> &str| -> Result<Value, Flaw> {
        let text = text_of(file).map_err(|(flaw, _)| named(file, flaw))?;
        let first = Format::Yaml.documents(part(&text)).into_iter().next().transpose();
        Ok(first.map_err(|flaw| named(file, flaw))?.filter(Value::is_object).unwrap_or(json!({})))
    };
    let settings = path.with_file_name(CASE_FILE);
    let mut case = if settings.exists() { yaml(&settings, |text| text)? } else { json!({}) };
    if path.ends_with(PROMPT_FILE) {
        case["query"] = split_frontmatter(text).1.trim().into();
    }
    let mut graders = case["graders"].as_array().cloned().unwrap_or_default();
    let files = WalkDir::new(path.with_file_name("graders")).max_depth(1).sort_by_file_name();
    for file in files.into_iter().flatten() {
        if file.path().extension().is_some_and(|it| it == "md") {
            graders.push(yaml(file.path(), |text| split_frontmatter(text).0)?);
        }
    }
    case["graders"] = graders.into();
    Ok(case)
}

fn split_frontmatter(text: &str) -> (&str, &str) {
    let text = without_bom(text);
    let parts = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    parts.unwrap_or(("", text))
}

/// Whether a file is named like the output of a run. `skill` is the part of its name that is a skill's.
pub fn is_output(path: &Path, skill: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replacen(skill, "", 1);
    name.contains("result") || name.contains("report")
}
