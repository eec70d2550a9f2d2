//! The one function that changes the state.

use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use ratatui::layout::Rect;

use super::message::{Effect, Message};
use super::state::App;
use super::{jobs, keyboard, mouse, responses};
use crate::tui::command::Tone;

pub fn update(app: &mut App, message: Message) -> Vec<Effect> {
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
        Message::WatchFailed(cause) => {
            app.tell(Tone::Failed, format!("Some changes on disk won't show until R: {cause}"));
        }
        Message::EditorClosed(outcome) => {
            outcome.unwrap_or_else(|error| app.fail(&error));
            app.reload();
        }
    }
    app.is_changed = true;
    let areas = app.areas();
    app.list.fit(areas.list_rows.height.into());
    app.preview.fit(areas.preview_text.height.into());
    jobs::sync(app, areas.preview_text.width.into());
    std::mem::take(&mut app.effects)
}
