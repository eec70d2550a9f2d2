//! Draws the state. A file a pane; this one says where the panes go.

mod bars;
mod dialog;
mod form;
mod list;
mod preview;
mod prompt;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState};

use super::app::{App, Focus, View};
pub use list::LEGEND;

/// Below this many columns, one pane shows at a time.
const TWO_PANES: u16 = 80;

pub struct Areas {
    top: Rect,
    /// The list, or the editor's form.
    list: Rect,
    reader: Rect,
    pub prompt: Rect,
    footer: Rect,
    /// Whether both panes show. If not they have the same place, and the one with the keys shows.
    pub is_split: bool,
    is_reading: bool,
}

impl Areas {
    pub fn rows(&self) -> Rect {
        self.list.inner(Margin::new(1, 1))
    }

    pub fn text(&self) -> Rect {
        self.reader.inner(Margin::new(2, 1))
    }

    pub fn shown_list(&self) -> Rect {
        if self.is_split || !self.is_reading { self.list } else { Rect::ZERO }
    }

    pub fn shown_reader(&self) -> Rect {
        if self.is_split || self.is_reading { self.reader } else { Rect::ZERO }
    }
}

/// A word that can be clicked.
pub struct Label<T> {
    pub value: T,
    pub area: Rect,
    line: Line<'static>,
}

/// Places `labels` side by side in `row`, cutting what does not fit.
fn in_a_row<T>(row: Rect, labels: impl IntoIterator<Item = (T, Line<'static>)>) -> Vec<Label<T>> {
    let mut x = row.x;
    let place = |(value, line): (T, Line<'static>)| {
        let area = Rect { x, width: line.width() as u16, ..row };
        x = area.right();
        Label { value, area: area.intersection(row), line }
    };
    labels.into_iter().map(place).collect()
}

impl App {
    pub fn areas(&self) -> Areas {
        use Constraint::{Fill, Length, Percentage};
        let has_prompt = matches!(self.view, View::Skills | View::Files) || self.editor.is_some();
        let prompt = if has_prompt { prompt::height(self) } else { 0 };
        let rows = [Length(1), Fill(1), Length(prompt), Length(1)];
        let [top, main, prompt, footer] = Layout::vertical(rows).areas(self.screen);
        let is_wide = main.width >= TWO_PANES;
        let beside = |left| Layout::horizontal([left, Fill(1)]).areas(main);
        let [list, reader] = match (is_wide, self.editor.is_some()) {
            (true, false) => beside(Length((main.width / 5 * 2).clamp(36, 64))),
            (true, true) => beside(Percentage(50)),
            (false, true) => Layout::vertical([Percentage(55), Fill(1)]).areas(main),
            (false, false) => [main; 2],
        };
        let is_split = is_wide || self.editor.is_some();
        let is_reading = matches!(self.focus, Focus::Reader | Focus::Search);
        Areas { top, list, reader, prompt, footer, is_split, is_reading }
    }

    /// Whether the keys go to one of `foci`.
    fn has_keys(&self, foci: &[Focus]) -> bool {
        self.dialog.is_none() && foci.contains(&self.focus)
    }
}

pub fn draw(app: &App, frame: &mut Frame) {
    // The terminal can change size before the event that says so; a frame follows that event.
    if frame.area() != app.screen {
        return;
    }
    frame.buffer_mut().set_style(app.screen, app.theme.text);
    let areas = app.areas();
    bars::draw_top(app, frame, areas.top);
    match &app.editor {
        Some(editor) => form::draw(app, editor, frame, areas.list),
        None => list::draw(app, frame, areas.shown_list()),
    }
    preview::draw(app, frame, areas.shown_reader());
    prompt::draw(app, frame, areas.prompt);
    dialog::draw(app, frame);
    bars::draw_footer(app, frame, areas.footer);
}

/// A thumb on the right border of `pane`, if not all of the rows fit.
fn scrollbar(app: &App, frame: &mut Frame, pane: Rect, top: usize, hidden: usize) {
    let track = pane.inner(Margin::new(0, 1));
    if hidden > 0 && !track.is_empty() {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight).thumb_symbol("▐");
        let bar = bar.begin_symbol(None).end_symbol(None).track_symbol(None);
        let mut state = ScrollbarState::new(hidden + 1).position(top);
        frame.render_stateful_widget(
            bar.thumb_style(app.theme.muted.not_bold()),
            track,
            &mut state,
        );
    }
}

/// A one-line field on the bottom border of `pane`, after a `/`.
fn draw_query(app: &App, frame: &mut Frame, pane: Rect, input: &super::input::Input, focus: Focus) {
    let has_keys = app.has_keys(&[focus]);
    let Some(border) = pane.rows().next_back().filter(|_| has_keys || !input.text().is_empty())
    else {
        return;
    };
    let room = border.inner(Margin::new(1, 0));
    let wanted = crate::render::width(input.text()).min(200) as u16 + 4;
    let area = Rect { width: wanted.min(room.width.saturating_sub(12)), ..room };
    blank(app, frame, area);
    let [sign, field] =
        Layout::horizontal([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Line::styled(" /", app.theme.key), sign);
    let caret = input.draw(frame, field, &[], app.theme.matched);
    if has_keys {
        frame.set_cursor_position(caret);
    }
}

fn blank(app: &App, frame: &mut Frame, area: Rect) {
    // A wide character that starts just outside would cover the first column.
    for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
        let cell = frame.buffer_mut().cell_mut((area.x - 1, y));
        cell.filter(|cell| crate::render::width(cell.symbol()) > 1).map(|cell| cell.set_char(' '));
    }
    frame.render_widget(ratatui::widgets::Clear, area);
    frame.buffer_mut().set_style(area, app.theme.text);
}
