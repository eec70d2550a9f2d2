//! Keeps what a command changed, so that a later command can take it back.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::edit::Edit;
use super::plan::Undo;
use crate::agent::Environment;
use crate::base::disk::read_text;
use crate::base::json;

/// Of all projects together.
const MOST_RECORDS: usize = 50;

#[derive(Serialize, Deserialize)]
struct Record {
    project: PathBuf,
    summary: String,
    edits: Vec<Edit>,
}

/// A change that can be taken back.
pub struct Recorded {
    file: PathBuf,
    record: Record,
}

fn folder() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy()?;
    Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("skilltui").join("undo"))
}

fn project(environment: &Environment) -> &Path {
    environment.repository.as_ref().unwrap_or(&environment.cwd)
}

/// Newest first.
fn files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        files.filter(|it| it.extension().is_some_and(|it| it == "json")).collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

/// Settings may hold secrets, so only its owner can read a record.
pub fn record(undo: &Undo, environment: &Environment) -> Result<()> {
    if undo.edits.is_empty() {
        return Ok(());
    }
    let (folder, project) = (folder()?, project(environment).to_owned());
    let record = Record { project, summary: undo.summary.clone(), edits: undo.edits.clone() };
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    file.write_all(&serde_json::to_vec(&record)?)?;
    let time = SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos();
    file.persist(folder.join(format!("{time:024}-{}.json", std::process::id())))?;
    files(&folder).iter().skip(MOST_RECORDS).for_each(|old| drop(fs::remove_file(old)));
    Ok(())
}

/// The newest change that was made from this project.
pub fn last(environment: &Environment) -> Result<Recorded> {
    let read = |file: PathBuf| {
        Some(Recorded { record: serde_json::from_slice(&fs::read(&file).ok()?).ok()?, file })
    };
    let mut all = files(&folder()?).into_iter().filter_map(read).peekable();
    let newest = all.peek().map(|it| it.record.project.display().to_string());
    let elsewhere = newest.map_or_else(
        || "; `undo` takes back `switch`, and what `fit`, `tune` or `test` wrote".into(),
        |it| format!("; the last change was made in {it}"),
    );
    all.find(|it| it.record.project == project(environment))
        .with_context(|| format!("there is nothing to undo here{elsewhere}"))
}

impl Recorded {
    pub fn summary(&self) -> &str {
        &self.record.summary
    }

    /// What takes it back from the files as they are now.
    pub fn undo(&self) -> Result<Undo> {
        let mut edits = self.record.edits.iter().map(rebased).collect::<Result<Vec<_>>>()?;
        // Git must go on ignoring a settings file that stays.
        let removes = |edits: &[Edit]| {
            edits
                .iter()
                .filter(
                    |it| matches!(it, Edit::Write { after: None, path, .. } if is_settings(path)),
                )
                .count()
        };
        if removes(&edits) < removes(&self.record.edits) {
            edits.retain(|it| matches!(it, Edit::Write { path, .. } if is_settings(path)));
        }
        edits.retain(|it| !matches!(it, Edit::Write { before, after, .. } if before == after));
        Ok(Undo { edits, summary: self.record.summary.clone() })
    }

    pub fn forget(self) -> Result<()> {
        fs::remove_file(&self.file).with_context(|| format!("can't remove {}", self.file.display()))
    }
}

impl Undo {
    pub fn diff(&self) -> String {
        self.edits.iter().map(Edit::diff).collect()
    }
}

fn is_settings(path: &Path) -> bool {
    path.ends_with("settings.json") || path.ends_with("settings.local.json")
}

/// Claude Code writes to its settings all the time, so there only the changed values go back.
fn rebased(edit: &Edit) -> Result<Edit> {
    let Edit::Write { path, before: written, after: original } = edit else {
        return Ok(edit.clone());
    };
    let now = read_text(path)?;
    let after = match &now {
        _ if now == *written || now == *original => original.clone(),
        Some(text) if is_settings(path) => {
            let [written, original] =
                [written, original].map(|it| object(it.as_deref().unwrap_or("")));
            let restored = restore(text.clone(), &[], &written?, &original?, &object(text)?);
            Some(restored.with_context(|| format!("{} was left alone", path.display()))?)
        }
        _ => return Ok(edit.clone()),
    };
    Ok(Edit::Write { path: path.clone(), before: now, after })
}

type Object = Map<String, Value>;

fn object(text: &str) -> Result<Object> {
    match json::without_bom(text).trim() {
        "" => Ok(Object::new()),
        text => serde_json::from_str(text).context("the settings no longer parse"),
    }
}

/// `text`, whose object at `keys` is `now`, with what differs from `original` in `written` put back.
fn restore(
    mut text: String,
    keys: &[&str],
    written: &Object,
    original: &Object,
    now: &Object,
) -> Result<String> {
    for (key, value) in written.iter().filter(|(key, value)| original.get(*key) != Some(value)) {
        let (inner, old) = ([keys, &[key.as_str()]].concat(), original.get(key));
        text = match (value, now.get(key), old) {
            (_, current, old) if current == old => text,
            (_, Some(current), None) if current == value => json::remove(&text, keys, key)?,
            (Value::Object(value), Some(Value::Object(current)), _) => {
                let old = old.and_then(Value::as_object).cloned().unwrap_or_default();
                restore(text, &inner, value, &old, current)?
            }
            (_, current, old) => {
                ensure!(current == Some(value), "{} has been changed since", inner.join("."));
                json::set(&text, &inner, old.unwrap_or(&Value::Null))?
            }
        };
    }
    Ok(text)
}
