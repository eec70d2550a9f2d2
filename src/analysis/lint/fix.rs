//! A mend that skilltui can make itself: shown as a diff, saved without loss, and undone.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::base::disk::Change;
use crate::base::secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The text can mean only one thing.
    Safe,
    /// It guesses at what the author meant.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as an order: "quote the description".
    pub title: String,
    pub safety: Safety,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Edit(Arc<Change>),
    /// Of a file or a folder, never over another.
    Move {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Safety {
    pub(super) fn unless_guess(is_guess: bool) -> Self {
        if is_guess { Self::Unsafe } else { Self::Safe }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

impl Fix {
    /// The file or folder that it changes.
    pub fn path(&self) -> &Path {
        match &self.action {
            Action::Edit(change) => &change.path,
            Action::Move { from, .. } => from,
        }
    }

    /// A unified diff, with any secret covered. A move is git's `rename from` and `rename to`.
    pub fn diff(&self) -> String {
        match &self.action {
            Action::Edit(change) => secrets::covered(&change.diff()).into(),
            Action::Move { from, to } => {
                format!("rename from {}\nrename to {}\n", from.display(), to.display())
            }
        }
    }

    /// Makes the change whole or not at all, and only if the disk is as it was found.
    pub fn save(&self) -> Result<()> {
        match &self.action {
            Action::Edit(change) => change.save(),
            Action::Move { from, to } => move_to(from, to)
                .with_context(|| format!("can't move {} to {}", from.display(), to.display())),
        }
    }

    /// The fix whose `save` undoes this one.
    pub fn reversed(&self) -> Self {
        let action = match self.action.clone() {
            Action::Edit(change) => Action::Edit(change.reversed().into()),
            Action::Move { from, to } => Action::Move { from: to, to: from },
        };
        Self { title: format!("undo: {}", self.title), safety: self.safety, action }
    }
}

fn move_to(from: &Path, to: &Path) -> Result<()> {
    from.symlink_metadata()?;
    ensure!(to.symlink_metadata().is_err(), "it already exists; nothing was moved");
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)?;
    // Succeeds only on a folder that the move left empty, which undoing makes again.
    let _ = from.parent().map(fs::remove_dir);
    Ok(())
}
