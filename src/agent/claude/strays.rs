//! Tells a misnamed or misplaced skill from a document that only looks like one.

use super::folders::folder_name;
use super::{Found, Obstacle, Scope};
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

    fn evidence(&self) -> Evidence {
        let (path, folder) = (&self.skill.path, self.skill.folder());
        let holder = match self.obstacle {
            Some(Obstacle::WrongFileName) if !folder.ends_with("skills") => {
                folder.parent().unwrap_or(folder)
            }
            Some(Obstacle::WrongFileName | Obstacle::LooseFile) => folder,
            _ => return Evidence::Sure,
        };
        let fields = Written::find(&self.skill.text).map(|it| it.fields).unwrap_or_default();
        let has = |key: &str| fields.iter().any(|field| field.key.eq_ignore_ascii_case(key));
        let is_described = has("description") && (has("name") || !has("title"));
        let is_on_site =
            folder.ancestors().take(3).any(|up| SITE_FOLDERS.contains(&&*folder_name(up)));
        let is_in_skills = holder.ends_with("skills");
        let is_installed = self.scope != Scope::Path
            || holder.parent().is_some_and(|up| folder_name(up).starts_with('.'));
        let name = folder_name(path).to_lowercase();
        let stem = name.split('.').next().unwrap_or("").trim();
        let is_called_so = matches!(stem, "skill" | "skills") || folder.ends_with(stem);
        let is_packed = name.ends_with(".skill");
        if (is_in_skills && (is_installed || (is_described && !is_on_site)))
            || (is_called_so && is_described && has("name"))
        {
            Evidence::Sure
        } else if is_packed || (is_described && (has("name") || !is_on_site)) {
            Evidence::Some
        } else {
            Evidence::None
        }
    }
}
