//! What may refuse Claude's own call of a skill that stays listed. It follows the documentation.

use super::settings::{Permission, PermissionRule};
use super::setup::ClaudeSetup;
use crate::agent::{Entry, Reason};

impl ClaudeSetup {
    /// The rule of this kind that covers the skill, by its name, its alias or its short name.
    pub fn skill_rule(&self, entry: &Entry, permission: Permission) -> Option<PermissionRule> {
        let covers = |pattern: &str| {
            let pattern = pattern.trim_start_matches('/');
            let prefix = pattern.strip_suffix('*').filter(|it| it.ends_with(':'));
            super::dependants::names(entry).any(|name| {
                PermissionRule::matches(pattern, name)
                    || prefix.is_some_and(|it| name.starts_with(it))
            })
        };
        let mut rules = self.settings.permission_rules();
        rules.find(|it| it.permission == permission && it.pattern_for("Skill").is_some_and(covers))
    }

    /// Why Claude's call is refused. The user's `/name` is not.
    pub fn denial(&self, entry: &Entry) -> Option<Reason> {
        let PermissionRule { text, path, .. } = self.skill_rule(entry, Permission::Deny)?;
        let file = self.environment.shorten(&path);
        Some(Reason::new(
            format!("\"{text}\" in permissions.deny in {file} refuses Claude's call"),
            format!(
                "{}, or call the skill yourself as /{}",
                self.remove_from(&format!("\"{text}\""), &path),
                entry.name
            ),
        ))
    }

    /// The advice to take `what` out of a settings file, which may not be the user's to change.
    pub(super) fn remove_from(&self, what: &str, file: &std::path::Path) -> String {
        let ask = if file.starts_with(&self.environment.managed) {
            "ask whoever manages this machine to "
        } else {
            ""
        };
        format!("{ask}remove {what} from {}", self.environment.shorten(file))
    }
}
