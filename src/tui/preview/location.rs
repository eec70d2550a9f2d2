//! What is shown of the selected skill: a tab, or a file.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Skill,
    Files,
    Cost,
    Sent,
    Why,
    Tune,
    Problems,
}

pub const TABS: [(Tab, &str); 7] = [
    (Tab::Skill, "Skill"),
    (Tab::Files, "Files"),
    (Tab::Cost, "Cost"),
    (Tab::Sent, "As sent"),
    (Tab::Why, "Why"),
    (Tab::Tune, "Tune"),
    (Tab::Problems, "Problems"),
];

impl Tab {
    pub fn step(self, by: isize) -> Self {
        let at = TABS.iter().position(|(tab, _)| *tab == self).unwrap_or(0);
        TABS[(at as isize + by).rem_euclid(TABS.len() as isize) as usize].0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub tab: Tab,
    /// A file in place of the tab.
    pub file: Option<PathBuf>,
    pub is_raw: bool,
    /// The line of the file that a problem or a search points at.
    pub marked_line: Option<usize>,
}

impl Location {
    pub(super) fn in_file(&self, path: PathBuf) -> Self {
        Self { file: Some(path), marked_line: None, ..self.clone() }
    }
}
