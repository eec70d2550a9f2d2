//! Searches one skills folder by an agent's rules, and keeps what the agent would pass over.

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::agent::{Obstacle, Reason};
use crate::base::disk::real;
use crate::base::limits::WALKED_FOLDERS;
use crate::skill::FILE_NAME;
use crate::skill::files::is_tooling;

/// How far past the agent's own reach a misplaced skill is looked for.
const STRAY_DEPTH: usize = 3;

/// How an agent searches a skills folder. All follow links to folders.
#[derive(Clone, Copy)]
pub struct Walk {
    /// How many folders down a SKILL.md may be.
    pub depth: usize,
    pub enters_dot_folders: bool,
    /// Whether it searches on below a folder that has a SKILL.md.
    pub enters_skills: bool,
    pub follows_file_links: bool,
    /// Folders that it passes over by name, and that hold nothing of the user's.
    pub ignored: &'static [&'static str],
    /// The order of the files found.
    pub order: fn(&Path, &Path) -> Ordering,
}

/// A file that is, or is meant as, a skill's.
pub struct Hit {
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub obstacle: Option<Obstacle>,
}

struct Folder {
    path: PathBuf,
    real_path: PathBuf,
    is_in_skill: bool,
    /// Why the agent does not come here, and the depth at which that began.
    beyond: Option<(Obstacle, usize)>,
}

impl Hit {
    pub fn at(path: PathBuf, obstacle: Option<Obstacle>) -> Self {
        Self { real_path: real(&path), path, obstacle }
    }
}

pub fn by_bytes(a: &Path, b: &Path) -> Ordering {
    a.as_os_str().cmp(b.as_os_str())
}

impl Walk {
    /// Any depth, but neither dot folders nor the inside of a skill.
    pub const DEEP: Self = Self {
        depth: 64,
        enters_dot_folders: false,
        enters_skills: false,
        follows_file_links: true,
        ignored: &[],
        order: by_bytes,
    };

    /// The hits in and below `root`, and whether the search was complete.
    pub fn run(&self, root: &Path) -> (Vec<Hit>, bool) {
        let top =
            Folder { path: root.into(), real_path: real(root), is_in_skill: false, beyond: None };
        let (mut hits, mut entered, mut level) = (Vec::new(), FxHashSet::default(), vec![top]);
        for depth in 0.. {
            if level.is_empty() || entered.len() + level.len() > WALKED_FOLDERS {
                break;
            }
            let visits: Vec<_> = level.par_iter().map(|folder| self.visit(folder, depth)).collect();
            for (folder, (own, below)) in std::mem::take(&mut level).into_iter().zip(visits) {
                hits.extend(own);
                // A second link to a folder shows its skill again, but is not searched again.
                if folder.beyond.is_some() || entered.insert(folder.real_path) {
                    level.extend(below);
                }
            }
        }
        hits.sort_by(|a, b| (self.order)(&a.path, &b.path));
        (hits, level.is_empty())
    }

    fn visit(&self, folder: &Folder, depth: usize) -> (Vec<Hit>, Vec<Folder>) {
        let listing = match fs::read_dir(&folder.path) {
            Ok(listing) => listing,
            Err(_) if folder.is_in_skill || depth > 1 || !folder.path.exists() => {
                return Default::default();
            }
            Err(error) => {
                let obstacle = Some(Obstacle::Unreadable(error.to_string()));
                return (vec![Hit::at(folder.path.join(FILE_NAME), obstacle)], Vec::new());
            }
        };
        let (mut own, mut strays, mut folders) = (None, Vec::new(), Vec::new());
        for child in listing.flatten() {
            let Ok(kind) = child.file_type() else { continue };
            let (name, path) = (child.file_name(), child.path());
            let real_path =
                || if kind.is_symlink() { real(&path) } else { folder.real_path.join(&name) };
            if kind.is_dir() || (kind.is_symlink() && path.is_dir()) {
                folders.push((real_path(), path));
            } else if name == FILE_NAME {
                let obstacle = folder.beyond.clone().map(|(obstacle, _)| obstacle);
                let obstacle =
                    obstacle.or_else(|| kind.is_symlink().then(|| self.link_fault(&path))?);
                own = Some(Hit { real_path: real_path(), path, obstacle });
            } else if depth == 0 && kind.is_symlink() && !path.exists() {
                strays.push(Hit::at(path, Some(Obstacle::BrokenLink)));
            } else if name.eq_ignore_ascii_case(FILE_NAME) && !folder.is_in_skill {
                strays.push(Hit::at(path, Some(Obstacle::WrongFileName)));
            } else if depth == 0
                && let Some((target, reason)) = crate::agent::text_link::to_folder(&path)
            {
                let file = Some(target.join(FILE_NAME)).filter(|file| file.exists());
                strays.push(Hit::at(file.unwrap_or(path), Some(Obstacle::TextLink(reason))));
            } else if depth == 0 && path.extension().is_some_and(|extension| extension == "md") {
                strays.push(Hit::at(path, Some(Obstacle::LooseFile)));
            }
        }
        folders.sort_by(|a, b| by_bytes(&a.1, &b.1));
        let is_skill = own.is_some();
        let below =
            folders.into_iter().filter_map(|it| self.enter(folder, is_skill, it, depth + 1));
        (own.map_or(strays, |own| vec![own]), below.collect())
    }

    fn link_fault(&self, file: &Path) -> Option<Obstacle> {
        if !file.exists() {
            return Some(Obstacle::BrokenLink);
        }
        let reason =
            || Reason::new("its SKILL.md is itself a link", "link the folder, not the file");
        (!self.follows_file_links).then(|| Obstacle::Skipped(reason()))
    }

    /// A subfolder at `depth`, if the agent searches it or a misplaced skill may be in it.
    fn enter(
        &self,
        parent: &Folder,
        is_parent_skill: bool,
        (real_path, path): (PathBuf, PathBuf),
        depth: usize,
    ) -> Option<Folder> {
        let name = path.file_name()?.to_string_lossy();
        let skipped = |cause, remedy| Some(Obstacle::Skipped(Reason::new(cause, remedy)));
        let obstacle = if name.starts_with('.') && !self.enters_dot_folders {
            skipped("it is in a folder whose name starts with a dot", "rename that folder")
        } else if is_parent_skill && !self.enters_skills {
            skipped("a SKILL.md above it hides it", "move that file into a folder of its own")
        } else {
            (depth > self.depth).then_some(Obstacle::TooDeep(self.depth))
        };
        let beyond = parent.beyond.clone().or(obstacle.map(|obstacle| (obstacle, depth)));
        let is_in_skill = parent.is_in_skill || (is_parent_skill && depth > 1);
        let is_pointless = beyond.as_ref().is_some_and(|(_, since)| {
            is_in_skill || is_tooling(&name) || depth >= since + STRAY_DEPTH
        });
        let is_entered = !is_pointless && !self.ignored.contains(&&*name);
        is_entered.then_some(Folder { path, real_path, is_in_skill, beyond })
    }
}
