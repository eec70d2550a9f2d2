//! Collects an agent's skills root by root: the installed ones, and those of a PATH.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::walk::{Hit, Walk};
use crate::agent::{
    Agent, Discovery, Environment, Found, Kind, Notice, NoticeKind, Obstacle, Reading, Reason,
    Scope, Source,
};
use crate::base::disk::{self, real};
use crate::base::limits::{SKILL_FILE_BYTES, WALKED_FOLDERS};
use crate::base::text::thousands;
use crate::skill::written::Written;
use crate::skill::{FILE_NAME, Skill};

/// Where skills are kept for several agents at once. One that an agent misses there is shown.
const SHARED_FOLDERS: [&str; 2] = [".agents/skills", ".claude/skills"];

/// A checkout's skills are installed one by one, so how deep it keeps them does not matter.
const CHECKOUT: Walk = Walk { depth: 6, ignored: &["node_modules"], ..Walk::DEEP };

pub struct Search<'a> {
    agent: &'static dyn Agent,
    environment: &'a Environment,
    source: &'a Source,
    pub discovery: Discovery,
    /// For each skill, the folder whose search found it.
    pub roots: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(
        agent: &'static dyn Agent,
        environment: &'a Environment,
        source: &'a Source,
    ) -> Self {
        Self { agent, environment, source, discovery: Discovery::default(), roots: Vec::new() }
    }

    /// Adds the installed skills below `root`, unless an earlier call has.
    pub fn add(&mut self, root: PathBuf, scope: Scope, walk: &Walk) {
        self.add_blocked(root, scope, walk, None);
    }

    /// The same, where `obstacle` may stop them all.
    pub fn add_blocked(&mut self, root: PathBuf, scope: Scope, walk: &Walk, by: Option<&Obstacle>) {
        if self.source.includes_installed() && !self.discovery.places.contains(&root) {
            let found = self.read_root(&root, &scope, walk);
            self.keep(&root, found, by);
        }
    }

    /// Adds the installed Markdown files directly in `folder`, as commands.
    pub fn add_commands(
        &mut self,
        folder: PathBuf,
        scope: Scope,
        read: fn(&[u8], &str) -> Reading,
    ) {
        if !self.source.includes_installed() && scope != Scope::Path {
            return;
        }
        let files = children(&folder).into_iter();
        let files =
            files.filter(|file| file.extension().is_some_and(|it| it == "md") && file.is_file());
        let found = files.map(|file| found_at(Hit::at(file, None), &scope, Kind::Command, read));
        self.keep(&folder, found.collect(), None);
    }

    /// Adds the skills of each PATH. `walk` is how the agent searches a project's own folders.
    pub fn add_paths(&mut self, walk: &Walk) -> Result<()> {
        for given in &self.source.paths {
            let path = self.environment.expand(given, &self.environment.cwd);
            path.metadata().with_context(|| format!("can't open {}", given.display()))?;
            let folder = path.parent().unwrap_or(&path);
            let is_manifest = path.extension().is_some_and(|extension| extension == "json");
            match path.is_dir() {
                true => self.add_checkout(&path, walk),
                false if is_manifest && folder.to_string_lossy().ends_with("-plugin") => {
                    self.add_checkout(folder.parent().unwrap_or(folder), walk)
                }
                false if is_manifest => self.add_checkout(folder, walk),
                false => self.add_file(path),
            }
        }
        Ok(())
    }

    /// Ends the search, with the installed skills that are only where this agent does not look.
    pub fn finish(mut self) -> (Discovery, Vec<PathBuf>) {
        let Environment { home, cwd, repository, .. } = self.environment;
        if self.source.includes_installed() {
            self.add_strangers(home, Scope::Personal);
            self.add_strangers(repository.as_ref().unwrap_or(cwd), Scope::Project);
        }
        (self.discovery, self.roots)
    }

    fn add_file(&mut self, path: PathBuf) {
        let root = path.ancestors().nth(2).unwrap_or(&path).to_owned();
        let obstacle = (!path.ends_with(FILE_NAME)).then_some(Obstacle::WrongFileName);
        let found = self.read_hit(Hit::at(path, obstacle), &Scope::Path);
        self.keep(&root, vec![found], None);
    }

    fn add_checkout(&mut self, folder: &Path, walk: &Walk) {
        let is_collection = |inner: &PathBuf| inner.is_dir() && !inner.join(FILE_NAME).exists();
        let own = self.agent.profile().project_folders;
        let mut roots: Vec<_> = own.iter().map(|own| (folder.join(own), walk)).collect();
        roots.extend(["skills", "plugins"].map(|name| (folder.join(name), &CHECKOUT)));
        roots.retain(|(root, _)| is_collection(root));
        if folder.join(FILE_NAME).symlink_metadata().is_ok() {
            return self.add_file(folder.join(FILE_NAME));
        } else if own.iter().any(|own| folder.ends_with(own)) {
            roots = vec![(folder.to_owned(), walk)];
        } else if !roots.iter().any(|(root, _)| root.parent() == Some(folder)) {
            roots.push((folder.to_owned(), &CHECKOUT));
        }
        for (root, walk) in roots {
            let mut found = self.read_root(&root, &Scope::Path, walk);
            // Categories may be named like `skills/.curated`.
            if root == folder.join("skills") && found.iter().all(|it| it.obstacle.is_some()) {
                found = self.read_root(
                    &root,
                    &Scope::Path,
                    &Walk { enters_dot_folders: true, ..*walk },
                );
            }
            // The dot folders of a checkout are the agents' own, and each has its turn.
            found.retain(|it| {
                root != folder
                    || !is_in_dot_folder(&it.path, folder)
                    || own.iter().any(|own| folder.ends_with(own))
            });
            self.keep(&root, found, None);
        }
        self.add_strangers(folder, Scope::Path);
    }

    fn add_strangers(&mut self, project: &Path, scope: Scope) {
        let profile = self.agent.profile();
        for shared in SHARED_FOLDERS {
            let root = project.join(shared);
            if self.discovery.places.contains(&root) || !root.is_dir() {
                continue;
            }
            let mut strangers = self.read_root(&root, &scope, &Walk { depth: 1, ..Walk::DEEP });
            let known = &self.discovery.found;
            let names: FxHashSet<_> =
                known.iter().map(|it| (it.folder_name(), it.is_given)).collect();
            let files: FxHashSet<_> = known.iter().map(|it| &it.real_path).collect();
            strangers.retain(|it| {
                it.obstacle.is_none()
                    && !files.contains(&it.real_path)
                    && !names.contains(&(it.folder_name(), it.is_given))
            });
            let target = match scope {
                Scope::Personal => self.agent.home(self.environment).join("skills"),
                _ => project.join(profile.project_folders[0]),
            };
            let [root_shown, target] = [&root, &target].map(|it| self.environment.shorten(it));
            let obstacle = Obstacle::Elsewhere(Reason::new(
                format!("it is only in {root_shown}, which {} does not read here", profile.name),
                format!("link its folder into {target}"),
            ));
            self.keep(&root, strangers, Some(&obstacle));
        }
    }

    fn read_root(&mut self, root: &Path, scope: &Scope, walk: &Walk) -> Vec<Found> {
        let (hits, is_complete) = walk.run(root);
        if !is_complete {
            let limit = thousands(WALKED_FOLDERS);
            let message = format!("it has over {limit} folders, and the deepest were not searched");
            self.discovery.notices.push(Notice {
                kind: NoticeKind::Limit,
                path: root.into(),
                message,
            });
        }
        let found = hits.into_par_iter().map(|hit| self.read_hit(hit, scope));
        let found = found.filter(|it| it.obstacle != Some(Obstacle::LooseFile) || is_meant(it));
        found.filter(|found| *scope != Scope::Path || found.may_be_skill()).collect()
    }

    fn read_hit(&self, hit: Hit, scope: &Scope) -> Found {
        found_at(hit, scope, Kind::Skill, |bytes, folder| self.agent.read(bytes, folder))
    }

    fn keep(&mut self, root: &Path, found: Vec<Found>, obstacle: Option<&Obstacle>) {
        for mut found in found {
            found.obstacle = found.obstacle.or_else(|| obstacle.cloned());
            self.discovery.found.push(found);
            self.roots.push(root.to_owned());
        }
        self.discovery.places.push(root.to_owned());
    }
}

pub fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A folder's entries, in the order of their bytes.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort();
    children
}

/// A path of a plugin's manifest, unless it leads out of the plugin.
pub fn inside(root: &Path, path: &str) -> Option<PathBuf> {
    let joined: PathBuf = root.join(path).components().collect();
    (!path.contains("..") && real(&joined).starts_with(real(root))).then_some(joined)
}

fn found_at(hit: Hit, scope: &Scope, kind: Kind, read: impl Fn(&[u8], &str) -> Reading) -> Found {
    let Hit { path, real_path, obstacle } = hit;
    let bytes = disk::read(&path, SKILL_FILE_BYTES);
    let unreadable = bytes.as_ref().err().map(|error| Obstacle::Unreadable(error.to_string()));
    let unread = Found::new(path, real_path, scope.clone(), Reading::new("", None, None));
    let found = Found { kind, obstacle: obstacle.or(unreadable), ..unread };
    let reading = read(bytes.as_deref().unwrap_or_default(), &found.folder_name());
    let skill = Skill::from_bytes(&found.path, bytes);
    Found { name: reading.name.clone(), reading, ..found }.holding(skill)
}

/// Whether a loose Markdown file was meant as a skill.
fn is_meant(found: &Found) -> bool {
    !found.folder_name().to_lowercase().starts_with("readme")
        && Written::find(&found.skill().text).is_some_and(|it| it.field("description").is_some())
}

fn is_in_dot_folder(path: &Path, top: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|inner| inner.to_string_lossy().starts_with('.'))
}
