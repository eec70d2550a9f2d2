//! The steps that reach the disk. Each is made under a lock, and only if the disk is as planned.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::replace::{self, Staged};
use crate::base::disk::{is_in_the_way, read_text, real};

/// A save holds its lock for milliseconds, so this outlasts a long queue of them.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Edit {
    /// `None` stands for no file.
    Write { path: PathBuf, before: Option<String>, after: Option<String> },
    /// Of a file or a folder, never over another.
    Move { from: PathBuf, to: PathBuf },
    /// Removes a folder, if it is empty.
    Prune(PathBuf),
}

/// The error for a file that changed after its edit was planned.
#[derive(Debug)]
pub struct Stale(pub(super) PathBuf);

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} changed on disk since it was read; nothing was written", self.0.display())
    }
}

impl std::error::Error for Stale {}

/// Makes all of `edits` or none, and returns the edits that undo them.
pub(super) fn perform_all(edits: &[Edit]) -> Result<Vec<Edit>> {
    let mut inverse = Vec::new();
    let outcome = edits.iter().try_for_each(|edit| edit.perform(&mut inverse));
    inverse.reverse();
    let Err(error) = outcome else { return Ok(inverse) };
    let stuck = inverse.iter().filter_map(|edit| edit.perform(&mut Vec::new()).err());
    let stuck: Vec<_> = stuck.map(|error| format!("{error:#}")).collect();
    ensure!(
        stuck.is_empty(),
        "the change is half made: {error:#}; and taking it back failed: {}",
        stuck.join("; ")
    );
    Err(error)
}

impl Edit {
    /// Adds the opposite of each thing that it does to `inverse`, even if it then fails.
    fn perform(&self, inverse: &mut Vec<Self>) -> Result<()> {
        match self.clone() {
            Self::Write { path, before, after } => {
                if before.is_none() {
                    make_parents(&path, inverse)?;
                }
                write(&path, before.as_deref(), after.as_deref())?;
                inverse.push(Self::Write { path, before: after, after: before });
            }
            Self::Move { from, to } => {
                make_parents(&to, inverse)?;
                rename(&from, &to).with_context(|| {
                    format!("can't move {} to {}", from.display(), to.display())
                })?;
                inverse.push(Self::Move { from: to, to: from });
            }
            // Whatever goes back into the folder makes it again.
            Self::Prune(folder) => drop(fs::remove_dir(folder)),
        }
        Ok(())
    }

    /// A unified diff. A move is git's `rename from` and `rename to`.
    pub fn diff(&self) -> String {
        match self {
            Self::Write { path, before, after } => {
                let name = path.to_string_lossy();
                let [before, after] = [before, after].map(|text| text.as_deref().unwrap_or(""));
                let diff = similar::TextDiff::from_lines(before, after);
                diff.unified_diff().context_radius(2).header(&name, &name).to_string()
            }
            Self::Move { from, to } => {
                format!("rename from {}\nrename to {}\n", from.display(), to.display())
            }
            Self::Prune(_) => String::new(),
        }
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn make_parents(path: &Path, inverse: &mut Vec<Edit>) -> Result<()> {
    let missing: Vec<_> = parent(path).ancestors().take_while(|up| !up.exists()).collect();
    for folder in missing.into_iter().rev() {
        match fs::create_dir(folder) {
            Ok(()) => inverse.push(Edit::Prune(folder.to_owned())),
            Err(_) if folder.is_dir() => {}
            Err(error) => bail!("can't create {}: {error}", folder.display()),
        }
    }
    Ok(())
}

fn write(path: &Path, before: Option<&str>, after: Option<&str>) -> Result<()> {
    let shown = path.display();
    ensure!(path.exists() || !path.is_symlink(), "{shown} is a link that leads nowhere");
    // Writing to a link's target keeps the link.
    let target = real(path);
    // The folder's lock outlasts the file's replacement, and the file's is shared by its hard links.
    let _locks = lock([parent(&target), &target])?;
    let check = || match read_text(path)?.as_deref() == before {
        true => anyhow::Ok(()),
        false => Err(Stale(path.to_owned()).into()),
    };
    check()?;
    if before.is_some() && fs::metadata(&target)?.permissions().readonly() {
        bail!("{shown} is read-only; nothing was written");
    }
    let failure = || format!("can't write {shown}");
    let Some(after) = after else { return fs::remove_file(path).with_context(failure) };
    replace::sweep(parent(&target));
    let staged = Staged::new(&target, before, after).with_context(failure)?;
    // Editors take no lock, and staging waits for the disk.
    check()?;
    match staged.commit() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Stale(target).into()),
        outcome => outcome.with_context(failure),
    }
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let _locks = lock([parent(from), from, parent(to)])?;
    ensure!(!is_in_the_way(from, to), "it already exists; nothing was moved");
    if to.symlink_metadata().is_err() {
        return Ok(fs::rename(from, to)?);
    }
    // Only the case changes, which some disks take for no change at all.
    let between = to.with_added_extension("renaming");
    ensure!(between.symlink_metadata().is_err(), "{} is in the way", between.display());
    fs::rename(from, &between)?;
    Ok(fs::rename(&between, to).inspect_err(|_| drop(fs::rename(&between, from)))?)
}

/// Advisory locks on the files and folders themselves, which leave nothing on disk. Where the
/// file system has none, the checks before each write still stand.
fn lock<const N: usize>(paths: [&Path; N]) -> Result<Vec<File>> {
    // One order for every writer, so that no two wait for each other.
    let mut paths = std::collections::BTreeSet::from(paths.map(real));
    // A lock on Windows keeps even its holder's reads out, so there one empty file stands for all.
    if cfg!(windows) {
        let token = std::env::temp_dir().join("skilltui.lock");
        File::create_new(&token).ok();
        paths = [token].into();
    }
    let (deadline, mut locks) = (Instant::now() + LOCK_PATIENCE, Vec::new());
    for path in paths.iter().filter(|path| path.is_dir() || path.is_file()) {
        let Ok(file) = File::open(path) else { continue };
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            ensure!(
                Instant::now() < deadline,
                "another program keeps {} locked; nothing was written",
                path.display()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        locks.push(file);
    }
    Ok(locks)
}
