//! Tells a misnamed or misplaced skill from a document that only looks like one.

use super::common::search::folder_name;
use super::{Found, Kind, Obstacle, Scope};
use crate::skill::FILE_NAME;
use crate::skill::written::Written;

/// Pages in these folders often have frontmatter with a description.
const SITE_FOLDERS: [&str; 8] =
    ["docs", "doc", "documentation", "wiki", "content", "pages", "posts", "_posts"];

/// What speaks for a stray file being a skill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    Some,
    Sure,
}

impl Found {
    /// Whether it is a skill or a command beyond doubt, so that it may be fixed or moved.
    pub fn is_surely_skill(&self) -> bool {
        self.evidence() == Evidence::Sure
    }

    /// Whether a search of a repository should report it.
    pub(super) fn may_be_skill(&self) -> bool {
        self.evidence() > Evidence::None
    }

    /// Its file's real name, if it opens as SKILL.md only because the disk ignores case.
    pub fn miscased_name(&self) -> Option<String> {
        let folder = self.folder();
        if !self.path.ends_with(FILE_NAME) || !folder.join(FILE_NAME.to_lowercase()).exists() {
            return None;
        }
        let names = folder.read_dir().ok()?.flatten().map(|it| it.file_name());
        let name = names
            .filter(|name| name.eq_ignore_ascii_case(FILE_NAME))
            .min_by_key(|name| name != FILE_NAME)?;
        (name != FILE_NAME).then(|| name.to_string_lossy().into_owned())
    }

    /// Whether it has a description that is not a web page's, and whether it has a name.
    fn has_skill_fields(&self) -> (bool, bool) {
        let fields = Written::find(&self.skill().text).map(|it| it.fields).unwrap_or_default();
        let has = |key: &str| fields.iter().any(|field| field.key.eq_ignore_ascii_case(key));
        (has("description") && (has("name") || !has("title")), has("name"))
    }

    fn evidence(&self) -> Evidence {
        let (path, folder) = (&self.path, self.folder());
        let is_on_site =
            || folder.ancestors().take(3).any(|up| SITE_FOLDERS.contains(&&*folder_name(up)));
        let is_link_to_other = || self.real_path.file_name() != path.file_name();
        let holder = match self.obstacle {
            Some(Obstacle::WrongFileName) if !folder.ends_with("skills") => {
                folder.parent().unwrap_or(folder)
            }
            Some(Obstacle::WrongFileName | Obstacle::LooseFile) => folder,
            // A disk that ignores case opens a page called skill.md as a skill's file.
            _ if self.scope == Scope::Path
                && (self.reading.declared_description.is_none() || is_on_site())
                && self.miscased_name().is_some() =>
            {
                folder.parent().unwrap_or(folder)
            }
            // A manual has a page for each of its program's commands.
            _ if self.kind == Kind::Command && self.scope == Scope::Path && is_on_site() => {
                let is_installed = path.iter().any(|part| part == ".claude");
                return if is_installed { Evidence::Sure } else { Evidence::Some };
            }
            _ if self.kind == Kind::Skill && is_link_to_other() && !self.has_skill_fields().0 => {
                return Evidence::Some;
            }
            _ => return Evidence::Sure,
        };
        let ((is_described, is_named), is_on_site) = (self.has_skill_fields(), is_on_site());
        let is_in_skills = holder.ends_with("skills");
        let is_installed = self.scope != Scope::Path
            || holder.parent().is_some_and(|up| folder_name(up).starts_with('.'));
        let name = folder_name(path).to_lowercase();
        let stem = name.split('.').next().unwrap_or("").trim();
        let is_called_so = matches!(stem, "skill" | "skills") || folder.ends_with(stem);
        let is_packed = name.ends_with(".skill");
        if (is_in_skills && (is_installed || (is_described && !is_on_site)))
            || (is_called_so && is_described && is_named)
        {
            Evidence::Sure
        } else if is_packed || (is_described && (is_named || !is_on_site)) {
            Evidence::Some
        } else {
            Evidence::None
        }
    }
}
