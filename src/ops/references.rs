//! Takes a rename along to the data that names the skill: settings, manifests, tests and subagents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::Plan;
use super::renamed_tests::{line_that_names, renamed_in_expectations, renamed_in_tests};
use super::renaming::{Renaming, renamed_in_manifest, renamed_in_settings, renamed_in_subagent};
use crate::agent::Found;
use crate::agent::claude::{Layer, Settings};
use crate::analysis::expectations;
use crate::analysis::tests::Suite;
use crate::base::disk::real;
use crate::base::limits::FOLDER_DEPTH;
use crate::library::SkillId;
use crate::skill::FILE_NAME;

impl Plan {
    pub(super) fn follow(&mut self, renaming: &Renaming) {
        self.follow_settings(renaming);
        self.follow_manifests(renaming);
        self.follow_tests(renaming);
        self.follow_expectations(renaming);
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
        let (library, skill) = (self.library.clone(), renaming.skill);
        let (folder, has_namesake) = (skill.folder(), self.has_namesake(skill));
        let is_near = |id: &SkillId| {
            let other = &library.entries[*id];
            other.path == skill.path || (!has_namesake && other.scope == skill.scope)
        };
        let near: Vec<_> = library.ids().filter(is_near).collect();
        let tests = Suite::load_for(&library, &near).tests;
        let origins = tests.iter().filter_map(|test| Some(test.origin.as_ref()?.0.to_path_buf()));
        let mut files: BTreeSet<_> = origins.collect();
        // Tests of a skill's work have no trigger, but name the skill too.
        let owners = near.iter().map(|&id| &library.entries[id]).filter(|it| it.owns_folder());
        files.extend(owners.map(|it| it.folder().join("evals/evals.json")));
        for path in &files {
            let is_own = path.starts_with(folder);
            if has_namesake && !is_own {
                continue;
            }
            let in_skill = path.ancestors().find(|up| up.join(FILE_NAME).exists());
            let root = in_skill.or(path.parent()).unwrap_or(path);
            self.follow_in((root, path), &renaming.old_folder, |text| {
                renamed_in_tests(path, text, renaming, is_own)
            });
            let (shown, old) = (self.shorten(path), renaming.old);
            let text = self.read(path).ok().flatten().unwrap_or_default();
            let mut below = path.ancestors().take_while(|up| !folder.starts_with(up));
            let is_called_so = |part: &Path| {
                let name = part.file_name().unwrap_or_default().to_string_lossy();
                let rest = name.strip_prefix(&renaming.old_folder);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            if in_skill.is_none() && !text.is_empty() && below.any(is_called_so) {
                self.warn(format!(
                    "the tests in {shown} go by the name {old}; rename that by hand"
                ));
            } else if let Some(line) = line_that_names(&text, renaming) {
                self.warn(format!("a test still names {old} in {shown}:{line}; edit that by hand"));
            }
        }
    }

    fn follow_expectations(&mut self, renaming: &Renaming) {
        let has_namesake = self.has_namesake(renaming.skill);
        for root in renaming.skill.folder().ancestors() {
            let path = root.join(expectations::FILE_NAME);
            self.follow_in((root, &path), &renaming.old_folder, |text| {
                let after = renamed_in_expectations(text, renaming)?;
                let cause = "it may mean another skill of that name";
                anyhow::ensure!(after == text || !has_namesake, cause);
                Ok(after)
            });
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
