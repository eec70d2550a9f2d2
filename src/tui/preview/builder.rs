//! Writes the rows of a preview.

use std::borrow::Cow;

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::content::{Hotspot, Preview, RenderedFile, Target};
use crate::analysis::Monitor;
use crate::base::secrets;
use crate::base::text::printable;
use crate::render::{Format, Heading, Theme, cut, wrap};
use crate::tui::cover::Cover;
use crate::tui::widgets::{ShortName, gauge, left};

/// Whatever it is given has its secrets covered, and is made printable and wrapped to the width.
pub struct PreviewBuilder<'a> {
    pub theme: &'a Theme,
    pub cover: Cover,
    pub width: usize,
    pub preview: Preview,
    /// Present in the second pass.
    pub monitor: Option<Monitor<'a>>,
    pub needs_second_pass: bool,
}

impl<'a> PreviewBuilder<'a> {
    pub fn new(theme: &'a Theme, cover: Cover, width: usize) -> Self {
        Self {
            theme,
            cover,
            width,
            preview: Preview::default(),
            monitor: None,
            needs_second_pass: false,
        }
    }

    /// A page asks before a part that takes many predictions. It is shown without that part first, and then
    /// written again with it.
    pub fn slow_pass(&mut self) -> Option<Monitor<'a>> {
        self.needs_second_pass = self.monitor.is_none();
        self.monitor
    }

    /// Renders a file at this width. `shown` is reused if nothing has changed.
    pub fn render_file(
        &mut self,
        text: &str,
        format: Format,
        shown: Option<&RenderedFile>,
    ) -> RenderedFile {
        let covered = match (self.cover, &format) {
            (Cover::On, Format::Markdown) => secrets::covered_for_rendering(text),
            (cover, _) => cover.apply(text),
        };
        self.preview.has_secrets |= covered != text;
        RenderedFile::new(&covered, format, self.width, self.theme, shown)
    }

    /// `text`, covered and then cut to `columns`.
    pub fn excerpt(&mut self, text: &str, columns: usize) -> String {
        let covered = self.cover.apply(text);
        self.preview.has_secrets |= covered != text;
        cut(&covered, columns)
    }

    /// Covers the spans as one text, since a highlight may fall inside a secret.
    fn covered_spans<'s>(&mut self, mut spans: Vec<Span<'s>>) -> Vec<Span<'s>> {
        let text: String = spans.iter().map(|span| &*span.content).collect();
        if let Cow::Owned(covered) = self.cover.apply(&text) {
            self.preview.has_secrets = true;
            let mut rest = &*covered;
            for span in &mut spans {
                let own;
                (own, rest) = rest.split_at(span.content.len());
                span.content = own.to_owned().into();
            }
        }
        spans
    }

    /// A paragraph whose first row starts with `lead`, and whose others are indented as far.
    pub fn hanging<'s>(&mut self, lead: Span<'s>, spans: impl IntoIterator<Item = Span<'s>>) {
        let safe = |it: Span| Span::styled(printable(&it.content).replace('\t', "    "), it.style);
        let spans: Vec<_> =
            self.covered_spans(spans.into_iter().collect()).into_iter().map(safe).collect();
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
        let (covered, row) = (self.cover.apply(title).into_owned(), self.preview.head.len());
        self.preview.head_headings.push(Heading { level: 1, title: covered, row });
        let note = Span::styled(format!("  {}", note.as_ref()), self.theme.muted);
        self.paragraph([Span::styled(title, self.theme.title), note]);
    }

    pub fn rule(&mut self) {
        self.styled("─".repeat(self.width), self.theme.border);
    }

    /// A label, a gauge and a figure in aligned columns.
    pub fn meter(&mut self, label: &str, share: f64, style: Style, figure: impl AsRef<str>) {
        let labels = self.label_columns();
        let columns = self.width.saturating_sub(labels + 11).min(40);
        let [filled, track] = gauge(share, columns, style, self.theme);
        let (label, figure) =
            (left(&self.cover.apply(label), labels) + " ", format!("{:>10}", figure.as_ref()));
        self.preview.head.push(vec![label.into(), filled, track, figure.into()].into());
    }

    /// The same, for the name of a skill or a file.
    pub fn name_meter(&mut self, name: &str, share: f64, style: Style, figure: impl AsRef<str>) {
        let name = ShortName::new(&self.cover.apply(name), self.label_columns());
        self.meter(&name.text, share, style, figure);
    }

    fn label_columns(&self) -> usize {
        (self.width * 2 / 5).min(36)
    }

    /// Unified diffs, each under the name of its file.
    pub fn diff(&mut self, diff: &str) {
        let diff = self.cover.apply(diff);
        let mut lines = diff.lines().peekable();
        while let Some(line) = lines.next() {
            if let Some(file) = line.strip_prefix("--- ")
                && lines.next_if(|next| next.starts_with("+++ ")).is_some()
            {
                self.blank_line();
                self.muted(file);
                continue;
            }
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
