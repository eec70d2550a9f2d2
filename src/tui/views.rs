//! The views that the number keys switch between, and what tells them apart on the screen.
//!
//! A new view needs a variant and a [`ViewSpec`] here, a key in `keys/table.rs`, its rows in
//! `list/rows.rs`, a file in `pages/` and, if its data takes time, a request in `worker/`.

use std::sync::LazyLock;

use crate::agent::AGENTS;

static INITIALS: LazyLock<String> = LazyLock::new(|| {
    AGENTS.iter().map(|agent| agent.profile().initials).collect::<Vec<_>>().join(" ")
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum View {
    #[default]
    Skills,
    /// The files of the selected skill.
    Files,
    /// The lines of every skill's files that hold a text.
    Search,
    Budget,
    /// The plan that makes the listing fit.
    Fit,
    Overlap,
    History,
    Agents,
    /// What changed since a git revision.
    Changes,
}

pub struct ViewSpec {
    /// In the top bar.
    pub name: &'static str,
    pub list_title: &'static str,
    /// The headings of the list's last columns, where those are always the same.
    pub headings: &'static str,
    /// Empty where the preview has tabs or names a file.
    pub preview_title: &'static str,
}

impl View {
    /// In the order of their number keys.
    pub const NUMBERED: &[Self] =
        &[Self::Skills, Self::Budget, Self::Overlap, Self::History, Self::Agents, Self::Changes];

    pub fn spec(self) -> ViewSpec {
        let (name, list_title, headings, preview_title) = match self {
            Self::Skills => ("Skills", "Skills", "", ""),
            Self::Files => ("Files", "", "tokens", ""),
            Self::Search => ("Search", "Search", "", ""),
            Self::Budget => ("Budget", "By priority", "use   size", "The listing's budget"),
            Self::Fit => ("Budget", "Steps", "frees", "Make it fit"),
            Self::Overlap => ("Overlap", "Groups", "overlap", "Who competes"),
            Self::History => ("History", "By use", "Claude  you", "Real uses"),
            Self::Agents => ("Agents", "Skills", &**INITIALS, "Who sees it"),
            Self::Changes => ("Changes", "Changed skills", "", "Since a git revision"),
        };
        ViewSpec { name, list_title, headings, preview_title }
    }

    /// The numbered view that it belongs to.
    pub fn parent(self) -> Self {
        match self {
            Self::Files | Self::Search => Self::Skills,
            Self::Fit => Self::Budget,
            view => view,
        }
    }

    /// Whether its rows are skills, which can be filtered and selected.
    pub fn lists_skills(self) -> bool {
        !matches!(self, Self::Files | Self::Search | Self::Fit | Self::Overlap | Self::Changes)
    }

    /// Whether it shows one skill's tabs or files, above the prompt.
    pub fn is_browser(self) -> bool {
        matches!(self, Self::Skills | Self::Files)
    }
}
