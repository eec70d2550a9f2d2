//! A revision's files in a temporary folder, where an agent's rules can be run on them.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::git::{ObjectKind, Repository, TreeEntry, path_of};
use super::line_ends;
use crate::base::disk;
use crate::base::limits::BUNDLED_FILE_BYTES;
use crate::skill::FILE_NAME;

/// In a repository too large to export whole, these folders are kept beside the skills' own.
const KEPT_FOLDERS: [&str; 6] = ["skills", "commands", "agents", "workflows", "plugins", "evals"];
/// In files.
const LARGE_REPOSITORY: usize = 5_000;
const RANDOM_BYTES: usize = 6;

pub struct Export {
    /// Stands for the repository's root, and has its name.
    pub root: PathBuf,
    pub checkout: PathBuf,
    _folder: TempDir,
}

impl Export {
    pub fn of(repository: &Repository, commit: &str) -> Result<Self> {
        let checkout = repository.root.clone();
        // Some agents list a skill's path, so one of the same length takes as much of the budget.
        let temporary = dunce::canonicalize(std::env::temp_dir())?;
        let length = |path: &Path| path.as_os_str().len();
        let parent = checkout.parent().map_or(0, length);
        let padding = parent.saturating_sub(length(&temporary) + 1 + RANDOM_BYTES).min(200);
        let prefix = format!("{:-<padding$.padding$}", "skilltui");
        let mut builder = tempfile::Builder::new();
        let builder = builder.prefix(&prefix).rand_bytes(RANDOM_BYTES);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir_in(temporary).context("can't make a temporary folder")?;
        let root = folder.path().join(checkout.file_name().unwrap_or("root".as_ref()));
        fs::create_dir_all(root.join(".git"))?;
        let export = Self { root, checkout, _folder: folder };
        let mut links = Vec::new();
        export.write(repository, commit, Path::new(""), &mut links)?;
        // Links come last, so that nothing is written through one.
        for (path, target) in links {
            export.link(&path, &target);
        }
        Ok(export)
    }

    /// Where a path of the checkout is in the export. One outside it stays as it is.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        moved(path, &self.checkout, &self.root)
    }

    /// The reverse.
    pub fn original_of(&self, path: &Path) -> PathBuf {
        moved(path, &self.root, &self.checkout)
    }

    /// `text` with the checkout's paths for the export's.
    pub fn as_in_checkout(&self, text: &str) -> String {
        let text = text.replace(&*self.root.to_string_lossy(), &self.checkout.to_string_lossy());
        match cfg!(windows) {
            true => text.replace(&disk::slashed(&self.root), &disk::slashed(&self.checkout)),
            false => text,
        }
    }

    /// Gives the revision a file of the checkout's that is to count on both sides.
    pub fn share(&self, file: &Path) -> io::Result<()> {
        let place = self.place_of(file);
        let folder = place.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        if place != file && file.is_file() && folder.is_some_and(|it| it.starts_with(&self.root)) {
            if place.symlink_metadata().is_ok() {
                fs::remove_file(&place)?;
            }
            fs::copy(file, place)?;
        }
        Ok(())
    }

    fn write(
        &self,
        repository: &Repository,
        commit: &str,
        prefix: &Path,
        links: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<()> {
        let tree = repository.tree(commit)?;
        let (submodules, blobs): (Vec<_>, Vec<_>) =
            wanted(&tree).into_iter().partition(|it| it.kind == ObjectKind::Submodule);
        let mut with_crlf = Vec::new();
        repository.read_blobs(&blobs, |entry, size, blob| {
            let path = prefix.join(&entry.path);
            let place = self.root.join(&path);
            fs::create_dir_all(place.parent().unwrap_or(&place))?;
            // Such a file is never read, so only its size matters.
            if size > BUNDLED_FILE_BYTES {
                return Ok(File::create(place)?.set_len(size)?);
            }
            let (own, mut bytes) = (self.checkout.join(&path), Vec::new());
            blob.read_to_end(&mut bytes)?;
            // Without `core.symlinks`, git checks a link out as a file that holds its target.
            let is_text =
                || !own.is_symlink() && disk::read(&own, size).is_ok_and(|it| it == bytes);
            if entry.kind == ObjectKind::Link && !is_text() {
                links.push((path, path_of(&bytes)));
                return Ok(());
            }
            with_crlf.extend(line_ends::differ(&bytes, &own).then(|| entry.path.clone()));
            Ok(fs::write(place, bytes)?)
        })?;
        let with_crlf: Vec<_> = with_crlf.iter().map(PathBuf::as_path).collect();
        line_ends::convert(repository, &with_crlf, &self.root.join(prefix))?;
        for TreeEntry { id, path, .. } in submodules {
            let inner = Repository { root: repository.root.join(path) };
            if inner.root.join(".git").exists() {
                self.write(&inner, id, &prefix.join(path), links)
                    .with_context(|| format!("can't read the submodule {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// A link that leaves the repository leads where it does from the checkout. One that can't be
    /// made is left out, as git leaves it out of a checkout.
    fn link(&self, path: &Path, target: &Path) {
        let folder = path.parent().unwrap_or(path);
        let climbs = target.components().take_while(|part| *part == Component::ParentDir).count();
        let target = match climbs > folder.components().count() {
            true => self.checkout.join(folder).join(target),
            false => self.place_of(target),
        };
        #[cfg(unix)]
        let _ = std::os::unix::fs::symlink(target, self.root.join(path));
        #[cfg(windows)]
        let _ = match self.root.join(folder).join(&target).is_dir() {
            true => std::os::windows::fs::symlink_dir(target, self.root.join(path)),
            false => std::os::windows::fs::symlink_file(target, self.root.join(path)),
        };
    }
}

fn moved(path: &Path, from: &Path, to: &Path) -> PathBuf {
    path.strip_prefix(from).map_or(path.to_owned(), |rest| to.join(rest).components().collect())
}

/// Every entry with a safe path; in a large repository, only those that may bear on a skill.
fn wanted(tree: &[TreeEntry]) -> Vec<&TreeEntry> {
    let is_skill =
        |path: &&Path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(FILE_NAME));
    let skills = tree.iter().map(|entry| &*entry.path).filter(is_skill);
    let skills: FxHashSet<_> = skills.filter_map(Path::parent).collect();
    let is_kept = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy();
        name.starts_with('.') || KEPT_FOLDERS.contains(&&*name) || name.contains("trigger")
    };
    let bears_on_skill = |entry: &TreeEntry| {
        entry.kind != ObjectKind::File
            || entry.path.components().count() == 1
            || entry.path.iter().any(is_kept)
            || entry.path.ancestors().any(|up| skills.contains(up))
    };
    // Git on Windows can't check such a name out either.
    let is_refused = |name: &std::ffi::OsStr| {
        cfg!(windows)
            && name.to_string_lossy().contains(|c: char| c < ' ' || "<>:\"|?*".contains(c))
    };
    let is_safe = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git") && !is_refused(name));
    let safe = tree.iter().filter(|entry| entry.path.components().all(is_safe));
    safe.filter(|entry| tree.len() <= LARGE_REPOSITORY || bears_on_skill(entry)).collect()
}
