//! Where an agent would be running: its folders and its variables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::disk::{real, slashed};

/// Stands in for the machine-wide folders of every agent.
const MANAGED_VARIABLE: &str = "SKILLTUI_MANAGED_DIR";

#[derive(Clone, Debug)]
pub struct Environment {
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// The root of the repository that holds `cwd`.
    pub repository: Option<PathBuf>,
    /// The same, but for a linked worktree it is the main checkout.
    pub main_checkout: Option<PathBuf>,
    variables: HashMap<String, String>,
}

impl Environment {
    pub fn of_this_process() -> Result<Self> {
        // As for the agents, it is USERPROFILE on Windows, whatever Git Bash sets HOME to.
        let home = std::env::home_dir().context("can't find the home folder; set HOME")?;
        let cwd = std::env::current_dir().context("can't find the working directory")?;
        // Windows keeps it as it was typed: in any case, or by a short name such as `PROGRA~1`.
        // That of a network drive stays, as its real path is one that nobody knows it by.
        let resolved = cfg!(windows).then(|| real(&cwd));
        let cwd = resolved.filter(|it| !slashed(it).starts_with("//?/")).unwrap_or(cwd);
        let variables = std::env::vars_os()
            .filter_map(|(key, value)| Some((key.into_string().ok()?, value.into_string().ok()?)));
        Ok(Self::new(home, cwd, variables.collect()))
    }

    /// An environment that reads nothing outside `root`: it has `home`, `project` and `managed`.
    pub fn sandboxed(root: &Path) -> Self {
        // A working directory is a real path, which on macOS no temporary folder's is.
        let root = real(root);
        let managed = (MANAGED_VARIABLE.into(), root.join("managed").to_string_lossy().into());
        let cwd = root.join("project");
        let environment = Self::new(root.join("home"), cwd.clone(), [managed].into());
        Self { repository: Some(cwd.clone()), main_checkout: Some(cwd), ..environment }
    }

    pub fn new(home: PathBuf, cwd: PathBuf, mut variables: HashMap<String, String>) -> Self {
        variables.retain(|_, value| !value.is_empty());
        if cfg!(windows) {
            variables = variables.into_iter().map(|(name, it)| (name.to_uppercase(), it)).collect();
        }
        let (repository, main_checkout) = checkouts(&cwd);
        Self { home, cwd, repository, main_checkout, variables }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let in_any_case = || cfg!(windows).then(|| self.variables.get(&name.to_uppercase()))?;
        self.variables.get(name).or_else(in_any_case).map(String::as_str)
    }

    /// The path that a variable names.
    pub(super) fn path_in(&self, variable: &str) -> Option<PathBuf> {
        self.variable(variable).map(|path| self.cwd.join(path))
    }

    /// An agent's machine-wide folder: `usual`, or `inner` in the folder that stands in for it.
    pub(super) fn managed_folder(&self, usual: &str, inner: &str) -> PathBuf {
        let moved = self.path_in(MANAGED_VARIABLE);
        moved.map_or_else(|| usual.into(), |moved| moved.join(inner).components().collect())
    }

    /// A path from a settings file: from the home folder after `~`, and else from `base`.
    pub fn expand(&self, path: impl AsRef<Path>, base: &Path) -> PathBuf {
        let path = path.as_ref();
        let joined =
            path.strip_prefix("~").map_or_else(|_| base.join(path), |it| self.home.join(it));
        let mut clean = PathBuf::new();
        for part in joined.components() {
            match part {
                std::path::Component::ParentDir => drop(clean.pop()),
                part => clean.push(part),
            }
        }
        clean
    }

    /// Whether `folder` is in the repository of the working directory, in any of its worktrees.
    pub(super) fn is_in_repository(&self, folder: &Path) -> bool {
        self.main_checkout.is_some() && checkouts(folder).1 == self.main_checkout
    }

    pub fn is_home(&self, folder: &Path) -> bool {
        folder == self.home || dunce::canonicalize(&self.home).is_ok_and(|home| home == folder)
    }

    /// The working directory and its parents, nearest first: up to the repository's root, if any.
    pub(super) fn ancestors(&self) -> impl Iterator<Item = &Path> + Clone {
        let root = self.repository.as_deref();
        self.cwd.ancestors().take_while(move |up| root.is_none_or(|root| up.starts_with(root)))
    }

    /// `path` for people: with forward slashes, and from the working directory or `~` if it can be.
    pub fn shorten(&self, path: &Path) -> String {
        let from_cwd =
            path.strip_prefix(&self.cwd).ok().filter(|_| !self.home.starts_with(&self.cwd));
        let from_home = || path.strip_prefix(&self.home).ok().map(|rest| Path::new("~").join(rest));
        let short =
            from_cwd.map(Path::to_owned).or_else(from_home).unwrap_or_else(|| path.to_owned());
        if short.as_os_str().is_empty() { ".".into() } else { slashed(&short) }
    }
}

/// The root of the repository that holds `folder`, and that of its main checkout.
fn checkouts(folder: &Path) -> (Option<PathBuf>, Option<PathBuf>) {
    let repository = folder.ancestors().find(|up| up.join(".git").exists()).map(Path::to_owned);
    let main = repository.as_deref().and_then(main_checkout).or(repository.clone());
    (repository, main)
}

fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let read = |path: PathBuf| String::from_utf8(crate::base::disk::read(&path, 8_192).ok()?).ok();
    let own = worktree.join(read(worktree.join(".git"))?.strip_prefix("gitdir:")?.trim());
    let common = dunce::canonicalize(own.join(read(own.join("commondir"))?.trim())).ok()?;
    common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
}
