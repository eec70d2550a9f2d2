//! What every pane may read of the application beyond its own state.

use ratatui::layout::Rect;

use super::analysis::Analysis;
use super::cover::Cover;
use super::views::View;
use crate::agent::Entry;
use crate::library::{Library, SkillId};
use crate::render::Theme;

/// Where the keys go, unless a dialog is open. While editing, `List` is the editor's form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    List,
    Preview,
    Prompt,
    Filter,
    Search,
}

impl Focus {
    pub fn is_in_preview(self) -> bool {
        matches!(self, Self::Preview | Self::Search)
    }
}

#[derive(Clone, Copy)]
pub struct AppContext<'a> {
    pub theme: &'a Theme,
    pub analysis: &'a Analysis,
    pub cover: Cover,
    pub screen: Rect,
    pub view: View,
    pub focus: Focus,
    pub selected: Option<SkillId>,
    pub has_dialog: bool,
    pub is_editing: bool,
    /// Whether the preview has the whole screen.
    pub is_zoomed: bool,
    /// Whether there is a prompt, or one is about to be typed.
    pub is_prompting: bool,
    pub is_demo: bool,
}

impl<'a> AppContext<'a> {
    pub fn library(&self) -> &'a Library {
        &self.analysis.library
    }

    pub fn entry(&self) -> Option<&'a Entry> {
        self.library().get(self.selected?)
    }

    pub fn has_focus(&self, focus: Focus) -> bool {
        !self.has_dialog && self.focus == focus
    }
}
