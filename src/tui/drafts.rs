//! A draft of a skill's frontmatter, and the file that keeps it while it is unsaved.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::agent::Found;
use crate::agent::edit;
use crate::base::disk;
use crate::skill::splice;
use crate::skill::written::Typed;

/// The text that the editor was filled from, and what it holds now.
#[derive(Clone, Debug, PartialEq)]
pub enum Draft {
    Form(Arc<str>, Vec<(String, Typed)>),
    Yaml(Arc<str>, String),
}

impl Draft {
    /// The whole file, as it would be saved.
    pub fn text(&self) -> Result<String> {
        match self {
            Self::Form(start, fields) => edit::apply(start, fields),
            Self::Yaml(start, head) => Ok(splice::with_head(start, head)),
        }
    }

    /// The frontmatter, for the user to read, even if it is not valid.
    pub fn as_typed(&self) -> String {
        match self {
            Self::Form(_, fields) => {
                fields.iter().map(|(key, it)| format!("{key}: {}\n", it.as_str())).collect()
            }
            Self::Yaml(_, head) => head.clone(),
        }
    }
}

/// The JSON in a draft's file. It has `yaml`, or else the form's `fields`.
#[derive(Serialize, Deserialize)]
struct DraftRecord {
    skill: PathBuf,
    base: String,
    start: String,
    yaml: Option<String>,
    fields: Vec<FieldRecord>,
}

#[derive(Serialize, Deserialize)]
struct FieldRecord {
    key: String,
    text: String,
    is_yaml: bool,
}

/// A draft that an earlier run left unsaved.
pub struct StoredDraft {
    pub file: PathBuf,
    pub skill: PathBuf,
    /// The skill's text when the draft began.
    pub base: String,
    pub draft: Draft,
    /// Whether the skill's file has gone.
    pub is_orphan: bool,
}

pub fn folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("skilltui").join("drafts"))
}

/// Writes `file` atomically, for its owner alone to read. While the handle is open, its lock tells
/// other runs that the draft is still being edited.
pub fn store(file: &Path, base: &Found, draft: &Draft) -> io::Result<File> {
    let field = |(key, typed): &(String, Typed)| FieldRecord {
        key: key.clone(),
        text: typed.as_str().to_owned(),
        is_yaml: matches!(typed, Typed::Yaml(_)),
    };
    let (start, yaml, fields) = match draft {
        Draft::Form(start, fields) => (start, None, fields.iter().map(field).collect()),
        Draft::Yaml(start, head) => (start, Some(head.clone()), Vec::new()),
    };
    let skill = base.path.to_string_lossy().into_owned().into();
    let record = DraftRecord {
        skill,
        base: base.skill().text.clone(),
        start: start.to_string(),
        yaml,
        fields,
    };
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    staged.write_all(&serde_json::to_vec_pretty(&record)?)?;
    // A disk without locks still keeps the draft.
    staged.as_file().try_lock().ok();
    // Unlike `persist`, `rename` replaces a file that is open on Windows too, as the last copy is.
    let (handle, copy) = staged.keep()?;
    fs::rename(&copy, file).inspect_err(|_| drop(fs::remove_file(&copy))).map(|()| handle)
}

/// The drafts in `folder` that no running program is editing, newest first.
pub fn load(folder: &Path) -> Vec<StoredDraft> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "json"));
    files.sort();
    files.into_iter().rev().filter_map(load_one).collect()
}

fn load_one(file: PathBuf) -> Option<StoredDraft> {
    if matches!(File::open(&file).ok()?.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return None;
    }
    let DraftRecord { skill, base, start, yaml, fields } =
        serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    let field = |FieldRecord { key, text, is_yaml }| {
        (key, if is_yaml { Typed::Yaml(text) } else { Typed::Text(text) })
    };
    let draft = match yaml {
        Some(head) => Draft::Yaml(start.into(), head),
        None => Draft::Form(start.into(), fields.into_iter().map(field).collect()),
    };
    // The program may have ended between a save and the answer to it.
    let on_disk = disk::read_text(&skill).ok().flatten();
    if on_disk.is_some() && on_disk == draft.text().ok() {
        fs::remove_file(file).ok();
        return None;
    }
    Some(StoredDraft { file, is_orphan: !skill.exists(), skill, base, draft })
}
