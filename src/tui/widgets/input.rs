//! A text field. ratatui-textarea does the editing; the rows are ours, so that Chinese breaks as
//! it does in the preview, words can be marked, and the real cursor sits at the caret.

use std::cell::Cell;
use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui_textarea::{CursorMove, TextArea};

use crate::base::text::is_control;
use crate::render::{Break, mark, rows, width};

#[derive(Clone, Debug, Default)]
pub struct Input {
    area: TextArea<'static>,
    text: String,
    /// Where it was last drawn, and the first row shown there.
    drawn: Cell<(Rect, usize)>,
}

/// A field's text at one width.
struct WrappedText {
    /// The text with a visible stand-in for each control, character for character.
    shown: String,
    rows: Vec<Range<usize>>,
    caret_row: usize,
    caret_column: usize,
}

impl Input {
    /// A field that holds `text`, with the caret at its end.
    pub fn new(text: &str) -> Self {
        let mut area = TextArea::from(text.split('\n'));
        area.set_max_histories(1_000);
        area.move_cursor(CursorMove::Bottom);
        area.move_cursor(CursorMove::End);
        Self { area, text: text.to_owned(), drawn: Cell::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut TextArea<'static>) -> bool) {
        if change(&mut self.area) {
            self.text = self.area.lines().join("\n");
        }
        self.area.cancel_selection();
    }

    /// Types a character, or applies one of the usual readline keys.
    pub fn press(&mut self, key: KeyEvent) {
        if !matches!(key.code, KeyCode::Enter | KeyCode::Tab | KeyCode::BackTab) {
            self.edit(|area| area.input(key));
        }
    }

    pub fn paste(&mut self, text: &str) {
        self.edit(|area| area.insert_str(text.replace("\r\n", "\n").replace('\r', "\n")));
    }

    fn rows(&self, columns: u16) -> WrappedText {
        self.wrap(columns, &self.text)
    }

    fn wrap(&self, columns: u16, covered: &str) -> WrappedText {
        let stand_in = |(at, c): (usize, char)| match c {
            _ if covered.as_bytes()[at] != self.text.as_bytes()[at] => '*',
            '\t' => '→',
            c if is_control(c) => '\u{fffd}',
            c => c,
        };
        let shown: String = self.text.char_indices().map(stand_in).collect();
        let cursor = self.area.cursor();
        let above = self.area.lines()[..cursor.0].iter().map(|line| line.chars().count() + 1);
        let caret = shown.char_indices().nth(above.sum::<usize>() + cursor.1);
        let caret = caret.map_or(shown.len(), |(offset, _)| offset);
        // The last column is kept for the caret.
        let columns = usize::from(columns).saturating_sub(1).max(2);
        let rows = rows(&shown, columns, Break::Words);
        let caret_row = rows.partition_point(|row| row.start <= caret).saturating_sub(1);
        let caret_column = width(&shown[rows[caret_row].start..caret]).min(columns);
        WrappedText { shown, rows, caret_row, caret_column }
    }

    pub fn height(&self, columns: u16) -> usize {
        self.rows(columns).rows.len()
    }

    /// Moves the caret to the row above or below as drawn, and says whether there was one.
    pub fn move_rows(&mut self, by: isize) -> bool {
        let rows = self.rows(self.drawn.get().0.width);
        let row = rows.caret_row.checked_add_signed(by).filter(|&row| row < rows.rows.len());
        row.inspect(|&row| self.move_to(&rows, row, rows.caret_column)).is_some()
    }

    /// Puts the caret under a click, and says whether the click was on this field.
    pub fn click(&mut self, at: Position) -> bool {
        let (area, top) = self.drawn.get();
        if area.contains(at) {
            let rows = self.rows(area.width);
            let row = (top + usize::from(at.y - area.y)).min(rows.rows.len() - 1);
            self.move_to(&rows, row, usize::from(at.x - area.x));
        }
        area.contains(at)
    }

    /// Marks the field as not on the screen, so that it takes no click.
    pub fn hide(&self) {
        self.drawn.set((Rect { height: 0, ..self.drawn.get().0 }, 0));
    }

    fn move_to(&mut self, rows: &WrappedText, row: usize, column: usize) {
        let Range { start, end } = rows.rows[row];
        let mut ends = (start..=end).rev().filter(|&at| rows.shown.is_char_boundary(at));
        let caret = ends.find(|&at| width(&rows.shown[start..at]) <= column).unwrap_or(start);
        let before = &rows.shown[..caret];
        let line = before.matches('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        let fit = |number| u16::try_from(number).unwrap_or(u16::MAX);
        self.area.move_cursor(CursorMove::Jump(fit(line), fit(column)));
    }

    /// Draws the text with `marks` (byte ranges) in `marked`, and returns where the caret is.
    /// `covered` is the text with its secrets covered, byte for byte.
    pub fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        covered: &str,
        marks: &[Range<usize>],
        marked: Style,
    ) -> Position {
        let WrappedText { shown, rows, caret_row, caret_column } = self.wrap(area.width, covered);
        let height = usize::from(area.height).max(1);
        let top = self.drawn.get().1.min(rows.len().saturating_sub(height));
        let top = top.clamp(caret_row.saturating_sub(height - 1), caret_row);
        self.drawn.set((area, top));
        // A stand-in has other bytes than its control, which would shift the marks.
        let marks = if shown.len() == self.text.len() { marks } else { &[] };
        for (row, place) in rows[top..].iter().zip(area.rows()) {
            let shift = |at: usize| at.saturating_sub(row.start);
            let marks: Vec<_> = marks.iter().map(|it| shift(it.start)..shift(it.end)).collect();
            frame.render_widget(mark(&Line::raw(&shown[row.clone()]), &marks, marked), place);
        }
        Position::new(area.x + caret_column as u16, area.y + (caret_row - top) as u16)
    }
}
