//! Finds what names a renamed skill where only its author can change it: prose, scripts and links.

use std::path::{Path, PathBuf};

use super::Plan;
use super::renaming::{Renaming, whole_names};
use crate::agent::claude::Settings;
use crate::base::disk::{read_json, real};
use crate::base::text::{counted, line_number};
use crate::skill::files::{Inventory, Kind};

const MOST_NAMED: usize = 10;

impl Plan {
    pub(super) fn warn_of_mentions(&mut self, renaming: &Renaming) {
        let Renaming { skill, old, .. } = renaming;
        let mut places: Vec<_> = (self.texts_near(skill.folder()).iter())
            .filter_map(|path| {
                let text = self.read(path).ok()??;
                let line = line_number(&text, first_mention(&text, renaming)?);
                Some(format!("{}:{line}", self.shorten(path)))
            })
            .collect();
        if places.len() > MOST_NAMED {
            let more = places.drain(MOST_NAMED..).len();
            places.push(format!("and {}", counted(more, "other file")));
        }
        if !places.is_empty() {
            self.warn(format!("{old} is still named in {}; edit that by hand", places.join(", ")));
        }
        for link in self.links_to(skill.folder()) {
            self.warn(format!("the link {} will lead nowhere; make it anew", self.shorten(&link)));
        }
        let state = read_json::<serde_json::Value>(&self.environment().state_file());
        if state.ok().flatten().is_some_and(|state| state["skillUsage"].get(old).is_some()) {
            self.warn(format!(
                "Claude Code's count of uses stays with {old}, so the skill starts last in line for the listing's budget"
            ));
        }
    }

    /// The skill's own files, every other skill, and the project's instructions and settings.
    fn texts_near(&self, folder: &Path) -> Vec<PathBuf> {
        let environment = self.environment();
        let own = Inventory::of(folder).files.into_iter();
        let own = own.filter(|file| !matches!(file.kind, Kind::Binary(_))).map(|file| file.path);
        let skills = self.library.entries.iter().map(|entry| entry.path.clone());
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        let instructions =
            ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "README.md"]
                .map(|name| project.join(name));
        let settings = Settings::paths(&environment).into_iter().map(|(_, path)| path);
        let all = own.chain(skills).chain(instructions).chain(settings);
        let mut seen = std::collections::HashSet::new();
        all.chain([environment.config.join("CLAUDE.md")])
            .filter(|it| seen.insert(real(it)))
            .collect()
    }

    /// The links to `folder` among the installed skills.
    fn links_to(&self, folder: &Path) -> Vec<PathBuf> {
        if folder.is_symlink() {
            return Vec::new();
        }
        let (environment, folder) = (self.environment(), real(folder));
        let mut places = environment.project_folders("skills");
        places.extend([environment.config.join("skills"), environment.home.join(".agents/skills")]);
        places.extend(self.library.scan.places.iter().cloned());
        places.sort();
        places.dedup();
        let children = places.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let paths =
            children.flat_map(|child| [child.path().join(crate::skill::FILE_NAME), child.path()]);
        let leads_in = |link: &PathBuf| {
            real(link).starts_with(&folder) && link.parent().is_none_or(|up| real(up) != folder)
        };
        paths.filter(|path| path.is_symlink()).filter(leads_in).collect()
    }
}

/// Where `text` calls the skill, names it as one, or has a path through its folder.
fn first_mention(text: &str, renaming: &Renaming) -> Option<usize> {
    let names = whole_names(text, renaming.old).chain(whole_names(text, &renaming.old_folder));
    let mut mentions = names.filter(|at| {
        let (before, after) =
            (&text[..at.start], text[at.end..].trim_start_matches(['`', '"', '*']));
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "-_./}".contains(c);
        let is_call = before.strip_suffix('/').is_some_and(|before| !before.ends_with(is_in_path));
        is_call
            || ["skills/", "../", "Skill("].iter().any(|opening| before.ends_with(opening))
            || before.trim_end_matches(['`', '"', '*']).ends_with("skill ")
            || ["skill", "技能"].iter().any(|word| after.trim_start_matches(' ').starts_with(word))
    });
    mentions.next().map(|at| at.start)
}
