//! Where to look for skills, and what the search turned up.

use std::path::PathBuf;

use super::Found;

/// Which skills to open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// Treated as if they alone were installed. With none, the installed skills are used.
    pub paths: Vec<PathBuf>,
    /// Adds the installed skills to `paths`, as rivals.
    pub with_installed: bool,
}

impl Source {
    pub fn includes_installed(&self) -> bool {
        self.paths.is_empty() || self.with_installed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    Settings,
    /// A manifest, a marketplace, or the record of installed plugins.
    Plugin,
    /// One of skilltui's own limits.
    Limit,
}

/// A fault in a file that is no skill, but decides which skills load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub kind: NoticeKind,
    pub path: PathBuf,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// A skill's position here is its `SkillId`.
    pub found: Vec<Found>,
    pub notices: Vec<Notice>,
    /// The folders that were looked in, whether or not they exist.
    pub places: Vec<PathBuf>,
}
