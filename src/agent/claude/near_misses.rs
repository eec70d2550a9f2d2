//! Skills in a place that is nearly right, such as `.claude/skill`.

use std::path::Path;

use super::find::Find;
use super::folders::{self, skill_at};
use super::{ClaudeEnvironment, obstacles};
use crate::agent::text_link;
use crate::agent::{Obstacle, Scope};
use crate::base::disk::real;
use crate::skill::FILE_NAME;

const MISSPELLED_HOMES: [&str; 4] = ["claude", ".Claude", ".claude-code", ".claude/.claude"];

/// What is meant for the `skills` or `commands` of the user or of the project, and lies beside them.
pub fn all(environment: &ClaudeEnvironment) -> Vec<Find> {
    let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
    let mut found = around(&environment.home, &environment.config, &Scope::Personal, environment);
    if !environment.is_home(project) {
        found.extend(around(project, &project.join(".claude"), &Scope::Project, environment));
    }
    found
}

/// `home` is the folder that Claude Code reads, as a rule the `.claude` in `root`.
fn around(root: &Path, home: &Path, scope: &Scope, environment: &ClaudeEnvironment) -> Vec<Find> {
    let mut all = Vec::new();
    let mut add = |found: Vec<Find>, wrong: &Path, right: &str| {
        let right = home.join(right);
        if !found.is_empty() && real(wrong) != real(&right) {
            let obstacle =
                obstacles::wrong_folder(&environment.shorten(wrong), &environment.shorten(&right));
            let sound = found.into_iter().filter(|found| found.obstacle.is_none());
            all.extend(sound.map(|found| found.blocked(obstacle.clone())));
        }
    };
    for child in folders::children(home).unwrap_or_default().iter().filter(|it| it.is_folder) {
        let name = child.name.trim().to_lowercase();
        let is_near = |right: &str| strsim::damerau_levenshtein(&name, right) <= 1;
        let file = child.path.join(FILE_NAME);
        if child.name == "skills" || child.name == "commands" {
            continue;
        } else if is_near("skills") {
            add(folders::skills(&child.path, scope).found, &child.path, "skills");
        } else if is_near("commands") {
            add(folders::commands(&child.path, scope), &child.path, "commands");
        } else if file.is_file() {
            add(vec![skill_at(&file, &child.name, scope)], home, "skills");
        }
    }
    // A plain `claude` in a project is as a rule something that it ships.
    for other in MISSPELLED_HOMES.iter().skip(usize::from(*scope == Scope::Project)) {
        let folder = root.join(other).join("skills");
        add(folders::skills(&folder, scope).found, &folder, "skills");
    }
    if let Some((target, reason)) = text_link::to_folder(home) {
        let found = folders::skills(&target.join("skills"), scope).found.into_iter();
        all.extend(found.map(|found| found.blocked(Obstacle::TextLink(reason.clone()))));
    }
    all
}
