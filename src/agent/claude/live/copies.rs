//! Copies skills into the scratch project. Only each one's Markdown is copied, so there is nothing there to run.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::agent::{Entry, Kind, Scope};
use crate::skill::FILE_NAME;

pub struct Copies {
    /// Where the client has to start to find them in their order.
    pub cwd: PathBuf,
    pub plugins: Vec<PathBuf>,
}

/// `entries` are in listing order. The client lists the nearest folder first, so each `skills` folder gets a level.
pub fn write(entries: &[&Entry], project: &Path, plugins: &Path) -> Result<Copies> {
    let mut copies = Copies { cwd: project.to_owned(), plugins: Vec::new() };
    let own: Vec<_> = entries.iter().filter(|entry| entry.plugin().is_none()).collect();
    for (depth, level) in own.chunk_by(|a, b| origin(a) == origin(b)).rev().enumerate() {
        if depth > 0 {
            copies.cwd.push("project");
        }
        level.iter().try_for_each(|entry| copy(entry, &entry.name, &copies.cwd.join(".claude")))?;
    }

    let mut names = Vec::new();
    for (entry, plugin) in entries.iter().filter_map(|entry| Some((entry, entry.plugin()?))) {
        let position = names.iter().position(|&name| name == &plugin.name).unwrap_or(names.len());
        if position == names.len() {
            names.push(&plugin.name);
            copies.plugins.push(plugins.join(position.to_string()));
            let manifest = json!({"name": plugin.name}).to_string();
            create(&copies.plugins[position].join(".claude-plugin/plugin.json"), &manifest)?;
        }
        copy(entry, &entry.name[plugin.name.len() + ":".len()..], &copies.plugins[position])?;
    }
    Ok(copies)
}

/// The folder among whose skills an entry is sorted. Commands are sorted as one, and so are the skills of all PATHs.
fn origin(entry: &Entry) -> Option<&Path> {
    entry.folder().parent().filter(|_| entry.kind == Kind::Skill && entry.scope != Scope::Path)
}

fn copy(entry: &Entry, name: &str, root: &Path) -> Result<()> {
    let nested = name.replace(':', "/");
    let inside = match entry.kind {
        Kind::Skill if entry.plugin().is_some() && name.contains(':') => {
            format!("commands/{nested}/{FILE_NAME}")
        }
        Kind::Skill => format!("skills/{name}/{FILE_NAME}"),
        Kind::Command | Kind::Workflow => format!("commands/{nested}.md"),
    };
    let stays_inside =
        Path::new(&inside).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(stays_inside, "the name `{}` can't be a file's", entry.name);
    create(&root.join(inside), &entry.skill().text)
}

pub fn create(path: &Path, text: &str) -> Result<()> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("can't write {}", path.display()))
}
