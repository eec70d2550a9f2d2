//! The wheel scrolls the pane under it, and a click selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Focus};
use super::keys::Action;
use crate::render::width;

const WHEEL_ROWS: isize = 3;

impl App {
    pub fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            MouseEventKind::Down(MouseButton::Left) => {
                self.note = None;
                self.click(at);
            }
            _ => {}
        }
    }

    fn wheel(&mut self, at: Position, by: isize) {
        let is_on_list = self.dialog.is_none() && self.areas().shown_list().contains(at);
        match &mut self.editor {
            Some(editor) if is_on_list => editor.move_caret(by),
            None if is_on_list => self.move_selection(by),
            _ => self.scroll(by * WHEEL_ROWS),
        }
    }

    fn click(&mut self, at: Position) {
        let areas = self.areas();
        if let Some(layout) = self.dialog_layout() {
            match layout.choices.iter().find(|(area, _)| area.contains(at)) {
                Some(&(_, position)) => self.choose(position),
                None if !layout.frame.contains(at) => self.dialog = None,
                None => {}
            }
        } else if areas.prompt.contains(at) {
            self.act(Action::Prompt);
            self.prompt.click(at);
        } else if let Some(editor) = &mut self.editor {
            if editor.click(at) {
                self.focus = Focus::List;
            }
        } else if let Some(label) = self.view_labels().iter().find(|it| it.area.contains(at)) {
            self.show_view(label.value);
        } else if areas.shown_list().contains(at) {
            self.focus = Focus::List;
            let row = self.list.cursor.top + usize::from(at.y.saturating_sub(areas.rows().y));
            if areas.rows().contains(at) && row < self.list.rows.len() {
                self.move_selection(row as isize - self.list.cursor.selected as isize);
            }
        } else if let Some(label) = self.tab_labels().iter().find(|it| it.area.contains(at)) {
            self.show_tab(label.value);
        } else if areas.shown_reader().contains(at) {
            self.focus = Focus::Reader;
            if let Some(position) = self.spot_at(at) {
                self.reader.mark(position);
                self.open();
            }
        }
    }

    fn spot_at(&self, at: Position) -> Option<usize> {
        let area = Some(self.areas().text()).filter(|area| area.contains(at))?;
        let (row, column) =
            (self.reader.top + usize::from(at.y - area.y), usize::from(at.x - area.x));
        let text = self.reader.sheet.lines().nth(row)?.to_string();
        let (offset, _) =
            text.char_indices().rfind(|&(offset, _)| width(&text[..offset]) <= column)?;
        let mut spots = self.reader.sheet.spots.iter();
        spots
            .position(|spot| spot.places.iter().any(|it| it.0 == row && it.1.contains(&offset)))
            .filter(|_| column < width(&text))
    }
}
