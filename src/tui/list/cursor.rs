//! The selected row of a list, and which rows are in view.

use std::ops::Range;

/// Rows kept in view above and below the selection.
const MARGIN: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub selected: usize,
    pub top: usize,
}

impl Cursor {
    pub fn step(&mut self, by: isize, rows: usize) {
        self.selected = self.selected.saturating_add_signed(by).min(rows.saturating_sub(1));
    }

    /// Follows the selection to its new row, keeping its place on the screen.
    pub fn follow(&mut self, row: usize) {
        self.top = row.saturating_sub(self.selected.saturating_sub(self.top));
        self.selected = row;
    }

    /// Scrolls as little as will keep the selection in view.
    pub fn reveal(&mut self, rows: usize, height: usize) {
        self.step(0, rows);
        let margin = MARGIN.min(height.saturating_sub(1) / 2);
        self.top = self.top.min(self.selected.saturating_sub(margin));
        self.top = self.top.max((self.selected + margin + 1).saturating_sub(height.max(1)));
        self.top = self.top.min(rows.saturating_sub(height));
    }

    pub fn visible(&self, rows: usize, height: usize) -> Range<usize> {
        self.top.min(rows)..rows.min(self.top + height)
    }
}
