//! What a search for skills has turned up so far.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::find::Find;
use crate::agent::{Notice, NoticeKind, Plugin};

/// A plugin that the settings enable, and of which there is nothing to load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingPlugin {
    /// `name@marketplace`.
    pub id: String,
    /// The settings file that enables it.
    pub enabled_in: PathBuf,
}

/// Finds, grouped in listing order.
#[derive(Default)]
pub struct Search {
    pub skills: Vec<Find>,
    pub commands: Vec<Find>,
    pub workflows: Vec<Find>,
    pub plugin_commands: Vec<Find>,
    pub plugin_skills: Vec<Find>,
    pub nested: Vec<Find>,
    pub synced: Vec<Find>,
    /// Those that load.
    pub plugins: Vec<Arc<Plugin>>,
    pub missing_plugins: Vec<MissingPlugin>,
    pub notices: Vec<Notice>,
    /// The folders that were looked in, whether or not they exist.
    pub places: Vec<PathBuf>,
}

impl Search {
    pub fn notice(&mut self, kind: NoticeKind, path: &Path, message: String) {
        let notice = Notice { kind, path: path.to_owned(), message };
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}
