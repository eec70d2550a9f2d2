//! The wheel scrolls the pane under it, and a click selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::state::App;
use super::{actions, commands, navigation};
use crate::tui::context::Focus;
use crate::tui::dialog::DialogLayout;
use crate::tui::list::ListEvent;
use crate::tui::widgets::Label;
use crate::tui::{bars, preview};

const WHEEL_ROWS: isize = 3;

pub fn handle(app: &mut App, mouse: MouseEvent) {
    let at = Position::new(mouse.column, mouse.row);
    match mouse.kind {
        MouseEventKind::ScrollUp => wheel(app, at, -1),
        MouseEventKind::ScrollDown => wheel(app, at, 1),
        MouseEventKind::Down(MouseButton::Left) => {
            app.note = None;
            click(app, at);
        }
        _ => {}
    }
}

fn wheel(app: &mut App, at: Position, by: isize) {
    let is_on_list = app.dialog.is_none() && app.areas().list.contains(at);
    match &mut app.editor {
        Some(editor) if is_on_list => editor.move_caret(by),
        None if is_on_list => app.update_list(ListEvent::Move(by)),
        _ => navigation::scroll(app, by * WHEEL_ROWS),
    }
}

fn label_at<T>(labels: Vec<Label<T>>, at: Position) -> Option<T> {
    labels.into_iter().find(|label| label.area.contains(at)).map(|label| label.value)
}

fn click(app: &mut App, at: Position) {
    let areas = app.areas();
    if let Some(layout) = app.dialog.as_ref().map(|it| DialogLayout::new(it, app.context())) {
        match layout.choices.iter().find(|(area, _)| area.contains(at)) {
            Some(&(_, position)) => commands::choose(app, position),
            None if !layout.frame.contains(at) => app.dialog = None,
            None => {}
        }
    } else if areas.prompt.contains(at) {
        actions::focus_prompt(app);
        app.prompt.input.click(at);
    } else if let Some(editor) = &mut app.editor {
        if editor.click(at) {
            app.focus = Focus::List;
        }
    } else if let Some(view) = label_at(bars::view_labels(app.context(), areas.top), at) {
        app.update_list(ListEvent::Show(view));
    } else if areas.list.contains(at) {
        app.focus = Focus::List;
        if areas.list_rows.contains(at) {
            app.update_list(ListEvent::Click((at.y - areas.list_rows.y).into()));
        }
    } else if let Some(tab) =
        label_at(preview::tab_labels(&app.preview, app.context(), areas.preview), at)
    {
        navigation::show_tab(app, tab);
    } else if areas.preview.contains(at) {
        app.focus = Focus::Preview;
        if app.preview.click(areas.preview_text, at) {
            navigation::open(app);
        }
    }
}
