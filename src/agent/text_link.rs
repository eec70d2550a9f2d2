//! Links that Git wrote as text. Without `core.symlinks`, as is usual on Windows, a checkout has a
//! one-line file with the target's path in the place of each link.

use std::path::{Path, PathBuf};

use crate::agent::Reason;
use crate::base::disk;

const LONGEST_TARGET: usize = 512;

/// The target, if `text` is nothing but a link's.
pub fn target(text: &str) -> Option<&str> {
    let line = Some(text).filter(|it| it.len() <= LONGEST_TARGET)?.trim_end_matches(['\r', '\n']);
    let is_relative = line.starts_with("../") || line.starts_with("./");
    let is_file = !line.contains(' ') && line.ends_with(".md") && !line.contains(['@', ':', '#']);
    ((is_relative || is_file) && !line.contains(char::is_control)).then_some(line)
}

/// Where the file at `path` leads, if it stands for a link to a folder, and that in words.
pub fn to_folder(path: &Path) -> Option<(PathBuf, Reason)> {
    let text = String::from_utf8(disk::read(path, LONGEST_TARGET as u64).ok()?).ok()?;
    let line = text.trim_end_matches(['\r', '\n']);
    let folder = path.parent()?.join(line);
    let is_link = !line.is_empty() && (folder.is_dir() || line.starts_with("../"));
    (is_link && !line.contains(char::is_control)).then(|| (disk::real(&folder), reason(path, line)))
}

pub fn reason(link: &Path, target: &str) -> Reason {
    let name = link.file_name().unwrap_or_default().to_string_lossy();
    Reason::new(
        format!(
            "`{name}` is a symbolic link that Git wrote as text: it holds only the path {target}"
        ),
        "run `git config core.symlinks true` (Windows needs Developer Mode) and check the link out \
         again, or put a copy of its target in its place",
    )
}
