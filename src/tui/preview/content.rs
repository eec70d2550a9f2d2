//! What the preview shows: rows written by a [`PreviewBuilder`], and perhaps a rendered file below them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::base::text::printable;
use crate::render::{Colour, Format, Page, Renderer, Theme, wrap};
use crate::tui::analysis::Problem;
use crate::tui::widgets::{gauge, left};

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What Enter or a click does on a part of a preview.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A file, and the anchor of a heading in it.
    File(PathBuf, Option<String>),
    /// A file in the skill's tree.
    TreeFile(PathBuf),
    Address(String),
    Uncover,
    Problem(Box<Problem>),
    Prompt(String),
    /// A skill, by its file.
    Skill(PathBuf),
}

/// Row numbers, each with a byte range of that row's text.
pub type TextRanges = Vec<(usize, Range<usize>)>;

/// A part of the preview that can be clicked.
pub struct Hotspot {
    pub target: Target,
    pub ranges: TextRanges,
}

#[derive(Clone)]
pub struct RenderedFile {
    pub text: Arc<str>,
    format: Format,
    width: usize,
    /// Of the three above, which decide the rows.
    pub fingerprint: u64,
    pub page: Arc<Page>,
}

impl RenderedFile {
    /// `shown` is reused if nothing has changed, with any colour that it has by now.
    pub fn new(text: &str, format: Format, out: &PreviewBuilder, shown: Option<&Self>) -> Self {
        let (width, theme) = (out.width, out.theme);
        let fingerprint = fingerprint((text, &format, width));
        shown.filter(|shown| shown.fingerprint == fingerprint).cloned().unwrap_or_else(|| {
            let page = Renderer { width, theme, colour: Colour::Off }.render(text, &format);
            Self { text: text.into(), format, width, fingerprint, page: Arc::new(page) }
        })
    }

    pub fn has_code(&self) -> bool {
        self.format != Format::Markdown
            || self.text.starts_with("---")
            || ["```", "~~~"].iter().any(|fence| self.text.contains(fence))
    }

    pub fn highlighted(self, theme: &Theme, wanted: &dyn Fn() -> bool) -> Self {
        let renderer = Renderer { width: self.width, theme, colour: Colour::While(wanted) };
        Self { page: Arc::new(renderer.render(&self.text, &self.format)), ..self }
    }
}

#[derive(Default)]
pub struct Preview {
    pub head: Vec<Line<'static>>,
    pub body: Option<RenderedFile>,
    /// The lines of the file above the body's text: the frontmatter, where that is not shown.
    pub lines_above: usize,
    /// From the top down.
    pub hotspots: Vec<Hotspot>,
}

impl Preview {
    fn body_lines(&self) -> &[Line<'static>] {
        self.body.as_ref().map_or(&[], |body| &body.page.lines)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line<'static>> {
        self.head.iter().chain(self.body_lines())
    }

    pub fn height(&self) -> usize {
        self.head.len() + self.body_lines().len()
    }
}

/// Writes a preview. Whatever it is given is made printable, and wrapped to the width.
pub struct PreviewBuilder<'a> {
    pub theme: &'a Theme,
    pub width: usize,
    pub preview: Preview,
}

impl<'a> PreviewBuilder<'a> {
    pub fn new(theme: &'a Theme, width: usize) -> Self {
        Self { theme, width, preview: Preview::default() }
    }

    /// A paragraph whose first row starts with `lead`, and whose others are indented as far.
    pub fn hanging<'s>(&mut self, lead: Span<'s>, spans: impl IntoIterator<Item = Span<'s>>) {
        let safe = |it: Span| Span::styled(printable(&it.content).replace('\t', "    "), it.style);
        let spans: Vec<_> = spans.into_iter().map(safe).collect();
        let mut lead = safe(lead);
        let indent = lead.width();
        for row in wrap(&spans, self.width.saturating_sub(indent)) {
            let lead = std::mem::replace(&mut lead, " ".repeat(indent).into());
            self.preview.head.push([lead].into_iter().chain(row).collect());
        }
    }

    pub fn paragraph<'s>(&mut self, spans: impl IntoIterator<Item = Span<'s>>) {
        self.hanging(Span::default(), spans);
    }

    pub fn styled(&mut self, text: impl AsRef<str>, style: Style) {
        self.paragraph([Span::styled(text.as_ref(), style)]);
    }

    pub fn muted(&mut self, text: impl AsRef<str>) {
        self.styled(text, self.theme.muted);
    }

    /// A paragraph after a sign such as `✓`.
    pub fn bullet(&mut self, sign: &str, style: Style, text: impl AsRef<str>) {
        self.hanging(Span::styled(format!("{sign} "), style), [text.as_ref().into()]);
    }

    pub fn advice(&mut self, text: &str) {
        self.hanging(Span::styled("  → ", self.theme.accent), [text.into()]);
    }

    /// One blank row, unless there already is one.
    pub fn blank_line(&mut self) {
        if self.preview.head.last().is_some_and(|line| !line.spans.is_empty()) {
            self.preview.head.push(Line::default());
        }
    }

    pub fn heading(&mut self, title: &str, note: impl AsRef<str>) {
        self.blank_line();
        let note = Span::styled(format!("  {}", note.as_ref()), self.theme.muted);
        self.paragraph([Span::styled(title, self.theme.title), note]);
    }

    pub fn rule(&mut self) {
        self.styled("─".repeat(self.width), self.theme.border);
    }

    /// A label, a gauge and a figure in aligned columns.
    pub fn meter(&mut self, label: &str, share: f64, style: Style, figure: impl AsRef<str>) {
        let labels = (self.width * 2 / 5).min(36);
        let columns = self.width.saturating_sub(labels + 10).min(40);
        let [filled, track] = gauge(share, columns, style, self.theme);
        let over = Span::styled(if share > 1.0 { "▶" } else { " " }, self.theme.warning);
        let (label, figure) = (left(label, labels) + " ", format!("{:>8}", figure.as_ref()));
        self.preview.head.push(vec![label.into(), filled, track, over, figure.into()].into());
    }

    /// A unified diff, without its header.
    pub fn diff(&mut self, diff: &str) {
        for line in diff.lines().skip(if diff.starts_with("--- ") { 2 } else { 0 }) {
            match line.split_at_checked(1) {
                Some(("@", _)) => self.blank_line(),
                Some((sign @ ("+" | "-" | " "), text)) => {
                    let style = match sign {
                        "+" => self.theme.good,
                        "-" => self.theme.error,
                        _ => self.theme.muted,
                    };
                    let sign = Span::styled(format!("{sign} "), style.bold());
                    self.hanging(sign, [Span::styled(text, style)]);
                }
                _ => self.paragraph([line.into()]),
            }
        }
    }

    /// Makes the first row that `write` writes lead to `target`.
    pub fn hotspot(&mut self, target: Target, write: impl FnOnce(&mut Self)) {
        let row = self.preview.head.len();
        write(self);
        let end = self.preview.head.get(row).map_or(0, |line| line.to_string().len());
        self.preview.hotspots.push(Hotspot { target, ranges: vec![(row, 0..end)] });
    }
}
