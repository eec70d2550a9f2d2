//! Has each pane draw itself.

use ratatui::Frame;

use super::actions::{is_advertised, is_available};
use super::keyboard::contexts;
use super::state::App;
use crate::tui::worker::Lane;
use crate::tui::{bars, dialog, editor, keys, list, preview, prompt};

pub fn draw(app: &App, frame: &mut Frame) {
    // The terminal can change size just before this draw; a frame follows the event that says so.
    if frame.area() != app.screen {
        return;
    }
    let (cx, areas) = (app.context(), app.areas());
    frame.buffer_mut().set_style(app.screen, app.theme.text);
    bars::draw_top(cx, frame, areas.top);
    bars::draw_banner(cx, frame, areas.banner);
    match &app.editor {
        Some(editor) => editor::draw(editor, cx, frame, areas.list),
        None => {
            let is_searching = app.jobs.is_pending(Lane::Search);
            list::draw(&app.list, &app.prompt, is_searching, cx, frame, &areas)
        }
    }
    preview::draw(&app.preview, cx, frame, &areas);
    prompt::draw(&app.prompt, cx, frame, areas.prompt);
    if let Some(dialog) = &app.dialog {
        dialog::draw(dialog, cx, frame);
    }
    match &app.note {
        Some((tone, text)) => bars::draw_note(cx, frame, areas.footer, *tone, text),
        None => {
            let contexts = contexts(app);
            let available = keys::bindings(&contexts)
                .filter(|it| is_available(app, it.action) && is_advertised(app, it.action));
            bars::draw_footer(cx, &contexts, available, frame, areas.footer);
        }
    }
}
