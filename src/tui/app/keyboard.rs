//! From a key to an action, by way of the key table, or else into the field that has the caret.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui_textarea::TextArea;

use super::state::App;
use super::{actions, commands, navigation};
use crate::tui::context::Focus;
use crate::tui::help::help;
use crate::tui::keys::{self, Action, Context};
use crate::tui::list::ListEvent;
use crate::tui::views::View;
use crate::tui::widgets::Input;
use crate::tui::worker::Lane;

/// The contexts that hold now, the most particular first.
pub fn contexts(app: &App) -> Vec<Context> {
    use Context::*;
    let mut contexts = match app.focus {
        _ if app.dialog.iter().any(|it| it.input.is_none()) => vec![Dialog, Menu],
        _ if app.dialog.is_some() => vec![Dialog, Typing],
        Focus::Prompt => vec![Prompt, Typing],
        _ if app.editor.is_some() => vec![Editor, Typing],
        Focus::Filter | Focus::Search => vec![Filter, Typing],
        Focus::List if app.list.view == View::Fit => vec![Plan, List, Browsing],
        Focus::Preview if app.list.view == View::Fit => vec![Plan, Found, Preview, Browsing],
        Focus::List => vec![List, Tested, Skill, Browsing],
        Focus::Preview => vec![Found, Preview, Skill, Tested, Browsing],
    };
    contexts.push(Always);
    contexts
}

/// Whether `event` was typed ahead of a response that decides what it means, as when `i` follows
/// a prompt so fast that the best skill is not yet selected. Typing and moving never wait for a ranking.
pub fn is_typed_ahead(app: &App, event: &Event) -> bool {
    use Action::*;
    let Some(key) = event.as_key_event() else { return false };
    let (name, contexts) = (keys::name(key), contexts(app));
    let action = keys::bindings(&contexts).find(|it| it.keys.contains(&&*name)).map(|it| it.action);
    match action {
        // A new skill opens in the editor once it has been found.
        _ if app.pending_skill.is_some() => true,
        _ if app.jobs.is_pending(Lane::Open) || app.jobs.is_pending(Lane::Write) => true,
        Some(Open) if app.focus == Focus::Preview => app.jobs.is_pending(Lane::Render),
        Some(Complete) if !app.prompt.is_completable(app.analysis.library.profile().sigil) => false,
        Some(
            Complete | Edit | EditExternally | Fix | Override | OverrideForUser | Mark | Copy
            | SaveTest | ShouldTrigger | ShouldNotTrigger,
        ) => app.jobs.is_pending(Lane::Predict) && !app.prompt.text().is_empty(),
        _ => false,
    }
}

pub fn press(app: &mut App, key: KeyEvent) {
    let (name, contexts) = (keys::name(key), contexts(app));
    let mut bound = keys::bindings(&contexts).filter(|it| it.keys.contains(&&*name)).peekable();
    let is_bound = bound.peek().is_some();
    let action = bound.map(|it| it.action).find(|&action| actions::is_available(app, action));
    match (action, key.code) {
        (Some(Action::Help), _) if contexts.contains(&Context::Menu) => app.dialog = None,
        (Some(Action::Help), _) => app.dialog = Some(help(&contexts)),
        (Some(Action::DeleteToStart), _) => edit(app, TextArea::delete_line_by_head),
        (Some(Action::DeleteWord), _) => edit(app, TextArea::delete_word),
        (Some(Action::UndoTyping), _) => edit(app, TextArea::undo),
        (Some(Action::RedoTyping), _) => edit(app, TextArea::redo),
        (Some(action), _) => actions::perform(app, action),
        (None, _) if is_bound => {}
        (None, KeyCode::Char(c)) if app.dialog.iter().any(|it| it.input.is_none()) => {
            press_in_dialog(app, c)
        }
        // A terminal sends Esc and a quick next key as Alt with that key.
        (None, KeyCode::Char(c)) if key.modifiers == KeyModifiers::ALT && !takes_alt(app, c) => {
            press(app, KeyCode::Esc.into());
            press(app, key.code.into());
        }
        (None, _) => type_with(app, |input| input.press(key)),
    }
}

/// Outside any field, what is pasted is a prompt to test.
pub fn paste(app: &mut App, text: &str) {
    if focused_input(app).is_none() && app.dialog.is_none() && app.editor.is_none() {
        navigation::try_prompt(app, "");
        app.focus = Focus::Prompt;
    }
    let is_one_line = app.dialog.is_some() || matches!(app.focus, Focus::Filter | Focus::Search);
    let text = if is_one_line { &text.trim().replace(['\r', '\n'], " ") } else { text };
    type_with(app, |input| input.paste(text));
}

/// Whether Alt with `c` is one of readline's keys for words, in a field that has the caret.
fn takes_alt(app: &mut App, c: char) -> bool {
    "bfd".contains(c) && focused_input(app).is_some()
}

fn press_in_dialog(app: &mut App, c: char) {
    let mut choices = app.dialog.iter().flat_map(|dialog| &dialog.choices);
    if let Some(position) = choices.position(|choice| choice.key == Some(c)) {
        commands::choose(app, position);
    }
}

fn focused_input(app: &mut App) -> Option<&mut Input> {
    match (&mut app.dialog, &mut app.editor, app.focus) {
        (Some(dialog), ..) => dialog.input.as_mut().map(|(_, input)| input),
        (_, _, Focus::Prompt) => Some(&mut app.prompt.input),
        (_, Some(editor), _) => editor.input(),
        (_, _, Focus::Filter) => Some(app.list.input_mut()),
        (_, _, Focus::Search) => Some(&mut app.preview.search),
        (_, _, Focus::List | Focus::Preview) => None,
    }
}

fn edit(app: &mut App, change: impl FnOnce(&mut TextArea<'static>) -> bool) {
    type_with(app, |input| input.edit(change));
}

/// Changes the focused field, and tells its pane if the text is now different.
fn type_with(app: &mut App, change: impl FnOnce(&mut Input)) {
    let Some(input) = focused_input(app) else { return };
    let before = input.text().to_owned();
    change(input);
    if input.text() == before {
        return;
    }
    match (&mut app.dialog, &mut app.editor, app.focus) {
        (Some(dialog), ..) => dialog.selected = 0,
        (_, _, Focus::Prompt) => {}
        (_, Some(editor), _) => editor.version += 1,
        (_, _, Focus::Filter) if app.list.view == View::Search => {}
        (_, _, Focus::Filter) => app.update_list(ListEvent::Restart),
        _ => app.preview.search_again(),
    }
}
