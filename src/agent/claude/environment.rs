//! Claude Code's own folders.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use crate::agent::Environment;
use crate::base::disk::read_json;

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

#[derive(Clone, Debug)]
pub struct ClaudeEnvironment {
    base: Environment,
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub config: PathBuf,
    /// It stays where it is when its own `env` moves `config`.
    pub user_settings: PathBuf,
    pub managed: PathBuf,
}

impl Deref for ClaudeEnvironment {
    type Target = Environment;

    fn deref(&self) -> &Environment {
        &self.base
    }
}

impl ClaudeEnvironment {
    /// It reads the user's settings, which may move the rest.
    pub fn new(base: &Environment) -> Self {
        let config = base.path_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| base.home.join(".claude"));
        let user_settings = config.join("settings.json");
        let settings = read_json::<serde_json::Value>(&user_settings).ok().flatten();
        let moved = settings.and_then(|it| {
            Some(
                base.cwd.join(it["env"]["CLAUDE_CONFIG_DIR"].as_str().filter(|it| !it.is_empty())?),
            )
        });
        let managed = base.managed_folder(MANAGED_FOLDER, "");
        Self { base: base.clone(), config: moved.unwrap_or(config), user_settings, managed }
    }

    /// The same user's, in another working directory, which may be the root of a repository.
    pub(super) fn moved_to(&self, cwd: &Path, repository: Option<&Path>) -> Self {
        let mut moved = self.clone();
        moved.base.cwd = cwd.to_owned();
        moved.base.repository = repository.map(Path::to_owned);
        moved.base.main_checkout = repository.map(Path::to_owned);
        moved
    }

    /// The folder of every project's transcripts.
    pub fn transcripts(&self) -> PathBuf {
        self.config.join("projects")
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
        let moved =
            self.variable("CLAUDE_CODE_PLUGIN_CACHE_DIR").map(|path| self.expand(path, &self.cwd));
        moved.unwrap_or_else(|| self.config.join("plugins"))
    }

    /// Each project's `.claude/<name>` that counts, nearest first. They need not exist.
    pub fn project_folders(&self, name: &str) -> Vec<PathBuf> {
        let inside = |project: &Path| project.join(".claude").join(name);
        let projects = self.ancestors().take_while(|up| !self.is_home(up));
        let mut folders: Vec<_> = projects.map(inside).collect();
        if let (Some(worktree), Some(main)) = (&self.repository, &self.main_checkout)
            && worktree != main
            && !inside(worktree).exists()
        {
            folders.push(inside(main));
        }
        folders
    }
}
