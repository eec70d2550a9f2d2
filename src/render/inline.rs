//! Collects the styled text of one paragraph, heading or table cell, and wraps it.

use ratatui::style::Style;
use ratatui::text::Span;

use super::emphasis::FILLER;
use super::wrap::{Break, is_cjk, split, width};
use crate::base::text::printable;

/// A stretch of text in one style.
#[derive(Clone)]
pub(super) struct Piece {
    pub span: Span<'static>,
    /// Which of the page's links this is part of.
    pub link: Option<usize>,
}

impl From<Span<'static>> for Piece {
    fn from(span: Span<'static>) -> Self {
        Self { span, link: None }
    }
}

pub(super) type Row = Vec<Piece>;

pub(super) fn row_width(row: &[Piece]) -> usize {
    row.iter().map(|piece| width(&piece.span.content)).sum()
}

pub(super) fn wrap_pieces(pieces: &[Piece], columns: usize) -> Vec<Row> {
    let part = |(piece, text): (&Piece, String)| Piece {
        span: Span::styled(text, piece.span.style),
        link: piece.link,
    };
    let rows = split(pieces, |piece| &piece.span.content, columns, Break::Words);
    rows.into_iter().map(|row| row.into_iter().map(part).collect()).collect()
}

/// Text from the parser as it may be shown. An entity such as `&#27;` is a control only by now.
pub(super) fn shown(text: &str) -> String {
    printable(text).replace(FILLER, "")
}

#[derive(Default)]
pub(super) struct Inline {
    pub pieces: Vec<Piece>,
    pub link: Option<usize>,
    styles: Vec<Style>,
    after_soft_break: bool,
}

impl Inline {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    pub fn open(&mut self, style: Style) {
        self.styles.push(self.style().patch(style));
    }

    pub fn close(&mut self) {
        self.styles.pop();
    }

    pub fn soft_break(&mut self) {
        self.after_soft_break = true;
    }

    pub fn push(&mut self, text: &str, style: Style) {
        let text = shown(text).replace('\t', " ");
        if std::mem::take(&mut self.after_soft_break) {
            let before = self.pieces.last().and_then(|piece| piece.span.content.chars().last());
            // Chinese that was wrapped in the source joins without a space.
            if !(before.is_some_and(is_cjk) && text.starts_with(is_cjk)) {
                self.pieces.push(Span::raw(" ").into());
            }
        }
        let span = Span::styled(text, self.style().patch(style));
        self.pieces.push(Piece { span, link: self.link });
    }

    pub fn take(&mut self) -> Vec<Piece> {
        self.after_soft_break = false;
        std::mem::take(&mut self.pieces)
    }
}
