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
