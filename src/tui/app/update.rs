//! The one function that changes the state.

use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use ratatui::layout::Rect;

use super::message::{Effect, Message};
use super::state::App;
use super::{jobs, keyboard, mouse, responses};
use crate::tui::command::Tone;
use crate::tui::cover::Cover;
use crate::tui::preview::fingerprint;

pub fn update(app: &mut App, message: Message) -> Vec<Effect> {
    let place = uncovered_place(app);
    match message {
        Message::Terminal(Event::Key(key)) if key.kind != KeyEventKind::Release => {
            app.note = None;
            keyboard::press(app, key);
        }
        Message::Terminal(Event::Mouse(event)) if event.kind != MouseEventKind::Moved => {
            mouse::handle(app, event);
        }
        Message::Terminal(Event::Paste(text)) => keyboard::paste(app, &text),
        Message::Terminal(Event::Resize(width, height)) => {
            app.screen = Rect::new(0, 0, width, height)
        }
        Message::Response { lane, generation, response } if app.jobs.accept(lane, generation) => {
            responses::receive(app, *response);
        }
        Message::Terminal(_) | Message::Response { .. } => return Vec::new(),
        Message::DiskChanged => app.reload(),
        Message::BundlesChanged(paths) => {
            for skill in paths.iter().filter_map(|path| app.analysis.find(path)).collect::<Vec<_>>()
            {
                app.analysis.invalidate_bundle(skill);
                app.unlinted.insert(skill);
                app.preview_version += u64::from(app.list.selected == Some(skill));
            }
        }
        Message::AutosaveFailed(cause) => {
            app.tell(Tone::Failed, format!("The draft can't be backed up: {cause}"))
        }
        Message::WatchFailed(cause) => {
            app.tell(Tone::Failed, format!("Some changes on disk won't show until R: {cause}"));
        }
        Message::EditorClosed(outcome) => {
            outcome.unwrap_or_else(|error| app.fail(&error));
            app.reload();
        }
    }
    if app.cover == Cover::Off && place.is_some() && place != uncovered_place(app) {
        app.toggle_cover();
    }
    app.zoomed_from = app.zoomed_from.filter(|_| app.focus.is_in_preview());
    app.is_changed = true;
    let areas = app.areas();
    app.list.fit(areas.list_rows.height.into());
    app.preview.fit(areas.preview_text.height.into());
    jobs::sync(app, areas.preview_text.width.into());
    jobs::store_draft(app);
    std::mem::take(&mut app.effects)
}

/// What the user has uncovered, so that it is covered again on leaving.
fn uncovered_place(app: &App) -> Option<u64> {
    let skill = app.context().entry().map(|entry| &entry.path);
    (app.cover == Cover::Off)
        .then(|| fingerprint((app.list.view, skill, &app.preview.location.file)))
}
