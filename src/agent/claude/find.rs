//! A skill as Claude Code finds it, with what only Claude Code's rules need to know of its names.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use super::frontmatter::Frontmatter;
use super::meta::Meta;
use super::{obstacles, read, release, summary};
use crate::agent::{Condition, Found, Kind, Obstacle, Reading, Scope};
use crate::skill::{Content, Skill};

#[derive(Clone, Debug)]
pub struct Find {
    pub found: Found,
    pub naming: Naming,
}

/// It follows from where the skill is, so a draft leaves it as it is.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// Whether its name is already that of its `name` field, which then gives no second one.
    pub is_named_by_field: bool,
    /// For a skill synced from claude.ai, how the listing names it.
    pub synced_label: Option<String>,
    /// What a nested skill's description ends with: where it applies.
    pub folder_note: String,
}

impl Deref for Find {
    type Target = Found;

    fn deref(&self) -> &Found {
        &self.found
    }
}

impl DerefMut for Find {
    fn deref_mut(&mut self) -> &mut Found {
        &mut self.found
    }
}

impl Find {
    pub fn new(name: String, scope: Scope, kind: Kind, skill: Skill, real_path: PathBuf) -> Self {
        let Self { found, naming } = Self::from_head(
            name,
            scope,
            kind,
            (&skill, &Frontmatter::read(&skill.text)),
            real_path,
        );
        Self { found: found.holding(skill), naming }
    }

    /// From the start of its file, which is not kept. The whole is read when it is asked for.
    pub fn from_head(
        name: String,
        scope: Scope,
        kind: Kind,
        (head, frontmatter): (&Skill, &Frontmatter),
        real_path: PathBuf,
    ) -> Self {
        let reading = reading(head, frontmatter, &name, kind);
        let mut found = Found { kind, ..Found::new(head.path.clone(), real_path, scope, reading) };
        found.is_synced = found.plugin().is_some_and(|plugin| plugin.id.ends_with("@synced"));
        found.condition = condition(&found, frontmatter, None);
        found.obstacle = match &head.content {
            Content::Unreadable(cause) => Some(Obstacle::Unreadable(cause.clone())),
            _ => name_fault(&name, is_own_folder(&found)).map(obstacles::bad_name),
        };
        Self { found, naming: Naming::default() }
    }

    pub fn blocked(mut self, obstacle: Obstacle) -> Self {
        self.obstacle = Some(obstacle);
        self
    }

    /// This skill in the `.claude/skills` of a `folder` below the working directory.
    pub fn nested_in(mut self, folder: Option<PathBuf>) -> Self {
        if folder.is_some() {
            self.condition.get_or_insert_default().folder = folder;
        }
        self
    }

    /// Says in a nested skill's line where it applies. If its name is taken, by a skill that is
    /// not nested or by another that is, its folder qualifies the name.
    pub fn note_folder(&mut self, has_unscoped: bool, has_nested: bool) {
        let Some(folder) = self.condition.as_ref().and_then(|it| it.folder.as_ref()) else {
            return;
        };
        let folder = crate::base::disk::slashed(folder);
        let name = self.name.clone();
        self.naming.folder_note = match (has_unscoped, has_nested) {
            (true, _) => format!(
                " (scoped to {folder}/ — use this instead of the unscoped \"{name}\" skill when the files being changed are under {folder}/)"
            ),
            _ => format!(
                " (from {folder}/.claude/skills — applies when working on files under {folder}/)"
            ),
        };

        if has_unscoped || has_nested {
            self.name = format!("{folder}:{name}");
        }
    }

    pub fn is_nested(&self) -> bool {
        !self.naming.folder_note.is_empty()
    }

    /// The name that opens its line in the listing.
    pub fn listed_name(&self) -> &str {
        let label = self.naming.synced_label.as_deref();
        label.and_then(|label| label.split(" (").next()).unwrap_or(&self.name)
    }
}

impl Naming {
    /// The second name that the skill would like: its `name` field, with any plugin's prefix.
    pub fn wanted_alias(&self, found: &Found) -> Option<String> {
        if self.synced_label.is_some() {
            return found.name.strip_prefix(release::SYNCED_PREFIX).map(str::to_owned);
        }
        let is_usable = |alias: &&str| {
            let is_allowed = |c: char| {
                c.is_alphanumeric()
                    || "-_.:".contains(c)
                    || unicode_normalization::char::is_combining_mark(c)
            };
            alias.chars().all(is_allowed) && alias.encode_utf16().count() <= release::LONGEST_ALIAS
        };
        let named = found.reading.declared_name.as_deref().filter(|_| !self.is_named_by_field);
        let named = named.filter(|name| *name != found.name || found.plugin().is_some());
        let alias = match (found.plugin(), named.filter(is_usable)?) {
            (Some(plugin), alias) => {
                let prefix = format!("{}:", plugin.name);
                [&prefix, alias.strip_prefix(&prefix).unwrap_or(alias)].concat()
            }
            (None, alias) => (found.kind == Kind::Skill).then(|| alias.to_owned())?,
        };
        Some(alias).filter(|alias| *alias != found.name)
    }
}

/// The same find, were its file to hold `skill`. It keeps its name, which is its folder's.
pub fn reread(found: &Found, skill: Skill) -> Found {
    let frontmatter = Frontmatter::read(&skill.text);
    let folder = found.condition.as_ref().and_then(|condition| condition.folder.clone());
    Found {
        reading: reading(&skill, &frontmatter, &found.name, found.kind),
        condition: condition(found, &frontmatter, folder),
        ..found.clone()
    }
    .holding(skill)
}

fn reading(skill: &Skill, frontmatter: &Frontmatter, name: &str, kind: Kind) -> Reading {
    match kind {
        Kind::Skill => read::reading(skill, frontmatter, name, "Skill"),
        Kind::Command => read::reading(skill, frontmatter, name, "Custom command"),
        Kind::Workflow => {
            let summary = Meta::of(&skill.text).map(|meta| meta.summary()).unwrap_or_default();
            Reading::new(name, None, Some(summary))
        }
    }
}

fn is_own_folder(found: &Found) -> bool {
    found.kind == Kind::Skill && found.plugin().is_none()
}

fn condition(
    found: &Found,
    frontmatter: &Frontmatter,
    folder: Option<PathBuf>,
) -> Option<Condition> {
    Condition::of(frontmatter.get("paths"), folder).filter(|_| is_own_folder(found))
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
