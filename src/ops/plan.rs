//! A change that is worked out and not yet made, and the way back once it is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::edit::{Edit, Stale, perform_all};
use crate::agent::claude::ClaudeEnvironment;
use crate::analysis::lint::Choices;
use crate::base::disk::{is_in_the_way, read_text, real};
use crate::library::Library;

/// Each operation adds its edits to the plan, and sees the texts that earlier ones leave.
/// Planning reads the disk; only [`Plan::apply`] writes to it.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) library: Arc<Library>,
    pub(super) choices: Choices,
    /// One for each file, at the path that it has before any move.
    writes: Vec<Edit>,
    /// Each file's place in `writes`, by its path with links resolved.
    positions: HashMap<PathBuf, usize>,
    moves: Vec<Edit>,
    summary: Vec<String>,
    warnings: Vec<String>,
    pub(super) skill_path: Option<PathBuf>,
}

/// Takes an applied plan back.
#[derive(Clone, Debug)]
pub struct Undo {
    pub(super) edits: Vec<Edit>,
    pub(super) summary: String,
}

impl Plan {
    pub fn new(library: &Arc<Library>) -> Self {
        Self {
            library: library.clone(),
            choices: Choices::default(),
            writes: Vec::new(),
            positions: HashMap::new(),
            moves: Vec::new(),
            summary: Vec::new(),
            warnings: Vec::new(),
            skill_path: None,
        }
    }

    /// Follows the user's choice of the agents that must read an edit as it is typed.
    pub fn under(self, choices: &Choices) -> Self {
        Self { choices: choices.clone(), ..self }
    }

    /// What it does, in one line, worded as done.
    pub fn summary(&self) -> String {
        self.summary.join("; ")
    }

    /// What the user should know before it is applied.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Unified diffs, then moves as git's `rename from` and `rename to`. Secrets are not covered.
    pub fn diff(&self) -> String {
        self.writes.iter().chain(&self.moves).map(Edit::diff).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.moves.is_empty()
    }

    /// Where the file of a skill that it makes, renames or moves will be.
    pub fn skill_path(&self) -> Option<&Path> {
        self.skill_path.as_deref()
    }

    /// Makes every edit or none. The error is a [`Stale`] if a file changed since it was read.
    pub fn apply(&self) -> Result<Undo> {
        let edits = perform_all(&[&*self.writes, &self.moves].concat())?;
        Ok(Undo { edits, summary: self.summary() })
    }

    /// Claude Code's files may name a skill whichever agent the library is for.
    pub(super) fn environment(&self) -> ClaudeEnvironment {
        ClaudeEnvironment::new(&self.library.scan.environment)
    }

    pub(super) fn shorten(&self, path: &Path) -> String {
        self.library.shorten(path)
    }

    pub(super) fn summarize(&mut self, deed: String) {
        self.summary.push(deed);
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The text of a file as the edits so far leave it, or `None` if there is no such file.
    pub(super) fn read(&self, path: &Path) -> Result<Option<String>> {
        match self.positions.get(&real(path)).map(|&position| &self.writes[position]) {
            Some(Edit::Write { after, .. }) => Ok(after.clone()),
            _ => read_text(path),
        }
    }

    /// Plans to give the file, which must hold `before`, the text `after`.
    pub(super) fn write(&mut self, path: &Path, before: Option<&str>, after: String) -> Result<()> {
        if before == Some(&after) {
            return Ok(());
        }
        match self.positions.get(&real(path)).map(|&position| &mut self.writes[position]) {
            Some(Edit::Write { after: planned, .. }) => {
                ensure!(planned.as_deref() == before, Stale(path.to_owned()));
                *planned = Some(after);
            }
            _ => {
                self.positions.insert(real(path), self.writes.len());
                let (path, before) = (path.to_owned(), before.map(str::to_owned));
                self.writes.push(Edit::Write { path, before, after: Some(after) });
            }
        }
        Ok(())
    }

    /// Plans a move, after which a folder that it leaves empty goes too.
    pub(super) fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        ensure!(!is_in_the_way(from, to), "{} already exists", self.shorten(to));
        self.moves.push(Edit::Move { from: from.to_owned(), to: to.to_owned() });
        let left = from.ancestors().skip(1).take_while(|up| !to.starts_with(up));
        self.moves.extend(left.map(|folder| Edit::Prune(folder.to_owned())));
        Ok(())
    }
}

impl Undo {
    /// The summary of the plan that it takes back.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Takes every edit back or none, so after a failure it can be tried again.
    pub fn apply(&self) -> Result<()> {
        perform_all(&self.edits).map(drop)
    }
}
