//! Where Claude Code would be running: its folders and its variables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

#[derive(Clone, Debug)]
pub struct Environment {
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub config: PathBuf,
    /// It stays where it is when its own `env` moves `config`.
    pub user_settings: PathBuf,
    pub managed: PathBuf,
    /// The root of the repository that holds `cwd`.
    pub repository: Option<PathBuf>,
    /// The same, but for a linked worktree it is the main checkout.
    pub main_checkout: Option<PathBuf>,
    variables: HashMap<String, String>,
}

impl Environment {
    pub fn of_this_process() -> Result<Self> {
        let home = std::env::home_dir().context("can't find the home folder; set HOME")?;
        let cwd = std::env::current_dir().context("can't find the working directory")?;
        let variables = std::env::vars_os()
            .filter_map(|(key, value)| Some((key.into_string().ok()?, value.into_string().ok()?)));
        Ok(Self::new(home, cwd, variables.collect()))
    }

    /// An environment that reads nothing outside `root`: it has `home`, `project` and `managed`.
    pub fn sandboxed(root: &Path) -> Self {
        let managed =
            ("SKILLTUI_MANAGED_DIR".into(), root.join("managed").to_string_lossy().into());
        let cwd = root.join("project");
        let environment = Self::new(root.join("home"), cwd.clone(), [managed].into());
        Self { repository: Some(cwd.clone()), main_checkout: Some(cwd), ..environment }
    }

    pub fn new(home: PathBuf, cwd: PathBuf, mut variables: HashMap<String, String>) -> Self {
        variables.retain(|_, value| !value.is_empty());
        let folder = |name: &str| variables.get(name).map(|path| cwd.join(path));
        let config = folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
        let user_settings = config.join("settings.json");
        let settings =
            crate::base::disk::read_json::<serde_json::Value>(&user_settings).ok().flatten();
        let moved = settings.and_then(|it| {
            Some(cwd.join(it["env"]["CLAUDE_CONFIG_DIR"].as_str().filter(|it| !it.is_empty())?))
        });
        let config = moved.unwrap_or(config);
        let managed = folder("SKILLTUI_MANAGED_DIR").unwrap_or_else(|| MANAGED_FOLDER.into());
        let (repository, main_checkout) = checkouts(&cwd);
        Self { home, cwd, config, user_settings, managed, repository, main_checkout, variables }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// `.claude.json`, where Claude Code counts uses.
    pub fn state_file(&self) -> PathBuf {
        let (legacy, moved) =
            (self.config.join(".config.json"), self.variable("CLAUDE_CONFIG_DIR"));
        match moved {
            _ if legacy.exists() => legacy,
            Some(_) => self.config.join(".claude.json"),
            None => self.home.join(".claude.json"),
        }
    }

    /// The folder of installed plugins and their marketplaces.
    pub fn plugins(&self) -> PathBuf {
        let moved = self.variable("CLAUDE_CODE_PLUGIN_CACHE_DIR").map(|path| self.expanded(path));
        moved.unwrap_or_else(|| self.config.join("plugins"))
    }

    /// A path from a variable, which may start with `~/`.
    pub(super) fn expanded(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        path.strip_prefix("~").map_or_else(|_| self.cwd.join(path), |rest| self.home.join(rest))
    }

    /// Whether `folder` is in the repository of the working directory, in any of its worktrees.
    pub(super) fn is_in_repository(&self, folder: &Path) -> bool {
        self.main_checkout.is_some() && checkouts(folder).1 == self.main_checkout
    }

    pub fn is_home(&self, folder: &Path) -> bool {
        folder == self.home || dunce::canonicalize(&self.home).is_ok_and(|home| home == folder)
    }

    /// Each project's `.claude/<name>` that counts, nearest first. They need not exist.
    pub fn project_folders(&self, name: &str) -> Vec<PathBuf> {
        let inside = |project: &Path| project.join(".claude").join(name);
        let in_repository =
            |up: &Path| self.repository.as_ref().is_none_or(|root| up.starts_with(root));
        let projects = self.cwd.ancestors().take_while(|up| in_repository(up) && !self.is_home(up));
        let mut folders: Vec<_> = projects.map(inside).collect();
        if let (Some(worktree), Some(main)) = (&self.repository, &self.main_checkout)
            && worktree != main
            && !inside(worktree).exists()
        {
            folders.push(inside(main));
        }
        folders
    }

    /// `path` for people: from the working directory or from `~`, where that applies.
    pub fn shorten(&self, path: &Path) -> String {
        let from_cwd =
            path.strip_prefix(&self.cwd).ok().filter(|_| !self.home.starts_with(&self.cwd));
        let from_home = || path.strip_prefix(&self.home).ok().map(|rest| Path::new("~").join(rest));
        let short =
            from_cwd.map(Path::to_owned).or_else(from_home).unwrap_or_else(|| path.to_owned());
        if short.as_os_str().is_empty() { ".".into() } else { short.to_string_lossy().into() }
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
