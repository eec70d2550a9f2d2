//! A skill as an agent finds it on disk, before precedence, settings and the budget.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::text_link;
use super::{Condition, Reading, Reason};
use crate::base::disk::native;
use crate::skill::Skill;
use crate::skill::files::Inventory;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    /// The prefix of its skills' names, for agents that add one.
    pub name: String,
    /// Its key in the settings, as a rule `name@marketplace`.
    pub id: String,
    pub root: PathBuf,
    /// Whether `root` is the agent's copy, which an update replaces.
    pub is_cached: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Managed,
    Personal,
    Project,
    Plugin(Arc<Plugin>),
    /// From the user's claude.ai account. A synced plugin's skills have the plugin's scope.
    Synced,
    /// In a folder that a setting or a variable adds.
    Custom,
    /// Named on the command line.
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A folder with a SKILL.md.
    Skill,
    /// A Markdown file in a `commands` folder. It has no folder of its own.
    Command,
    /// A script in a `workflows` folder. It has no frontmatter, and no folder of its own.
    Workflow,
}

/// Why the agent never loads something that looks installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// `skill.md`, `SKILL.md.txt` and the like.
    WrongFileName,
    /// It is more than this many folders below a skills folder.
    TooDeep(usize),
    /// A Markdown file, or an archive, with no folder of its own.
    LooseFile,
    BrokenLink,
    /// Its folder, or one above it, is a link that Git wrote as a text file.
    TextLink(Reason),
    Unreadable(String),
    /// The agent's search does not reach it, or refuses its folder.
    Skipped(Reason),
    /// The agent drops the file for what it holds.
    Rejected(Reason),
    /// It is only in a folder for other agents.
    Elsewhere(Reason),
    /// A manifest or a setting leaves it out, which may be meant.
    NotOffered(Reason),
    /// It depends on where and how the agent is started, or on trust in the project.
    Startup(Reason),
    /// Its plugin, or whatever else brings it, is switched off.
    Disabled(Reason),
    PluginBroken(Reason),
}

#[derive(Clone, Debug)]
pub struct Found {
    /// What the agent calls it.
    pub name: String,
    pub scope: Scope,
    pub kind: Kind,
    pub path: PathBuf,
    /// The file, with links resolved.
    pub real_path: PathBuf,
    /// Whether it came from a PATH on the command line.
    pub is_given: bool,
    /// Whether it is a copy from the user's account, which the next sync replaces.
    pub is_synced: bool,
    /// What stops it whatever its file says. See also [`Reading::rejection`].
    pub obstacle: Option<Obstacle>,
    pub condition: Option<Condition>,
    pub reading: Reading,
    pub(super) skill: Arc<OnceLock<Arc<Skill>>>,
    pub(super) bundle: Arc<Mutex<Option<Arc<Inventory>>>>,
}

impl Found {
    pub(super) fn new(path: PathBuf, real_path: PathBuf, scope: Scope, reading: Reading) -> Self {
        Self {
            name: reading.name.clone(),
            is_given: scope == Scope::Path,
            scope,
            kind: Kind::Skill,
            path: native(path),
            real_path: native(real_path),
            is_synced: false,
            obstacle: None,
            condition: None,
            reading,
            skill: Arc::default(),
            bundle: Arc::default(),
        }
    }

    /// This find with its whole file, so that it is not read again.
    pub(super) fn holding(self, skill: Skill) -> Self {
        Self { skill: Arc::new(Arc::new(skill).into()), ..self }
    }

    /// The whole file. A scan may have read only its head; then the first call reads it, once for
    /// every variant of this revision of the library.
    pub fn skill(&self) -> &Arc<Skill> {
        self.skill.get_or_init(|| Arc::new(Skill::read(&self.path)))
    }

    /// The other files of its folder: its third tier. They too are listed once a revision.
    pub fn bundle(&self) -> Arc<Inventory> {
        let list =
            || if self.owns_folder() { Inventory::of(self.folder()) } else { Inventory::default() };
        let mut bundle = self.bundle.lock().unwrap_or_else(PoisonError::into_inner);
        bundle.get_or_insert_with(|| Arc::new(list())).clone()
    }

    /// Has the next call of [`Found::bundle`] look again, for a change that needs no new revision.
    pub fn forget_bundle(&self) {
        *self.bundle.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The name that it has without a `name` field.
    pub fn folder_name(&self) -> String {
        let name =
            if self.owns_folder() { self.folder().file_name() } else { self.path.file_stem() };
        name.unwrap_or_default().to_string_lossy().into()
    }

    /// Set if its file is a link that Git wrote as text.
    pub fn text_link(&self) -> Option<Reason> {
        text_link::target(&self.skill().text).map(|target| text_link::reason(&self.path, target))
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        match &self.scope {
            Scope::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// Whether the folder of its file is its own, so that the other files there belong to it.
    pub fn owns_folder(&self) -> bool {
        let is_alone = match self.obstacle {
            Some(Obstacle::LooseFile | Obstacle::BrokenLink) => true,
            Some(Obstacle::TextLink(_)) => !self.path.ends_with(crate::skill::FILE_NAME),
            _ => false,
        };
        self.kind == Kind::Skill && !is_alone
    }
}

impl Scope {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Personal => "personal",
            Self::Project => "project",
            Self::Plugin(_) => "plugin",
            Self::Synced => "synced",
            Self::Custom => "custom",
            Self::Path => "path",
        }
    }
}

impl Obstacle {
    /// It in words, for the skill whose file is at `path`.
    pub fn reason(&self, path: &Path) -> Reason {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        match self {
            Self::WrongFileName => {
                Reason::new(format!("its file is named {file}"), "rename it to SKILL.md")
            }
            Self::TooDeep(1) => Reason::new(
                "it is too deep: only skills/<name>/SKILL.md loads",
                "move or link its folder directly into the skills folder",
            ),
            Self::TooDeep(depth) => Reason::new(
                format!("it is too deep: the search ends {depth} folders down"),
                "move or link its folder nearer to the skills folder",
            ),
            Self::LooseFile if file.ends_with(".skill") => {
                Reason::new(format!("{file} is an archive"), "unzip it into a folder of its own")
            }
            Self::LooseFile => Reason::new(
                format!("{file} is a loose file: only skills/<name>/SKILL.md loads"),
                "move it into a folder of its own, as SKILL.md",
            ),
            Self::BrokenLink => Reason::new(
                "it is a link that leads nowhere",
                "point the link at the skill, or remove it",
            ),
            Self::Unreadable(cause) => Reason::new(
                format!("its file can't be read: {cause}"),
                "make it a readable file of at most 1 MB",
            ),
            Self::Skipped(reason)
            | Self::TextLink(reason)
            | Self::Rejected(reason)
            | Self::Elsewhere(reason)
            | Self::NotOffered(reason)
            | Self::Startup(reason)
            | Self::Disabled(reason)
            | Self::PluginBroken(reason) => reason.clone(),
        }
    }
}
