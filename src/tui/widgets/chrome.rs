//! What surrounds a pane's content: border, titles, scrollbar and the query on the border.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding};
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState};

use super::input::Input;
use crate::render::{Theme, width};

pub fn pane(theme: &Theme, focused: bool) -> Block<'static> {
    let (style, kind) = match focused {
        true => (theme.border_focused, BorderType::Thick),
        false => (theme.border, BorderType::Rounded),
    };
    // Where colour tells the panes apart, the stroke need not.
    let kind = if theme.border_focused.fg.is_some() { BorderType::Rounded } else { kind };
    Block::bordered().border_type(kind).border_style(style).padding(Padding::horizontal(1))
}

/// A title on a border, which must not take on the border's style.
pub fn title<'a>(theme: &Theme, spans: impl IntoIterator<Item = Span<'a>>) -> Line<'a> {
    let padded = [" ".into()].into_iter().chain(spans).chain([" ".into()]);
    padded.collect::<Line>().style(Style::reset().patch(theme.text))
}

/// A word that can be clicked.
pub struct Label<T> {
    pub value: T,
    pub area: Rect,
    pub line: Line<'static>,
}

/// Places `labels` side by side in `row`, cutting what does not fit.
pub fn in_a_row<T>(
    row: Rect,
    labels: impl IntoIterator<Item = (T, Line<'static>)>,
) -> Vec<Label<T>> {
    let mut x = row.x;
    let place = |(value, line): (T, Line<'static>)| {
        let area = Rect { x, width: line.width() as u16, ..row };
        x = area.right();
        Label { value, area: area.intersection(row), line }
    };
    labels.into_iter().map(place).collect()
}

/// A thumb on the right border of `pane`, if not all of the rows fit.
pub fn scrollbar(theme: &Theme, frame: &mut Frame, pane: Rect, top: usize, hidden: usize) {
    let track = pane.inner(Margin::new(0, 1));
    if hidden > 0 && !track.is_empty() {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight).thumb_symbol("▐");
        let bar = bar.begin_symbol(None).end_symbol(None).track_symbol(None);
        let mut state = ScrollbarState::new(hidden + 1).position(top);
        frame.render_stateful_widget(bar.thumb_style(theme.muted.not_bold()), track, &mut state);
    }
}

/// A one-line field on the bottom border of `pane`, after a `/`. `covered` is its text with any
/// secret covered.
pub fn draw_query(
    theme: &Theme,
    frame: &mut Frame,
    pane: Rect,
    input: &Input,
    covered: &str,
    has_keys: bool,
) {
    let Some(border) = pane.rows().next_back().filter(|_| has_keys || !input.text().is_empty())
    else {
        return;
    };
    let room = border.inner(Margin::new(1, 0));
    let wanted = width(input.text()).min(200) as u16 + 4;
    let area = Rect {
        width: wanted.min(room.width.saturating_sub(if has_keys { 0 } else { 12 })),
        ..room
    };
    blank(theme, frame, area);
    let [sign, field] =
        Layout::horizontal([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Line::styled(" /", theme.key), sign);
    let caret = input.draw(frame, field, covered, &[], theme.matched);
    if has_keys {
        frame.set_cursor_position(caret);
    }
}

/// Clears `area` to the theme's background.
pub fn blank(theme: &Theme, frame: &mut Frame, area: Rect) {
    // A wide character that starts just outside would cover the first column.
    for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
        let cell = frame.buffer_mut().cell_mut((area.x - 1, y));
        cell.filter(|cell| width(cell.symbol()) > 1).map(|cell| cell.set_char(' '));
    }
    frame.render_widget(Clear, area);
    frame.buffer_mut().set_style(area, theme.text);
}
