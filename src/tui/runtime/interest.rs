//! Which folders to watch, and what a change in one of them means.
//!
//! Every path here is a real path, so links are seen through.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use notify_debouncer_mini::notify::RecursiveMode;
use walkdir::WalkDir;

use crate::base::disk::real;
use crate::library::Library;
use crate::skill::FILE_NAME;
use crate::skill::files::is_tooling;

const DEPTH_IN_SKILL: usize = 4;
const FOLDERS_IN_SKILL: usize = 64;

/// FSEvents takes a twelfth of the limit on open files, which is 256 in a terminal on macOS.
const MOST_WATCHES: usize = 20;
/// The most recursive watches, which leaves room for the folders that are watched for a name.
const MOST_ROOTS: usize = 8;
/// Even inside a skill's folder, these decide what loads or how it is linted.
const DECISIVE_NAMES: [&str; 6] =
    [FILE_NAME, ".claude", ".claude-plugin", ".codex-plugin", "openai.yaml", ".skilltui.toml"];

#[derive(Debug, PartialEq)]
pub enum Impact<'a> {
    Nothing,
    /// A bundled file of the skills at these paths.
    Bundle(&'a [PathBuf]),
    Library,
}

fn is_ignored(name: &str) -> bool {
    is_tooling(name) || name == "runs"
}

#[derive(Default)]
pub struct Interest {
    /// Anything in these matters.
    pub folders: BTreeSet<PathBuf>,
    /// Of the folders that hold these, only they matter. They need not exist.
    names: BTreeSet<PathBuf>,
    /// The folders that skills are looked for in.
    places: BTreeSet<PathBuf>,
    /// Each skill's own folder, with the paths of the skills that lead to it.
    bundles: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Interest {
    pub fn of(library: &Library) -> Self {
        let (scan, mut interest) = (&library.scan, Self::default());
        for path in library.settings_files().into_iter().chain(scan.places.iter().cloned()) {
            interest.add_name(&path);
            interest.add_folder(&path);
        }
        interest.places = interest.folders.clone();
        for entry in &library.entries {
            let folder = entry.folder();
            if !entry.owns_folder() || entry.real_path.parent() != Some(folder) {
                interest.add_name(&entry.path);
            }
            if entry.owns_folder() {
                let skills = interest.bundles.entry(real(folder)).or_default();
                skills.push(entry.path.clone());
                let walk = WalkDir::new(folder).max_depth(DEPTH_IN_SKILL).into_iter();
                let is_own = |it: &walkdir::DirEntry| {
                    let name = it.file_name().to_string_lossy();
                    it.depth() == 0 || !(it.file_type().is_file() || is_ignored(&name))
                };
                for found in walk.filter_entry(is_own).flatten().take(FOLDERS_IN_SKILL) {
                    interest.add_folder(found.path());
                }
            }
        }
        interest
    }

    fn add_folder(&mut self, path: &Path) {
        match dunce::canonicalize(path) {
            Ok(real) if real.is_dir() => drop(self.folders.insert(real)),
            Ok(real) => drop(self.names.insert(real)),
            Err(_) => {}
        }
    }

    /// Watches for `path` itself and its target, or else for the first missing folder above it.
    fn add_name(&mut self, path: &Path) {
        let resolve =
            |it: &Path| Some(dunce::canonicalize(it.parent()?).ok()?.join(it.file_name()?));
        self.names.extend(path.ancestors().find_map(resolve));
        self.names.extend(dunce::canonicalize(path));
    }

    pub fn impact(&self, path: &Path) -> Impact<'_> {
        if self.names.contains(path) {
            return Impact::Library;
        }
        if !path.ancestors().take(2).any(|it| self.folders.contains(it)) {
            return Impact::Nothing;
        }
        let owner = path.ancestors().skip(1).find_map(|up| self.bundles.get_key_value(up));
        let Some((folder, skills)) = owner else { return Impact::Library };
        if path.file_name().is_some_and(|name| is_ignored(&name.to_string_lossy())) {
            return Impact::Nothing;
        }
        let is_decisive = |it: &Path| {
            let name = it.file_name().unwrap_or_default();
            self.places.contains(it)
                || DECISIVE_NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
        };
        // A folder that comes or goes may hold a skill, and changes what must be watched.
        let is_new_or_gone = path.is_dir() != self.folders.contains(path);
        match is_new_or_gone || path.ancestors().take_while(|up| up != folder).any(is_decisive) {
            true => Impact::Library,
            false => Impact::Bundle(skills),
        }
    }

    /// Whether a change may matter now that did not `before`.
    pub fn is_wider_than(&self, before: &Self) -> bool {
        !self.folders.is_subset(&before.folders) || !self.names.is_subset(&before.names)
    }

    /// Each folder by itself or, if `is_recursive`, a few roots that hold them all.
    pub fn watches(&self, is_recursive: bool) -> BTreeMap<&Path, RecursiveMode> {
        let folders = self.folders.iter().map(PathBuf::as_path);
        let mut single: BTreeSet<_> = self.names.iter().filter_map(|name| name.parent()).collect();
        if !is_recursive {
            let all = single.into_iter().chain(folders);
            return all.map(|path| (path, RecursiveMode::NonRecursive)).collect();
        }
        let mut roots: BTreeSet<_> = folders.collect();
        loop {
            roots = few_roots(roots);
            single.retain(|path| !path.ancestors().any(|up| roots.contains(up)));
            let deepest = single.iter().copied().map(depth).max();
            if roots.len() + single.len() <= MOST_WATCHES || deepest.is_none() {
                break;
            }
            // The shallow ones, such as the home folder, are the last to be watched whole.
            roots.extend(single.iter().filter(|path| Some(depth(path)) == deepest));
        }
        let single = single.into_iter().map(|path| (path, RecursiveMode::NonRecursive));
        single.chain(roots.into_iter().map(|root| (root, RecursiveMode::Recursive))).collect()
    }
}

fn depth(path: &Path) -> usize {
    path.ancestors().count()
}

/// The outermost of `folders`. While they are too many, the deepest give way to their parents.
fn few_roots(mut folders: BTreeSet<&Path>) -> BTreeSet<&Path> {
    loop {
        let is_outermost = |path: &&Path| !path.ancestors().skip(1).any(|up| folders.contains(up));
        let roots: BTreeSet<_> = folders.iter().copied().filter(is_outermost).collect();
        let deepest = roots.iter().copied().map(depth).max().unwrap_or(0);
        if roots.len() <= MOST_ROOTS || deepest <= 1 {
            return roots;
        }
        folders = roots
            .into_iter()
            .filter_map(|root| match depth(root) == deepest {
                true => root.parent(),
                false => Some(root),
            })
            .collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::demo::Demo;

    #[test]
    fn only_what_decides_the_library_reloads_it() {
        let demo = Demo::unpack().unwrap();
        let library = demo.library(crate::agent::DEFAULT_AGENT, Default::default()).unwrap();
        let (interest, skills) = (Interest::of(&library), real(&library.new_skill_folders()[0]));
        std::fs::create_dir(skills.join("pdf/new")).unwrap();
        for file in ["pdf/server.log", "pdf/forms.md", "pdf/evals/trigger_eval.json"] {
            let impact = interest.impact(&skills.join(file));
            assert!(
                matches!(impact, Impact::Bundle([it]) if it.ends_with("pdf/SKILL.md")),
                "{file}"
            );
        }
        for file in [
            "pdf",
            "other",
            "pdf/SKILL.md",
            "pdf/skill.md",
            "pdf/new",
            "pdf/.skilltui.toml",
            "../settings.json",
        ] {
            let path =
                file.strip_prefix("../").map_or(skills.join(file), |it| skills.with_file_name(it));
            assert_eq!(interest.impact(&path), Impact::Library, "{file}");
        }
        for file in ["pdf/.git", "pdf/node_modules/a/b.js"] {
            assert_eq!(interest.impact(&skills.join(file)), Impact::Nothing, "{file}");
        }
    }

    #[test]
    fn recursive_watches_are_few_and_cover_every_folder() {
        let linked = (0..100).map(|n| format!("/code/repo{n}/skills/a"));
        let own = (0..100).map(|n| format!("/home/skills/s{n}")).chain(["/home/skills".into()]);
        let interest = Interest {
            folders: linked.chain(own).map(PathBuf::from).collect(),
            ..Interest::default()
        };
        assert_eq!(interest.watches(false).len(), 201);
        let roots = interest.watches(true);
        assert!(
            roots.len() <= MOST_ROOTS && roots.values().all(|it| *it == RecursiveMode::Recursive)
        );
        assert!(interest.folders.iter().all(|it| roots.keys().any(|root| it.starts_with(root))));
    }

    #[test]
    fn many_single_files_take_few_watches_and_not_the_whole_home() {
        let commands = (0..100).map(|n| format!("/home/plugins/p{n}/commands/a.md"));
        let names = commands.chain(["/home/.claude.json".into()]).map(PathBuf::from).collect();
        let interest = Interest { names, ..Interest::default() };
        let wanted =
            [("/home", RecursiveMode::NonRecursive), ("/home/plugins", RecursiveMode::Recursive)];
        assert_eq!(interest.watches(true), wanted.map(|(it, mode)| (Path::new(it), mode)).into());
    }
}
