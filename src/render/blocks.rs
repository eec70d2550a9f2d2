//! Stacks Markdown's blocks on a page, inside the margins of the quotes and list items that hold them.

use ratatui::text::Span;

use super::inline::{Piece, Row, row_width};
use super::page::Page;
use super::renderer::Renderer;

/// A block that indents what it holds.
pub(super) enum Container {
    Quote,
    /// The marker shows on the item's first row, and is spaces after that.
    Item(Span<'static>),
}

pub(super) struct Blocks<'a> {
    renderer: &'a Renderer<'a>,
    pub page: Page,
    pub containers: Vec<Container>,
    /// The source line where the current block starts.
    pub origin: usize,
    /// How many containers the blank row before the next block is inside, if one is due.
    gap: Option<usize>,
}

impl<'a> Blocks<'a> {
    pub fn new(renderer: &'a Renderer<'a>) -> Self {
        Self { renderer, page: Page::default(), containers: Vec::new(), origin: 1, gap: None }
    }

    /// Only a loose list has paragraphs, and its items stand apart even after a tight inner list.
    pub fn start_paragraph(&mut self) {
        if matches!(self.containers.last(), Some(Container::Item(_))) && !self.page.lines.is_empty()
        {
            self.gap = self.gap.or(Some(self.containers.len() - 1));
        }
    }

    /// An empty item still shows its marker.
    pub fn end_item(&mut self) {
        if matches!(self.containers.last(), Some(Container::Item(marker)) if !marker.content.trim().is_empty())
        {
            self.row(Vec::new());
        }
        self.containers.pop();
        self.gap = self.gap.map(|depth| depth.min(self.containers.len()));
    }

    pub fn end_block(&mut self) {
        self.gap = Some(self.containers.len()).filter(|_| !self.page.lines.is_empty());
    }

    pub fn next_row(&self) -> usize {
        self.page.lines.len() + usize::from(self.gap.is_some())
    }

    /// The margin of the outer `depth` containers. Those past half the width add nothing.
    fn margin(&self, depth: usize) -> Row {
        let mut used = 0;
        let spans = self.containers.iter().take(depth).map(|container| match container {
            Container::Quote => Span::styled("▎ ", self.renderer.theme.bullet),
            Container::Item(marker) => marker.clone(),
        });
        let fits = |span: &Span| {
            used += span.width();
            used <= self.renderer.width / 2
        };
        spans.take_while(fits).map(Piece::from).collect()
    }

    pub fn columns(&self) -> usize {
        self.renderer.width - row_width(&self.margin(usize::MAX))
    }

    pub fn row(&mut self, row: Row) {
        if let Some(depth) = self.gap.take() {
            let above = self.page.line_of_row(self.page.lines.len() - 1);
            self.page.push(self.margin(depth), above);
        }
        let margin = self.margin(usize::MAX);
        let used = margin.len();
        self.page.push(margin.into_iter().chain(row), self.origin);
        let blank = |container: &mut Container| {
            if let Container::Item(marker) = container {
                *marker = Span::raw(" ".repeat(marker.width()));
            }
        };
        self.containers.iter_mut().take(used).for_each(blank);
        self.containers.last_mut().map(blank);
    }
}
