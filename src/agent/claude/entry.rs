//! One thing in the library: what was found on disk, and what Claude Code makes of it.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use super::workflows::Meta;
use super::{Condition, release, summary};
use crate::skill::{Content, Skill};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    /// The prefix of its skills' names.
    pub name: String,
    /// `name@marketplace`, its key in `enabledPlugins`.
    pub id: String,
    pub root: PathBuf,
    /// Whether `root` is Claude Code's copy, which an update replaces.
    pub is_cached: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Managed,
    Personal,
    Project,
    Plugin(Arc<Plugin>),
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

/// Why Claude Code never loads something that looks installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// `skill.md`, `SKILL.md.txt` and the like.
    WrongFileName,
    TooDeep,
    /// A Markdown file, or an archive, with no folder of its own.
    LooseFile,
    BrokenLink,
    Unreadable(String),
    /// The folder's name is one that Claude Code refuses, for this reason.
    BadName(&'static str),
    /// It is in `.agents/skills`, which other agents read.
    OtherAgent,
    PluginDisabled,
    /// A plugin in a project's `skills` folder waits until the user trusts the project.
    PluginUntrusted,
    /// A plugin in a project's `skills` folder loads only in that very working directory.
    PluginElsewhere,
    /// This variable starts Claude Code without the user's skills.
    BareMode(&'static str),
    /// `strictPluginOnlyCustomization` in this managed file allows only plugins' skills.
    Policy(PathBuf),
    /// It was synced from claude.ai, and this setting or variable switches that off.
    SyncOff(String),
    /// The plugin is on but does not load, for this reason.
    PluginBroken(String),
    /// It is a link out of an installed plugin's folder.
    LeavesPlugin,
    /// The plugin's marketplace entry picks other skills.
    NotPicked,
}

/// What the disk holds, before precedence, settings and the budget.
#[derive(Clone, Debug)]
pub struct Found {
    /// What Claude calls it: the folder's name, `plugin:folder` or `sub:command`.
    pub name: String,
    pub scope: Scope,
    pub kind: Kind,
    pub skill: Arc<Skill>,
    /// The file, with links resolved.
    pub real_path: PathBuf,
    pub obstacle: Option<Obstacle>,
    pub condition: Option<Condition>,
    /// The text for its listing line, before the cut.
    pub summary: String,
    /// Whether the author gave that text, rather than the body's first line standing in.
    pub is_described: bool,
    /// The `name` field, with any plugin's prefix, if Claude Code could use it as a second name.
    pub(super) wanted_alias: Option<String>,
    /// For a skill synced from claude.ai, how the listing names it.
    pub(super) synced_label: Option<String>,
    /// What a nested skill's `summary` ends with: where it applies.
    pub(super) folder_note: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Claude sees its name and description.
    Listed,
    /// Claude sees only its name, because the budget ran out.
    Dropped,
    /// Claude sees only its name, because of `skillOverrides`.
    NameOnly,
    /// It joins the listing once its [`Condition`] is met.
    Conditional,
    /// `disable-model-invocation` hides it from Claude.
    ManualOnly,
    /// `skillOverrides` hides it from Claude.
    UserOnly,
    /// A plugin's skill without a description is hidden from Claude.
    NoDescription,
    /// There is no listing at all; `Scan::no_listing` says why.
    ToolDenied,
    Off,
    /// The entry at this index has its name.
    Shadowed {
        by: usize,
    },
    /// The entry at this index is the same file, which loads once.
    Duplicate {
        of: usize,
    },
    NotLoaded(Obstacle),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub found: Arc<Found>,
    /// The second name that it really has: `(alias)` in the listing.
    pub alias: Option<String>,
    pub status: Status,
}

impl Deref for Entry {
    type Target = Found;

    fn deref(&self) -> &Found {
        &self.found
    }
}

impl Found {
    pub(super) fn new(
        name: String,
        scope: Scope,
        kind: Kind,
        skill: Skill,
        real_path: PathBuf,
    ) -> Self {
        let frontmatter = &skill.frontmatter;
        let is_usable = |alias: &String| {
            let is_allowed = |c: char| {
                c.is_alphanumeric()
                    || "-_.:".contains(c)
                    || unicode_normalization::char::is_combining_mark(c)
            };
            alias.chars().all(is_allowed) && alias.encode_utf16().count() <= release::LONGEST_ALIAS
        };
        let named = frontmatter.text("name").filter(is_usable);
        let wanted_alias = match (&scope, kind) {
            (Scope::Plugin(plugin), _) => named.map(|alias| {
                let prefix = format!("{}:", plugin.name);
                [&prefix, alias.strip_prefix(&prefix).unwrap_or(&alias)].concat()
            }),
            (_, Kind::Skill) => named,
            _ => None,
        };
        let heeds_paths = kind == Kind::Skill && !matches!(scope, Scope::Plugin(_));
        Self {
            obstacle: match &skill.content {
                Content::Unreadable(cause) => Some(Obstacle::Unreadable(cause.clone())),
                _ => name_fault(&name, heeds_paths).map(Obstacle::BadName),
            },
            condition: Condition::of(frontmatter, None).filter(|_| heeds_paths),
            summary: match kind {
                Kind::Skill => summary::of(&skill, "Skill"),
                Kind::Command => summary::of(&skill, "Custom command"),
                Kind::Workflow => Meta::of(&skill.text).map(|it| it.summary()).unwrap_or_default(),
            },
            synced_label: None,
            folder_note: String::new(),
            is_described: kind == Kind::Workflow
                || frontmatter.description().is_some()
                || frontmatter.text("when_to_use").is_some(),
            wanted_alias: wanted_alias.filter(|alias| *alias != name),
            skill: Arc::new(skill),
            name,
            scope,
            kind,
            real_path,
        }
    }

    pub(super) fn blocked(self, obstacle: Obstacle) -> Self {
        Self { obstacle: Some(obstacle), ..self }
    }

    /// The same find, were its file to hold `text`.
    pub fn with_text(&self, text: String) -> Self {
        self.with_skill(Skill::from_text(&self.skill.path, text))
    }

    pub fn with_skill(&self, skill: Skill) -> Self {
        let folder = self.condition.as_ref().and_then(|condition| condition.folder.clone());
        let redone = Self::new(
            self.name.clone(),
            self.scope.clone(),
            self.kind,
            skill,
            self.real_path.clone(),
        );
        Self {
            obstacle: self.obstacle.clone(),
            summary: [&*redone.summary, &self.folder_note].concat(),
            folder_note: self.folder_note.clone(),
            synced_label: self.synced_label.clone(),
            wanted_alias: if self.is_synced() { &self.wanted_alias } else { &redone.wanted_alias }
                .clone(),
            ..redone.nested_in(folder)
        }
    }

    /// Says in a nested skill's line where it applies. If its name is taken, by a skill that is
    /// not nested or by another that is, its folder qualifies the name.
    pub(super) fn note_folder(&mut self, has_unscoped: bool, has_nested: bool) {
        let Some(folder) = self.condition.as_ref().and_then(|it| it.folder.as_ref()) else {
            return;
        };
        let folder = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let name = &self.name;
        self.folder_note = match (has_unscoped, has_nested) {
            (true, _) => format!(
                " (scoped to {folder}/ — use this instead of the unscoped \"{name}\" skill when the files being changed are under {folder}/)"
            ),
            _ => format!(
                " (from {folder}/.claude/skills — applies when working on files under {folder}/)"
            ),
        };
        self.summary += &self.folder_note;
        if has_unscoped || has_nested {
            self.name = format!("{folder}:{name}");
        }
    }

    pub(super) fn is_nested(&self) -> bool {
        !self.folder_note.is_empty()
    }

    /// Whether it is a copy from claude.ai, which the next sync replaces.
    pub fn is_synced(&self) -> bool {
        self.synced_label.is_some() || self.plugin().is_some_and(|it| it.id.ends_with("@synced"))
    }

    /// The name that opens its line in the listing.
    pub fn listed_name(&self) -> &str {
        let label = self.synced_label.as_deref();
        label.map_or(&self.name, |label| label.split_once(" (").map_or(label, |(name, _)| name))
    }

    pub(super) fn nested_in(mut self, folder: Option<PathBuf>) -> Self {
        if folder.is_some() {
            self.condition = Condition::of(&self.skill.frontmatter, folder);
        }
        self
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        match &self.scope {
            Scope::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// Whether the folder of its file is its own, so that the other files there are its third tier.
    pub fn owns_folder(&self) -> bool {
        let is_alone = matches!(self.obstacle, Some(Obstacle::LooseFile | Obstacle::BrokenLink));
        self.kind == Kind::Skill && !is_alone
    }

    /// What the user should know before editing its file.
    pub fn edit_caveat(&self) -> Option<&'static str> {
        match &self.scope {
            _ if self.is_synced() => {
                Some("this is synced from claude.ai, so edits are lost at the next sync")
            }
            Scope::Plugin(plugin) if plugin.is_cached => {
                Some("this is the plugin's cached copy, so edits are lost when the plugin updates")
            }
            Scope::Managed => {
                Some("this skill is managed by your organisation, which may replace it")
            }
            _ => None,
        }
    }
}

fn name_fault(name: &str, is_own_folder: bool) -> Option<&'static str> {
    let is_odd = |c: char| {
        matches!(c, '<' | '>') || summary::is_invisible(c) || (c.is_whitespace() && c != ' ')
    };
    if name.contains(is_odd) || name.trim() != name {
        Some("its name has an angle bracket, an invisible character or a stray space")
    } else {
        (is_own_folder && release::is_reserved_folder(name))
            .then_some("Claude Code keeps that name for skills synced from claude.ai")
    }
}

impl Scope {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Personal => "personal",
            Self::Project => "project",
            Self::Plugin(_) => "plugin",
            Self::Path => "path",
        }
    }
}

impl Status {
    /// Whether the listing has a line for it.
    pub fn is_in_listing(&self) -> bool {
        matches!(self, Self::Listed | Self::Dropped | Self::NameOnly)
    }

    /// Whether Claude Code reads it, even if another has its name.
    pub(super) fn is_read(&self) -> bool {
        !matches!(self, Self::NotLoaded(_) | Self::Duplicate { .. })
    }

    /// Whether Claude Code holds it under its name, even if hidden or switched off.
    pub fn is_loaded(&self) -> bool {
        self.is_read() && !matches!(self, Self::Shadowed { .. })
    }

    /// Its name in the list and in JSON.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Dropped => "dropped",
            Self::NameOnly => "name-only",
            Self::Conditional => "conditional",
            Self::ManualOnly => "manual-only",
            Self::UserOnly => "user-invocable-only",
            Self::NoDescription => "no-description",
            Self::ToolDenied => "denied",
            Self::Off => "off",
            Self::Shadowed { .. } => "shadowed",
            Self::Duplicate { .. } => "duplicate",
            Self::NotLoaded(_) => "not-loaded",
        }
    }
}
