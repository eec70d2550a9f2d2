//! Making and renaming a skill's folder, never over another.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::written::Typed;
use super::{FILE_NAME, edit};
use crate::base::disk::Change;

pub(super) const LONGEST_NAME: usize = 64;

/// How `name` breaks the open specification, if it does.
pub fn name_fault(name: &str) -> Option<&'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if name.is_empty() || name.chars().count() > LONGEST_NAME {
        Some("must have 1 to 64 characters")
    } else if !name.chars().all(is_allowed) {
        Some("may hold only lower-case letters, digits and hyphens")
    } else if name.split('-').any(str::is_empty) {
        Some("may have only single hyphens, and none at either end")
    } else if name.contains("claude") || name.contains("anthropic") {
        Some("may not contain \"claude\" or \"anthropic\"")
    } else {
        None
    }
}

/// Claude Code loads a Chinese name, so only what it can't load or call is refused.
pub fn check_folder_name(name: &str) -> Result<()> {
    let ascii: String =
        name.chars().map(|c| if c.is_alphanumeric() && !c.is_ascii() { 'x' } else { c }).collect();
    if let Some(fault) = name_fault(&ascii) {
        bail!("the name `{name}` {fault}");
    }
    ensure!(name != "synced", "Claude Code keeps the folder name `synced` for itself");
    Ok(())
}

/// The text of a minimal valid skill.
pub fn template(name: &str, description: Option<&str>) -> Result<String> {
    let topic = name.replace('-', " ");
    let draft = format!("Handles {topic} tasks. Use when the user asks about {topic}.");
    let text = format!("# {name}\n\nWrite the steps that Claude should follow.\n");
    let text = edit::set(&text, "name", &Typed::Text(name.into()))?;
    edit::set(&text, "description", &Typed::Text(description.unwrap_or(&draft).into()))
}

/// Makes a minimal valid skill in `skills_folder`, and returns the path of its SKILL.md.
pub fn new_skill(skills_folder: &Path, name: &str, description: Option<&str>) -> Result<PathBuf> {
    check_folder_name(name)?;
    let text = template(name, description)?;
    let folder = skills_folder.join(name);
    fs::create_dir_all(skills_folder)
        .and_then(|()| fs::create_dir(&folder))
        .with_context(|| format!("can't create {}", folder.display()))?;
    let path = folder.join(FILE_NAME);
    Change::new(&path, None, text).save()?;
    Ok(path)
}

/// The path that a skill's folder would have under `name`, if it can have it.
pub fn renamed_folder(folder: &Path, name: &str) -> Result<PathBuf> {
    check_folder_name(name)?;
    let renamed = folder.with_file_name(name);
    ensure!(renamed.symlink_metadata().is_err(), "{} already exists", renamed.display());
    Ok(renamed)
}

/// Renames a skill's folder, or the link that stands for it, and returns the new path.
pub fn rename_folder(folder: &Path, name: &str) -> Result<PathBuf> {
    let renamed = renamed_folder(folder, name)?;
    fs::rename(folder, &renamed).with_context(|| format!("can't rename {}", folder.display()))?;
    Ok(renamed)
}
