//! Lays out Markdown's blocks. It keeps a stack rather than recursing, so any nesting is safe.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use ratatui::style::Style;
use ratatui::text::Span;

use super::inline::{Inline, Piece, Row, row_width, shown, wrap_pieces};
use super::page::MOST_ROWS;
use super::table::Table;
use super::wrap::{Break, width, wrap_at};
use super::{Link, Page, Renderer, code, emphasis};

/// A block that indents what it holds.
enum Container {
    Quote,
    /// The marker shows on the item's first row, and is spaces after that.
    Item(Span<'static>),
}

struct Writer<'a> {
    renderer: &'a Renderer<'a>,
    page: Page,
    containers: Vec<Container>,
    /// The next number of each open list; none for bullets.
    lists: Vec<Option<u64>>,
    inline: Inline,
    table: Table,
    /// The language and text of the open code or HTML block.
    verbatim: Option<(String, String)>,
    /// How many containers the blank row before the next block is inside, if one is due.
    gap: Option<usize>,
    /// The source line where the current block starts.
    origin: usize,
}

pub(super) fn render(source: &str, renderer: &Renderer) -> Page {
    let source = emphasis::loosen(source);
    let mut options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, source.starts_with("---"));
    let mut writer = Writer {
        renderer,
        page: Page::default(),
        containers: Vec::new(),
        lists: Vec::new(),
        inline: Inline::default(),
        table: Table::default(),
        verbatim: None,
        gap: None,
        origin: 1,
    };
    let mut counted = 0;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        if writer.page.lines.len() >= MOST_ROWS {
            break;
        }
        if starts_block(&event) {
            writer.flush();
            let passed = source.as_bytes().get(counted..range.start).unwrap_or_default();
            writer.origin += memchr::memchr_iter(b'\n', passed).count();
            counted += passed.len();
        }
        writer.event(event);
    }
    writer.page
}

fn starts_block(event: &Event) -> bool {
    use Tag::*;
    matches!(
        event,
        Event::Rule
            | Event::Start(Paragraph | Heading { .. } | BlockQuote(_) | CodeBlock(_) | HtmlBlock)
            | Event::Start(List(_) | Item | Table(_))
    )
}

fn reads_like_path(code: &str) -> bool {
    code.contains('.') && !code.contains([' ', '(', ':', '*']) && !code.starts_with('/')
}

/// The anchor that GitHub gives a heading.
fn slug(pieces: &[Piece]) -> String {
    let text = pieces.iter().map(|piece| piece.span.content.to_lowercase()).collect::<String>();
    text.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

impl Writer<'_> {
    fn event(&mut self, event: Event) {
        let theme = self.renderer.theme;
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some((_, block)) => block.push_str(&text),
                None => self.inline.push(&text, Style::new()),
            },
            Event::Code(text) if self.inline.link.is_none() && reads_like_path(&text) => {
                self.add_link(&text, true);
                self.inline.push(&text, theme.code);
                self.inline.link = None;
            }
            Event::Code(text) => self.inline.push(&text, theme.code),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                self.inline.push("\n", Style::new());
            }
            // Claude reads tags and comments like any other text, so they stay in view.
            Event::InlineHtml(tag) => self.inline.push(&tag, theme.muted),
            Event::SoftBreak => self.inline.soft_break(),
            Event::HardBreak => self.inline.push("\n", Style::new()),
            Event::Rule => {
                self.row(vec![Span::styled("─".repeat(self.columns()), theme.border).into()]);
                self.end_block();
            }
            Event::TaskListMarker(done) => {
                let (mark, style) =
                    if done { ("[✓] ", theme.good) } else { ("[ ] ", theme.bullet) };
                match (self.containers.last_mut(), self.lists.last()) {
                    (Some(Container::Item(marker)), Some(None)) => {
                        *marker = Span::styled(mark, style)
                    }
                    _ => self.inline.push(mark, style),
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        let theme = self.renderer.theme;
        match tag {
            // Only a loose list has paragraphs, and its items stand apart even after a tight inner list.
            Tag::Paragraph if matches!(self.containers.last(), Some(Container::Item(_))) => {
                let outer = Some(self.containers.len() - 1).filter(|_| !self.page.lines.is_empty());
                self.gap = self.gap.or(outer);
            }
            Tag::Heading { level: HeadingLevel::H1, .. } => self.inline.open(theme.heading1),
            Tag::Heading { level: HeadingLevel::H2, .. } => self.inline.open(theme.heading2),
            Tag::Heading { .. } => self.inline.open(theme.heading3),
            Tag::BlockQuote(_) => {
                self.containers.push(Container::Quote);
                self.inline.open(theme.quote);
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(label)) => {
                let language = label.split([' ', ',', '{', ':', '\t']).next().unwrap_or_default();
                self.verbatim = Some((language.to_lowercase(), String::new()));
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock => self.verbatim = Some(Default::default()),
            Tag::MetadataBlock(_) => self.verbatim = Some(("yaml".into(), String::new())),
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let bullet = ["• ", "◦ ", "▪ "][self.lists.len().saturating_sub(1) % 3];
                let marker = match self.lists.last_mut() {
                    Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                    _ => bullet.to_owned(),
                };
                self.containers.push(Container::Item(Span::styled(marker, theme.bullet)));
            }
            Tag::Table(alignments) => self.table = Table { alignments, rows: Vec::new() },
            Tag::TableHead => {
                self.table.rows.push(Vec::new());
                self.inline.open(theme.title);
            }
            Tag::TableRow => self.table.rows.push(Vec::new()),
            Tag::Emphasis => self.inline.open(Style::new().italic()),
            Tag::Strong => self.inline.open(Style::new().bold()),
            Tag::Strikethrough => self.inline.open(Style::new().crossed_out()),
            Tag::Link { dest_url, .. } => self.open_link(&dest_url),
            Tag::Image { dest_url, .. } => {
                self.open_link(&dest_url);
                self.inline.push("image: ", theme.muted);
            }
            _ => {}
        }
    }

    fn add_link(&mut self, target: &str, is_mention: bool) {
        self.inline.link = Some(self.page.links.len());
        self.page.links.push(Link { target: shown(target), is_mention, places: Vec::new() });
    }

    fn open_link(&mut self, target: &str) {
        self.add_link(target, false);
        self.inline.open(self.renderer.theme.link);
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.end_block(),
            TagEnd::Heading(level) => self.heading(level),
            TagEnd::BlockQuote(_) => {
                self.containers.pop();
                self.inline.close();
                self.end_block();
            }
            TagEnd::CodeBlock | TagEnd::MetadataBlock(_) => self.code_block(),
            TagEnd::HtmlBlock => {
                let (_, html) = self.verbatim.take().unwrap_or_default();
                for line in html.lines() {
                    let is_tag = line.trim_start().starts_with('<');
                    let style = if is_tag { self.renderer.theme.muted } else { Style::new() };
                    self.inline.push(line, style);
                    self.flush();
                }
                self.end_block();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_block();
                }
            }
            TagEnd::Item => {
                self.flush();
                if matches!(self.containers.last(), Some(Container::Item(marker)) if !marker.content.trim().is_empty())
                {
                    self.row(Vec::new());
                }
                self.containers.pop();
                self.gap = self.gap.map(|depth| depth.min(self.containers.len()));
            }
            TagEnd::TableCell => {
                if let Some(row) = self.table.rows.last_mut() {
                    row.push(self.inline.take());
                }
            }
            TagEnd::Table => {
                for row in self.table.layout(self.columns(), self.renderer.theme) {
                    self.row(row);
                }
                self.end_block();
            }
            TagEnd::Link | TagEnd::Image => {
                self.inline.link = None;
                self.inline.close();
            }
            TagEnd::TableHead | TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                self.inline.close();
            }
            _ => {}
        }
    }

    fn heading(&mut self, level: HeadingLevel) {
        let row = self.page.lines.len() + usize::from(self.gap.is_some());
        self.page.anchors.push((slug(&self.inline.pieces), row));
        let marks = Span::styled("#".repeat(level as usize) + " ", self.renderer.theme.muted);
        self.inline.pieces.insert(0, marks.into());
        self.inline.close();
        self.end_block();
    }

    fn code_block(&mut self) {
        let (renderer, theme) = (self.renderer, self.renderer.theme);
        let (language, text) = self.verbatim.take().unwrap_or_default();
        let columns = self.columns().saturating_sub(2);
        let mut label = shown(&language);
        for line in code::lines(&shown(&text), &language, renderer).take(MOST_ROWS) {
            for (index, spans) in wrap_at(&line, columns, Break::Anywhere).into_iter().enumerate() {
                let mut row: Row = spans.into_iter().map(Piece::from).collect();
                let spare = columns.saturating_sub(row_width(&row));
                let label = Some(std::mem::take(&mut label)).filter(|it| width(it) + 2 <= spare);
                let label = label.unwrap_or_default();
                row.push(
                    Span::styled(" ".repeat(spare - width(&label)) + &label, theme.muted).into(),
                );
                row.insert(
                    0,
                    Span::styled(if index == 0 { "│ " } else { "┆ " }, theme.border).into(),
                );
                for Piece { span, .. } in &mut row {
                    span.style = theme.code_block.patch(span.style);
                }
                self.row(row);
            }
        }
        self.end_block();
    }

    fn flush(&mut self) {
        let pieces = self.inline.take();
        if !pieces.is_empty() {
            for row in wrap_pieces(&pieces, self.columns()) {
                self.row(row);
            }
        }
    }

    fn end_block(&mut self) {
        self.flush();
        self.gap = Some(self.containers.len()).filter(|_| !self.page.lines.is_empty());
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

    fn columns(&self) -> usize {
        self.renderer.width - row_width(&self.margin(usize::MAX))
    }

    fn row(&mut self, row: Row) {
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
