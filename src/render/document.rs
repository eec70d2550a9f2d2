//! Renders a whole file, as Markdown or as source.

use std::path::Path;

use ratatui::text::{Line, Span};

use super::inline::Piece;
use super::page::{MOST_ROWS, Page};
use super::renderer::Renderer;
use super::wrap::{Break, wrap_at};
use super::{code, markdown};
use crate::base::text::{printable, thousands};

/// A page shows no more of a file.
const MOST_BYTES: usize = 1 << 20;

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
