//! What a key can do, where, and how it is spelled.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::tui::views::View;

/// Where a key applies. Several hold at once, and the most particular wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Context {
    Browsing,
    Skill,
    Tested,
    List,
    Plan,
    Preview,
    Found,
    Prompt,
    Filter,
    Editor,
    Dialog,
    /// A dialog that takes no text.
    Menu,
    Typing,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
    ScrollUp,
    ScrollDown,
    SwitchPane,
    NextTab,
    PreviousTab,
    Open,
    Back,
    /// Into the preview, and then along its links.
    Right,
    PreviousLink,
    NextHeading,
    PreviousHeading,
    Outline,
    Zoom,
    NextFound,
    PreviousFound,
    Raw,
    Uncover,
    /// Filters the list, or searches the preview.
    Find,
    SearchFiles,
    Sort,
    Prompt,
    Complete,
    SaveTest,
    ShouldTrigger,
    ShouldNotTrigger,
    LiveRun,
    Why,
    Tune,
    Edit,
    EditExternally,
    Fix,
    Override,
    OverrideForUser,
    SwitchOffUnused,
    Mark,
    MarkAll,
    ApplyPlan,
    PlanAgain,
    PlanScope,
    New,
    Undo,
    Copy,
    Agent,
    Model,
    IgnoreBudget,
    Show(View),
    Compare,
    Reload,
    Help,
    /// Closes the dialog, or else quits.
    Leave,
    Quit,
    Suspend,
    Save,
    NextField,
    PreviousField,
    AddField,
    RemoveField,
    Yaml,
    NewLine,
    DeleteToStart,
    DeleteWord,
    UndoTyping,
    RedoTyping,
}

pub struct Binding {
    pub keys: &'static [&'static str],
    pub action: Action,
    /// Its words in the footer, where `{}` is the selected skill. Empty if only the help lists it.
    pub label: &'static str,
    pub help: &'static str,
}

pub struct Section {
    pub context: Context,
    pub title: &'static str,
    pub bindings: &'static [Binding],
}

/// A key as the table spells it.
pub fn name(key: KeyEvent) -> String {
    let plain = match key.code {
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::ALT) => return format!("Alt-{c}"),
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return format!("Ctrl-{}", c.to_ascii_uppercase());
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(c) => return c.to_string(),
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::BackTab => "Shift-Tab",
        code => return format!("{code:?}").replace(['(', ')'], ""),
    };
    plain.to_owned()
}
