//! Moving within and between panes, tabs and files, and back out again.

use super::commands;
use super::state::App;
use crate::tui::command::{Command, Tone};
use crate::tui::context::Focus;
use crate::tui::dialog::DialogLayout;
use crate::tui::editor;
use crate::tui::list::ListEvent;
use crate::tui::preview::{Tab, Target};
use crate::tui::views::View;
use crate::tui::widgets::Input;
use crate::tui::writes::Write;

/// The rows that a page key moves by.
pub fn page(app: &App) -> isize {
    (app.areas().preview_text.height as isize - 2).max(1)
}

/// Moves in whatever has the focus.
pub fn step(app: &mut App, by: isize) {
    match (&mut app.dialog, &mut app.editor, app.focus) {
        (Some(dialog), ..) if dialog.choices.is_empty() => scroll(app, by),
        (Some(dialog), ..) => dialog.step(by),
        (_, Some(_), Focus::Prompt) => {}
        (_, Some(editor), _) => editor.move_caret(by),
        (_, _, Focus::Search) => app.preview.next_match(by),
        (_, _, Focus::Preview) if by.abs() == 1 => app.preview.step(by),
        (_, _, Focus::Preview) => app.preview.scroll(by),
        _ => app.update_list(ListEvent::Move(by)),
    }
}

/// Scrolls the dialog's text, or else the preview.
pub fn scroll(app: &mut App, by: isize) {
    let hidden = app.dialog.as_ref().map(|it| DialogLayout::new(it, app.context()).hidden_rows());
    match (&mut app.dialog, hidden) {
        (Some(it), Some(hidden)) => it.scroll = it.scroll.saturating_add_signed(by).min(hidden),
        _ => app.preview.scroll(by),
    }
}

pub fn show_tab(app: &mut App, tab: Tab) {
    app.show_skills();
    app.preview.reset(None);
    app.preview.location.tab = tab;
}

pub fn toggle_zoom(app: &mut App) {
    match app.zoomed_from.take() {
        Some(focus) => app.focus = focus,
        None => app.zoomed_from = Some(std::mem::replace(&mut app.focus, Focus::Preview)),
    }
}

/// Puts `text` to the test in place of the prompt.
pub fn try_prompt(app: &mut App, text: &str) {
    app.prompt.set_text(text);
    if app.editor.is_none() {
        app.list.filter = Input::default();
        app.update_list(ListEvent::Show(View::Skills));
    }
}

pub fn open(app: &mut App) {
    if let Some(dialog) = &app.dialog {
        return commands::choose(app, dialog.offered()[dialog.selected]);
    }
    match app.focus {
        Focus::Filter => app.focus = Focus::List,
        Focus::List if app.list.view == View::Skills && app.preview.location.tab == Tab::Files => {
            if let Some(entry) = app.context().entry() {
                follow(app, Target::TreeFile(entry.path.clone()));
            }
        }
        Focus::List | Focus::Search | Focus::Prompt => app.focus = Focus::Preview,
        Focus::Preview => {
            if let Some(hotspot) = app.preview.marked() {
                follow(app, hotspot.target.clone());
            }
        }
    }
}

fn follow(app: &mut App, target: Target) {
    match target {
        Target::File(path, anchor) => {
            let entry = app.list.selected.map(|skill| &app.analysis.library.entries[skill]);
            app.preview.open_file(entry, path, anchor);
        }
        Target::TreeFile(path) => {
            app.preview.reset(Some(path));
            app.update_list(ListEvent::Show(View::Files));
        }
        Target::Address(address) => {
            let note = format!("Sent to the clipboard: {address}");
            commands::run(app, Command::Copy { what: "address", text: address });
            app.tell(Tone::Done, note);
        }
        Target::Problem(problem) => app.preview.open_line(problem.path.clone(), problem.line),
        Target::Uncover => app.toggle_cover(),
        Target::Prompt(prompt) => try_prompt(app, &prompt),
        Target::Draft(path, text) => {
            if let Some(skill) = app.analysis.find(&path) {
                let base = app.analysis.library.entries[skill].found.clone();
                commands::run(app, Command::Write(Write::Tune { base, text }));
            }
        }
        Target::LiveTuning => {
            if let Some(command) = super::tuning::toggle(app) {
                commands::run(app, command);
            }
        }
        Target::Skill(path) => {
            if let Some(skill) = app.analysis.find(&path) {
                app.update_list(ListEvent::Select(skill));
            }
        }
    }
}

/// Leaves the innermost thing that the user has gone into.
pub fn back(app: &mut App) {
    // In the Search view the marks in the preview are the list's, and go with it.
    let has_own_search = !app.preview.search.text().is_empty() && app.list.view != View::Search;
    let is_searching = app.focus == Focus::Search || has_own_search;
    let is_filtered = app.list.view.lists_skills() && !app.list.filter.text().is_empty();
    if app.dialog.is_some() {
        app.dialog = None;
    } else if app.focus == Focus::Prompt {
        app.focus = Focus::List;
    } else if app.editor.is_some() {
        commands::run(app, editor::confirm_discard(app.editor.as_ref(), Command::CloseEditor));
    } else if is_searching && app.focus != Focus::Filter {
        app.preview.clear_search();
        app.focus = if app.focus == Focus::Search { Focus::Preview } else { app.focus };
    } else if app.preview.can_go_back() && app.focus != Focus::Filter {
        app.preview.go_back();
    } else if app.zoomed_from.is_some() {
        toggle_zoom(app);
    } else if app.focus == Focus::Preview {
        app.focus = Focus::List;
    } else if app.list.view == View::Search {
        app.show_skills();
    } else if is_filtered || app.focus == Focus::Filter {
        (app.list.filter, app.focus) = (Input::default(), Focus::List);
        app.update_list(ListEvent::Refresh);
    } else if !app.list.marked.is_empty() {
        app.list.marked.clear();
    } else if app.list.view != View::Skills {
        app.show_skills();
    } else {
        app.prompt.set_text("");
    }
}
