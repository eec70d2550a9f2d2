//! Skills that join the listing only once the model touches a matching file.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::skill::Value;

#[derive(Clone, Debug, Default)]
pub struct Condition {
    /// For a skill in a `.claude/skills` below the working directory: the folder that it serves.
    pub folder: Option<PathBuf>,
    /// From `paths`, in gitignore's style.
    pub patterns: Vec<String>,
    compiled: OnceLock<Gitignore>,
}

impl Condition {
    pub fn of(paths: Option<&Value>, folder: Option<PathBuf>) -> Option<Self> {
        let texts = paths.map(Value::texts).unwrap_or_default();
        let listed = texts.into_iter().flat_map(split_outside_braces);
        let trimmed = listed.map(|pattern| pattern.strip_suffix("/**").unwrap_or(pattern));
        let mut patterns: Vec<_> = trimmed.filter(|p| !p.is_empty()).map(str::to_owned).collect();
        if patterns.iter().flat_map(|p| p.split(['{', ',', '}'])).all(|p| p.is_empty() || p == "**")
        {
            patterns.clear();
        }
        (folder.is_some() || !patterns.is_empty()).then(|| Self {
            folder,
            patterns,
            ..Self::default()
        })
    }

    /// Whether `prompt` names a file that brings the skill in.
    pub fn is_met_by(&self, prompt: &str, cwd: &Path) -> bool {
        named_files(prompt).any(|name| {
            let path = Path::new(name);
            let path = path.strip_prefix(cwd).or(path.strip_prefix(".")).unwrap_or(path);
            self.folder.as_ref().is_none_or(|folder| path.starts_with(folder))
                && (self.patterns.is_empty() || self.matches(path))
        })
    }

    fn matches(&self, path: &Path) -> bool {
        let compiled = self.compiled.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            builder.case_insensitive(true).ok();
            for pattern in &self.patterns {
                // A bad pattern matches nothing, and the others stand.
                builder.add_line(None, pattern).ok();
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        });
        !path.has_root() && compiled.matched_path_or_any_parents(path, false).is_ignore()
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a file")?;
        if let Some(folder) = &self.folder {
            write!(f, " in {}/", crate::base::disk::slashed(folder))?;
        }
        if !self.patterns.is_empty() {
            write!(f, " that matches {}", self.patterns.join(", "))?;
        }
        Ok(())
    }
}

fn split_outside_braces(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split(move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    });
    parts.map(str::trim)
}

/// Words that could be paths. Chinese has no spaces round one, so its ASCII parts count too.
fn named_files(prompt: &str) -> impl Iterator<Item = &str> {
    let words = prompt.split(|c: char| !c.is_alphanumeric() && !"._-/\\+[]".contains(c));
    let parts = words.flat_map(|word| {
        let ascii = word.split(|c: char| !c.is_ascii()).filter(move |part| part.len() < word.len());
        ascii.chain([word])
    });
    let is_file = |name: &&str| {
        name.contains(['.', '/']) || name.ends_with("file") && name.starts_with(char::is_uppercase)
    };
    parts.map(|name| name.trim_end_matches('.')).filter(is_file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skill::yaml;

    #[test]
    fn case_is_ignored_and_a_bad_pattern_costs_only_itself() {
        let read = yaml::parse("paths: ['*.TS', ./src/**, 'a/{b']\n").unwrap();
        let is_met = |prompt| {
            Condition::of(read.get("paths"), None).unwrap().is_met_by(prompt, Path::new("/p"))
        };
        assert!(is_met("lib/x.ts") && !is_met("src/x.rs"));
    }

    #[test]
    fn a_prompt_that_names_a_matching_file_meets_it() {
        let read = yaml::parse("paths: src/**/*.{rs,md}, *.sql, docs/**, !old.sql\n").unwrap();
        let condition = Condition::of(read.get("paths"), None).unwrap();
        let is_met = |prompt| condition.is_met_by(prompt, Path::new("/p"));
        for prompt in
            ["fix @src/a/b.rs.", "修改src/main.rs文件", "see /p/db/x.sql", "`./docs/指南.txt`"]
        {
            assert!(is_met(prompt), "{prompt}");
        }
        for prompt in ["fix main.rs", "write docs", "lib/src/a.rs", "old.sql", "/other/x.sql"] {
            assert!(!is_met(prompt), "{prompt}");
        }
    }
}
