//! The rules under `permissions`, each with the file that it stands in.

use std::path::{Path, PathBuf};

use globset::Glob;
use serde_json::Value;

use crate::agent::claude::frontmatter::Frontmatter;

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

    /// Each rule in a skill's `allowed-tools`, which commas and spaces outside brackets part.
    pub fn granted_by(frontmatter: &Frontmatter) -> Vec<&str> {
        let texts = frontmatter.get("allowed-tools").map(|it| it.texts()).unwrap_or_default();
        let parts = texts.into_iter().flat_map(|text| {
            let mut depth = 0_i32;
            text.split(move |c: char| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth <= 0 && (c == ',' || c.is_whitespace())
            })
        });
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// Whether a rule's pattern covers `text`. A last ` *` or `:*` stands for any further words, or none.
    pub fn matches(pattern: &str, text: &str) -> bool {
        let whole = |pattern: &str| {
            let Some((start, others)) = pattern.split_once('*') else { return pattern == text };
            let (middle, end) = others.rsplit_once('*').unwrap_or(("", others));
            let inner = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
            let skip = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
            inner.and_then(|inner| middle.split('*').try_fold(inner, skip)).is_some()
        };
        match pattern.strip_suffix(" *").or(pattern.strip_suffix(":*")) {
            Some(prefix) => whole(prefix) || whole(&format!("{prefix} *")),
            None => whole(pattern),
        }
    }

    pub fn removes_skill_tool(&self) -> bool {
        self.permission == Permission::Deny && self.pattern_for("Skill") == Some("*")
    }
}
