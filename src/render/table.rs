//! Fits a table to the pane: as a grid with wrapped cells or, when too narrow, as one record a row.

use pulldown_cmark::Alignment;
use ratatui::text::Span;

use super::Theme;
use super::inline::{Piece, Row, row_width, wrap_pieces};
use super::wrap::{is_cjk, width};

/// A column is squeezed no narrower than this.
const NARROWEST: usize = 8;
/// Nor so far that it splits a word of up to this many columns.
const WHOLE_WORD: usize = 14;

#[derive(Default)]
pub(super) struct Table {
    pub alignments: Vec<Alignment>,
    /// The cells of each row, the heading first.
    pub rows: Vec<Vec<Row>>,
}

impl Table {
    pub fn layout(&self, columns: usize, theme: &Theme) -> Vec<Row> {
        match self.widths(columns) {
            Some(widths) => self.grid(&widths, theme),
            None => self.records(columns, theme),
        }
    }

    /// Narrow columns keep their width, and the wide ones share the rest.
    fn widths(&self, columns: usize) -> Option<Vec<usize>> {
        let count = self.alignments.len();
        let room = columns.checked_sub(3 * count + 1)?;
        let widest = |column| {
            let cells = self.rows.iter().filter_map(|row: &Vec<Row>| row.get(column));
            cells.map(|cell: &Row| row_width(cell)).max().unwrap_or(0).max(2)
        };
        let wanted: Vec<usize> = (0..count).map(widest).collect();
        let least = |(column, &wanted): (usize, &usize)| {
            self.longest_word(column).clamp(NARROWEST, WHOLE_WORD).min(wanted)
        };
        let mut widths: Vec<usize> = wanted.iter().enumerate().map(least).collect();
        for _ in 0..room.checked_sub(widths.iter().sum())? {
            // Grow by the square root of the need, so that prose gets more without starving names.
            let share = |&column: &usize| widths[column].pow(2) * 100 / wanted[column];
            let short = (0..count).filter(|&column| widths[column] < wanted[column]);
            let Some(column) = short.min_by_key(share) else { break };
            widths[column] += 1;
        }
        Some(widths)
    }

    fn longest_word(&self, column: usize) -> usize {
        let pieces = self.rows.iter().filter_map(|row| row.get(column)).flatten();
        let words = pieces.flat_map(|piece| piece.span.content.split(|c| c == ' ' || is_cjk(c)));
        words.map(width).max().unwrap_or(0)
    }

    fn grid(&self, widths: &[usize], theme: &Theme) -> Vec<Row> {
        let border = |text: String| Piece::from(Span::styled(text, theme.border));
        let rule = |left: &str, middle: &str, right: &str| {
            let dashes: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
            vec![border(format!("{left}{}{right}", dashes.join(middle)))]
        };
        let wrap_cells = |row: &Vec<Row>| -> Vec<Vec<Row>> {
            row.iter().zip(widths).map(|(cell, &width)| wrap_pieces(cell, width)).collect()
        };
        let wrapped: Vec<_> = self.rows.iter().map(wrap_cells).collect();
        let any_wrapped = wrapped.iter().skip(1).flatten().any(|cell| cell.len() > 1);
        let mut lines = vec![rule("╭", "┬", "╮")];
        for (index, cells) in wrapped.iter().enumerate() {
            if index == 1 || index > 1 && any_wrapped {
                lines.push(rule("├", "┼", "┤"));
            }
            for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let mut line = vec![border("│".into())];
                for (column, width) in widths.iter().enumerate() {
                    let text = cells.get(column).and_then(|cell| cell.get(depth));
                    let spare = width.saturating_sub(text.map_or(0, |text| row_width(text)));
                    let left = match self.alignments[column] {
                        Alignment::Right => spare,
                        Alignment::Center => spare / 2,
                        Alignment::Left | Alignment::None => 0,
                    };
                    line.push(Span::raw(" ".repeat(left + 1)).into());
                    line.extend(text.into_iter().flatten().cloned());
                    line.push(border(" ".repeat(spare - left + 1) + "│"));
                }
                lines.push(line);
            }
        }
        lines.push(rule("╰", "┴", "╯"));
        lines
    }

    fn records(&self, columns: usize, theme: &Theme) -> Vec<Row> {
        let Some((heading, rows)) = self.rows.split_first() else { return Vec::new() };
        let rule = vec![Piece::from(Span::styled("─".repeat(columns), theme.border))];
        let mut lines = vec![rule.clone()];
        if rows.is_empty() {
            lines.extend(heading.iter().flat_map(|label| wrap_pieces(label, columns)));
        }
        // A label repeats in every record, so only its first row is kept.
        let first_row = |label: &Row| wrap_pieces(label, columns).swap_remove(0);
        let labels: Vec<Row> = heading.iter().map(first_row).collect();
        for row in rows {
            for (label, cell) in labels.iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
                let colon = Span::styled(if label.is_empty() { "" } else { ": " }, theme.muted);
                lines.extend(wrap_pieces(&[&label[..], &[colon.into()], cell].concat(), columns));
            }
            lines.push(rule.clone());
        }
        lines
    }
}
