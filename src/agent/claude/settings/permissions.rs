//! The rules under `permissions`, each with the file that it stands in.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PermissionRule {
    pub permission: Permission,
    /// As written, such as `Skill(deploy *)`.
    pub text: String,
    pub path: PathBuf,
}

impl PermissionRule {
    /// The rules in the `settings` that the file at `path` holds.
    pub(super) fn all_in(settings: &Value, path: &Path) -> impl Iterator<Item = Self> {
        let lists =
            [("allow", Permission::Allow), ("ask", Permission::Ask), ("deny", Permission::Deny)];
        lists.into_iter().flat_map(move |(key, permission)| {
            let rules = settings["permissions"][key].as_array().into_iter().flatten();
            rules.filter_map(Value::as_str).map(move |text| Self {
                permission,
                text: text.into(),
                path: path.into(),
            })
        })
    }

    /// What stands in the brackets, or `*` without any, if the rule is about `tool`.
    pub fn pattern_for(&self, tool: &str) -> Option<&str> {
        let (name, pattern) = match self.text.split_once('(') {
            Some((name, rest)) => (name, rest.strip_suffix(')')?),
            None => (&*self.text, "*"),
        };
        let matches = || Glob::new(name).is_ok_and(|glob| glob.compile_matcher().is_match(tool));
        (name == tool || (name.contains('*') && !name.starts_with("mcp__") && matches()))
            .then_some(pattern)
    }

    pub fn removes_skill_tool(&self) -> bool {
        self.permission == Permission::Deny && self.pattern_for("Skill") == Some("*")
    }
}
