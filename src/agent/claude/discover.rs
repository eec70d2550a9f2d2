//! Visits every place where Claude Code looks for skills, in its order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::find::Find;
use super::search::Search;
use super::state::State;
use super::{ClaudeEnvironment, Settings, folders, near_misses, obstacles, release, synced};
use crate::agent::{Kind, Scope, Source};
use crate::base::limits::SEARCHED_FOLDERS;
use crate::skill::files::is_tooling;

impl Search {
    /// Adds what `source` names, and returns every find in listing order.
    pub fn run(
        &mut self,
        source: &Source,
        environment: &ClaudeEnvironment,
        settings: &Settings,
        state: &State,
    ) -> Result<Vec<Find>> {
        for path in &source.paths {
            self.add_path(path, &environment.cwd)?;
        }
        self.groups().into_iter().flatten().for_each(|found| found.is_given = true);
        if source.includes_installed() {
            self.add_installed(environment, settings, state);
        }
        let mut all: Vec<_> = self.groups().into_iter().flat_map(std::mem::take).collect();
        if settings.disables_workflows(environment) {
            all.retain(|found| found.kind != Kind::Workflow);
        }
        let policy = settings.allows_only_plugins();
        synced::merge(&mut all, std::mem::take(&mut self.synced), environment);
        let mode = release::BARE_VARIABLES.into_iter().find(|it| settings.is_set(environment, it));
        for found in all.iter_mut().filter(|found| found.obstacle.is_none()) {
            let is_users = matches!(found.scope, Scope::Personal | Scope::Project | Scope::Synced);
            found.obstacle = (mode.map(obstacles::bare_mode))
                .or_else(|| policy.filter(|_| is_users).map(obstacles::only_plugins));
        }
        Ok(all)
    }

    fn groups(&mut self) -> [&mut Vec<Find>; 6] {
        let Self { skills, commands, workflows, plugin_commands, plugin_skills, nested, .. } = self;
        [skills, commands, workflows, plugin_commands, plugin_skills, nested]
    }

    fn add_installed(
        &mut self,
        environment: &ClaudeEnvironment,
        settings: &Settings,
        state: &State,
    ) {
        let places = |name: &str| {
            let managed = (environment.managed.join(".claude").join(name), Scope::Managed);
            let personal = (environment.config.join(name), Scope::Personal);
            let projects = environment.project_folders(name).into_iter();
            [managed, personal].into_iter().chain(projects.map(|folder| (folder, Scope::Project)))
        };
        let given = settings.variable(environment, "CLAUDE_CODE_PLUGIN_DIRS");
        let given = given
            .iter()
            .flat_map(std::env::split_paths)
            .map(|it| environment.expand(it, &environment.cwd));
        self.add_folder_plugins(
            given.filter(|it| it.is_dir()).collect(),
            "inline",
            (settings, environment),
            None,
        );
        self.add_installed_plugins(environment, settings);
        for (folder, scope) in places("skills") {
            let contents = folders::skills(&folder, &scope);
            self.skills.extend(contents.found);
            let obstacle = match scope {
                Scope::Project if folder != environment.cwd.join(".claude/skills") => {
                    Some(obstacles::plugin_elsewhere())
                }
                Scope::Project if !state.trusts_project(environment) => {
                    Some(obstacles::plugin_untrusted())
                }
                _ => None,
            };
            self.add_folder_plugins(
                contents.plugins,
                "skills-dir",
                (settings, environment),
                obstacle,
            );
            self.places.push(folder);
        }
        let mut commands = Vec::new();
        for (folder, scope) in places("commands") {
            commands.extend(folders::commands(&folder, &scope));
            self.places.push(folder);
        }
        folders::sort_by_name(&mut commands);
        self.commands.append(&mut commands);
        self.add_synced(environment, settings, state);
        self.add_workflows(environment);
        self.add_nested(environment);
        self.add_strangers(environment);
    }

    fn add_synced(&mut self, environment: &ClaudeEnvironment, settings: &Settings, state: &State) {
        if let Some(folder) = synced::folder(environment.config.join("skills"), state) {
            let obstacle = synced::obstacle("syncClaudeAiSkills", settings, environment);
            self.synced = synced::skills(&folder, obstacle);
            self.places.extend(folder.is_dir().then_some(folder));
        }
        if let Some(folder) = synced::folder(environment.plugins(), state) {
            let obstacle = synced::obstacle("syncClaudeAiPlugins", settings, environment);
            let children = folders::children(&folder).unwrap_or_default().into_iter();
            let roots = children.filter(|it| it.is_folder && !it.name.starts_with('.'));
            self.add_folder_plugins(
                roots.map(|it| it.path).collect(),
                "synced",
                (settings, environment),
                obstacle,
            );
        }
    }

    /// Unlike a skill, a project's workflow beats a personal one.
    fn add_workflows(&mut self, environment: &ClaudeEnvironment) {
        let projects = environment.project_folders("workflows").into_iter();
        let personal = (environment.config.join("workflows"), Scope::Personal);
        let mut found = Vec::new();
        for (folder, scope) in projects.map(|folder| (folder, Scope::Project)).chain([personal]) {
            found.extend(folders::workflows(&folder, &scope));
            self.places.extend(folder.is_dir().then_some(folder));
        }
        folders::sort_by_name(&mut found);
        self.workflows.append(&mut found);
    }

    /// Skills in a `.claude/skills` below the working directory, nearest first.
    fn add_nested(&mut self, environment: &ClaudeEnvironment) {
        // The home folder and those above it are no project, and far too large to search.
        if environment.home.starts_with(&environment.cwd) || environment.is_home(&environment.cwd) {
            return;
        }
        let (mut level, mut searched) = (subfolders(&environment.cwd).0, 0);
        while !level.is_empty() {
            level.truncate(SEARCHED_FOLDERS - searched);
            searched += level.len();
            let listings: Vec<_> = level.par_iter().map(|folder| subfolders(folder)).collect();
            for (project, _) in
                level.iter().zip(&listings).filter(|(_, (_, has_claude))| *has_claude)
            {
                let served = project.strip_prefix(&environment.cwd).ok().map(Path::to_owned);
                let folder = project.join(".claude/skills");
                let found = folders::skills(&folder, &Scope::Project).found.into_iter();
                self.nested.extend(found.map(|found| found.nested_in(served.clone())));
                self.places.push(folder);
            }
            level = listings.into_iter().flat_map(|(below, _)| below).collect();
        }
        if self.nested.is_empty() {
            return;
        }
        let loading = self.skills.iter().chain(&self.commands).filter(|it| it.obstacle.is_none());
        let unscoped: HashSet<_> = loading.map(|found| &found.name).collect();
        let mut nested = HashSet::new();
        let names = self.nested.iter().map(|found| &found.name);
        let shared: HashSet<_> = names.filter(|name| !nested.insert(*name)).cloned().collect();
        for found in &mut self.nested {
            found.note_folder(unscoped.contains(&found.name), shared.contains(&found.name));
        }
    }

    /// Skills that are only in `.agents/skills` or in a misnamed folder: neither linked nor copied
    /// to where Claude looks.
    fn add_strangers(&mut self, environment: &ClaudeEnvironment) {
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        let mut strangers = near_misses::all(environment);
        for (root, scope) in [(&environment.home, Scope::Personal), (project, Scope::Project)] {
            let found = folders::skills(&root.join(".agents/skills"), &scope).found.into_iter();
            let sound = found.filter(|found| found.obstacle.is_none());
            strangers.extend(
                sound.map(|found| found.blocked(obstacles::for_other_agents(".agents/skills"))),
            );
        }
        if strangers.is_empty() {
            return;
        }
        let own = || self.skills.iter().chain(&self.commands).chain(&self.plugin_skills);
        let mut names: HashSet<_> = own().map(|found| found.name.clone()).collect();
        let files: HashSet<_> = own().map(|found| &found.real_path).collect();
        strangers.retain(|it| !files.contains(&it.real_path) && names.insert(it.name.clone()));
        self.nested.extend(strangers);
    }
}

/// The folders in `folder` that may hold source code, and whether it has a `.claude`.
fn subfolders(folder: &Path) -> (Vec<PathBuf>, bool) {
    let (mut below, mut has_claude) = (Vec::new(), false);
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        has_claude |= name == ".claude";
        let is_output =
            matches!(&*name, "target" | "build" | "dist" | "vendor") || is_tooling(&name);
        if !name.starts_with('.') && !is_output && entry.file_type().is_ok_and(|kind| kind.is_dir())
        {
            below.push(entry.path());
        }
    }
    below.sort();
    (below, has_claude)
}
