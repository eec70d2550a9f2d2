//! A file laid out for one width: its rows, and where its links, headings and lines ended up.

use std::ops::Range;
use std::path::Path;

use ratatui::text::{Line, Span};

use super::inline::Piece;
use super::wrap::{Break, wrap_at};
use super::{Theme, code, markdown};
use crate::base::text::{printable, thousands};

/// A page shows no more of a file than this many bytes, and this many rows.
const MOST_BYTES: usize = 1 << 20;
pub(super) const MOST_ROWS: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Format {
    Markdown,
    /// The text as it is, with line numbers, coloured by this language or file name.
    Source(String),
}

impl Format {
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("md" | "markdown" | "mdx") => Self::Markdown,
            _ => Self::raw(path),
        }
    }

    pub fn raw(path: &Path) -> Self {
        Self::Source(path.file_name().unwrap_or_default().to_string_lossy().into_owned())
    }
}

/// Whether code is highlighted. The rows are the same either way, so colour can follow the text.
#[derive(Clone, Copy)]
pub enum Colour<'a> {
    Off,
    /// Asked before each line: once it says no, the rest is left plain.
    While(&'a dyn Fn() -> bool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub target: String,
    /// Not a link but code that reads like a path, which may or may not name a file.
    pub is_mention: bool,
    /// Each row that the link is on, with its bytes in that row's text.
    pub places: Vec<(usize, Range<usize>)>,
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub lines: Vec<Line<'static>>,
    pub links: Vec<Link>,
    /// Each heading's anchor and row.
    pub(super) anchors: Vec<(String, usize)>,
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
        self.anchors.iter().find(|(name, _)| *name == anchor).map(|&(_, row)| row)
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

#[derive(Clone, Copy)]
pub struct Renderer<'a> {
    pub width: usize,
    pub theme: &'a Theme,
    pub colour: Colour<'a>,
}

impl Renderer<'_> {
    pub fn render(&self, text: &str, format: &Format) -> Page {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let kept = &text[..text.floor_char_boundary(MOST_BYTES)];
        let mut page = match format {
            Format::Markdown => markdown::render(kept, self),
            Format::Source(language) => self.source(kept, language),
        };
        page.links.retain(|link| !link.places.is_empty());
        if kept.len() < text.len() || page.lines.len() >= MOST_ROWS {
            let notice = format!("… cut: a preview ends at 1 MiB or {} rows", thousands(MOST_ROWS));
            page.lines.push(Line::styled(notice, self.theme.warning));
        }
        page
    }

    fn source(&self, text: &str, language: &str) -> Page {
        let text = printable(text);
        let digits = text.lines().count().to_string().len();
        let columns = self.width.saturating_sub(digits + 2);
        let mut page = Page::default();
        for (spans, number) in code::lines(&text, language, self).zip(1..=MOST_ROWS) {
            for (index, row) in wrap_at(&spans, columns, Break::Anywhere).into_iter().enumerate() {
                let label = if index == 0 { number.to_string() } else { String::new() };
                let gutter = Span::styled(format!("{label:>digits$}  "), self.theme.muted);
                page.push([gutter].into_iter().chain(row).map(Piece::from), number);
            }
        }
        page
    }
}
