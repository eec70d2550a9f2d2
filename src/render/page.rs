//! A file laid out for one width: its rows, and where its links, headings and lines ended up.

use std::ops::Range;

use ratatui::text::Line;

use super::inline::Piece;

/// A page has no more rows.
pub(super) const MOST_ROWS: usize = 50_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub target: String,
    /// Not a link but code that reads like a path, which may or may not name a file.
    pub is_mention: bool,
    /// Each row that the link is on, with its bytes in that row's text.
    pub places: Vec<(usize, Range<usize>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    /// From 1, the outermost.
    pub level: usize,
    pub title: String,
    pub row: usize,
}

impl Heading {
    /// As GitHub makes it.
    fn anchor(&self) -> String {
        let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
        self.title.to_lowercase().replace(is_dropped, "").replace(' ', "-")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub lines: Vec<Line<'static>>,
    pub links: Vec<Link>,
    pub headings: Vec<Heading>,
    /// For each row, the line of the source where its block starts, from 1.
    origins: Vec<usize>,
}

impl Page {
    pub(super) fn push(&mut self, row: impl IntoIterator<Item = Piece>, origin: usize) {
        if self.lines.len() >= MOST_ROWS {
            return;
        }
        let (mut line, mut offset) = (Line::default(), 0);
        for Piece { span, link } in row {
            let bytes = offset..offset + span.content.len();
            offset = bytes.end;
            if let Some(link) = link {
                self.links[link].places.push((self.lines.len(), bytes));
            }
            line.push_span(span);
        }
        self.lines.push(line);
        self.origins.push(origin);
    }

    /// The row of the heading that a link's `#anchor` names.
    pub fn row_of_anchor(&self, anchor: &str) -> Option<usize> {
        let anchor = anchor.to_lowercase();
        self.headings.iter().find(|heading| heading.anchor() == anchor).map(|heading| heading.row)
    }

    /// The first row of the block that holds this line of the source.
    pub fn row_of_line(&self, line: usize) -> usize {
        let last = self.origins.partition_point(|&origin| origin <= line).saturating_sub(1);
        self.origins.partition_point(|&origin| origin < self.line_of_row(last))
    }

    pub fn line_of_row(&self, row: usize) -> usize {
        self.origins.get(row).copied().unwrap_or(1)
    }
}
