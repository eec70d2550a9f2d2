//! Takes a rename along to the data that names the skill: settings, manifests, tests and subagents.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::Plan;
use super::renaming::{
    Renaming, renamed_in_manifest, renamed_in_settings, renamed_in_subagent, renamed_in_tests,
};
use crate::agent::Found;
use crate::agent::claude::{Layer, Settings};
use crate::analysis::tests::adding;
use crate::base::disk::real;
use crate::base::limits::FOLDER_DEPTH;

impl Plan {
    pub(super) fn follow(&mut self, renaming: &Renaming) {
        self.follow_settings(renaming);
        self.follow_manifests(renaming);
        self.follow_tests(renaming);
        self.follow_subagents(renaming);
    }

    /// Edits a file below `root` that may hold `name`. If that can't be done, the user is told.
    fn follow_in(
        &mut self,
        (root, path): (&Path, &Path),
        name: &str,
        edit: impl FnOnce(&str) -> Result<String>,
    ) {
        let attempt = || {
            // JSON may spell a name in escapes.
            let may_name = |text: &String| text.contains(name) || text.contains("\\u");
            let Some(before) = self.read(path)?.filter(may_name) else { return Ok(()) };
            let after = edit(&before)?;
            if after != before {
                self.admit_inside(root, path)?;
                anyhow::ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
                self.write(path, Some(&before), after)?;
                self.summarize(format!("updated {}", self.shorten(path)));
            }
            anyhow::Ok(())
        };
        if let Err(error) = attempt() {
            self.warn(format!("could not follow the rename in {}: {error:#}", self.shorten(path)));
        }
    }

    /// Whether the skill is installed for every project or for this one. Otherwise its name in the
    /// settings is another skill's.
    fn installed_layer(&self, skill: &Found) -> Option<Layer> {
        let (environment, holder) = (self.environment(), real(skill.folder().parent()?));
        let is_in = |claude: &Path| holder.starts_with(real(claude));
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        if is_in(&environment.config) || holder == real(&environment.config.join("skills")) {
            return Some(Layer::User);
        }
        let is_nested = holder.ends_with(".claude/skills") && is_in(project);
        let folders = environment.project_folders("skills");
        (is_nested || folders.iter().any(|it| real(it) == holder)).then_some(Layer::Project)
    }

    /// Whether another skill goes on under the old name, and so needs what names it.
    fn has_namesake(&self, skill: &Found) -> bool {
        let mut others = self.library.entries.iter().filter(|it| it.real_path != skill.real_path);
        others.any(|other| other.name == skill.name && other.obstacle.is_none())
            || self.library.bundled.iter().any(|bundled| bundled.name == skill.name)
    }

    fn follow_settings(&mut self, renaming: &Renaming) {
        let Some(installed) = self.installed_layer(renaming.skill) else { return };
        let Renaming { old, new, .. } = renaming;
        let has_namesake = self.has_namesake(renaming.skill);
        for (layer, path) in Settings::paths(&self.environment()) {
            // The user's file also speaks of other projects' skills by this name.
            let keeps_old = has_namesake || (layer == Layer::User && installed != Layer::User);
            let owner = match layer {
                Layer::Managed => Some("your organisation's"),
                Layer::Project if installed == Layer::User => Some("the team's"),
                _ => None,
            };
            self.follow_in((&real(&path), &path), old, |text| {
                let after = renamed_in_settings(text, renaming, keeps_old)?;
                if let Some(owner) = owner.filter(|_| after != text) {
                    anyhow::bail!(
                        "its skillOverrides or permissions name {old}, and the file is {owner}"
                    );
                }
                Ok(after)
            });
        }
        let settings = Settings::load(&self.environment(), &mut Vec::new());
        if let (None, Some((switch, _, file))) = (settings.switch(old), settings.switch(new)) {
            let (file, switch) = (self.shorten(file), switch.label());
            self.warn(format!("skillOverrides in {file} already sets {new} to \"{switch}\""));
        }
    }

    fn follow_manifests(&mut self, renaming: &Renaming) {
        for root in renaming.skill.folder().ancestors().skip(1) {
            for name in ["plugin.json", "marketplace.json"] {
                let path = root.join(".claude-plugin").join(name);
                self.follow_in((root, &path), &renaming.old_folder, |text| {
                    renamed_in_manifest(text, renaming, root)
                });
            }
        }
    }

    fn follow_tests(&mut self, renaming: &Renaming) {
        let (library, has_namesake) = (self.library.clone(), self.has_namesake(renaming.skill));
        let others = library.entries.iter().map(|entry| &*entry.found).filter(|other| {
            other.real_path != renaming.skill.real_path
                && !has_namesake
                && other.scope == renaming.skill.scope
        });
        for skill in [renaming.skill].into_iter().chain(others) {
            let (folder, is_own) = (skill.folder(), std::ptr::eq(skill, renaming.skill));
            let mut files = adding::json_files(skill);
            files.extend(skill.owns_folder().then(|| folder.join("evals/evals.json")));
            for path in files {
                self.follow_in((folder, &path), &renaming.old_folder, |text| {
                    renamed_in_tests(text, renaming, is_own)
                });
            }
        }
    }

    /// A subagent's `skills` field names the skills that it preloads.
    fn follow_subagents(&mut self, renaming: &Renaming) {
        let (skill, environment) = (renaming.skill, self.environment());
        let mut folders = environment.project_folders("agents");
        let own: Vec<PathBuf> = match (skill.plugin(), self.installed_layer(skill)) {
            (Some(plugin), _) => vec![plugin.root.join("agents")],
            (None, Some(Layer::User)) => vec![environment.config.join("agents")],
            (None, Some(_)) => std::mem::take(&mut folders),
            (None, None) => return,
        };
        folders
            .extend([environment.config.join("agents")].into_iter().filter(|it| !own.contains(it)));
        let has_namesake = self.has_namesake(skill);
        for folder in own.iter().chain(&folders) {
            let files = WalkDir::new(folder).max_depth(FOLDER_DEPTH).into_iter().flatten();
            for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "md")) {
                self.follow_in((folder, file.path()), &renaming.old_folder, |text| {
                    let is_own = own.contains(folder);
                    let after = renamed_in_subagent(text, renaming, is_own);
                    anyhow::ensure!(
                        after == text || (is_own && !has_namesake),
                        "it preloads {}, which may be another skill of that name",
                        renaming.old
                    );
                    Ok(after)
                });
            }
        }
    }
}
