//! Turns Markdown's events into rows. It keeps a stack rather than recursing, so any nesting is safe.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use ratatui::style::Style;
use ratatui::text::Span;

use super::blocks::{Blocks, Container};
use super::inline::{Inline, Piece, Row, row_width, shown, wrap_pieces};
use super::page::{Heading, MOST_ROWS};
use super::table::Table;
use super::wrap::{Break, width, wrap_at};
use super::{Link, Page, Renderer, code, emphasis};

struct Writer<'a> {
    renderer: &'a Renderer<'a>,
    blocks: Blocks<'a>,
    /// The next number of each open list; none for bullets.
    lists: Vec<Option<u64>>,
    inline: Inline,
    table: Table,
    /// The language and text of the open code or HTML block.
    verbatim: Option<(String, String)>,
}

pub(super) fn render(source: &str, renderer: &Renderer) -> Page {
    let source = emphasis::loosen(source);
    let mut options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, source.starts_with("---"));
    let mut writer = Writer {
        renderer,
        blocks: Blocks::new(renderer),
        lists: Vec::new(),
        inline: Inline::default(),
        table: Table::default(),
        verbatim: None,
    };
    let mut counted = 0;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        if writer.blocks.page.lines.len() >= MOST_ROWS {
            break;
        }
        if starts_block(&event) {
            writer.flush();
            let passed = source.as_bytes().get(counted..range.start).unwrap_or_default();
            writer.blocks.origin += memchr::memchr_iter(b'\n', passed).count();
            counted += passed.len();
        }
        writer.event(event);
    }
    writer.blocks.page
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
                self.blocks.row(vec![
                    Span::styled("─".repeat(self.blocks.columns()), theme.border).into(),
                ]);
                self.end_block();
            }
            Event::TaskListMarker(done) => {
                let (mark, style) =
                    if done { ("[✓] ", theme.good) } else { ("[ ] ", theme.bullet) };
                match (self.blocks.containers.last_mut(), self.lists.last()) {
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
            Tag::Paragraph => self.blocks.start_paragraph(),
            Tag::Heading { level: HeadingLevel::H1, .. } => self.inline.open(theme.heading1),
            Tag::Heading { level: HeadingLevel::H2, .. } => self.inline.open(theme.heading2),
            Tag::Heading { .. } => self.inline.open(theme.heading3),
            Tag::BlockQuote(_) => {
                self.blocks.containers.push(Container::Quote);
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
                self.blocks.containers.push(Container::Item(Span::styled(marker, theme.bullet)));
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
        self.inline.link = Some(self.blocks.page.links.len());
        self.blocks.page.links.push(Link { target: shown(target), is_mention, places: Vec::new() });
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
                self.blocks.containers.pop();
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
                self.blocks.end_item();
            }
            TagEnd::TableCell => {
                if let Some(row) = self.table.rows.last_mut() {
                    row.push(self.inline.take());
                }
            }
            TagEnd::Table => {
                for row in self.table.layout(self.blocks.columns(), self.renderer.theme) {
                    self.blocks.row(row);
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
        let title = self.inline.pieces.iter().map(|piece| &*piece.span.content).collect();
        let heading = Heading { level: level as usize, title, row: self.blocks.next_row() };
        self.blocks.page.headings.push(heading);
        let marks = Span::styled("#".repeat(level as usize) + " ", self.renderer.theme.muted);
        self.inline.pieces.insert(0, marks.into());
        self.inline.close();
        self.end_block();
    }

    fn code_block(&mut self) {
        let (renderer, theme) = (self.renderer, self.renderer.theme);
        let (language, text) = self.verbatim.take().unwrap_or_default();
        let columns = self.blocks.columns().saturating_sub(2);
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
                self.blocks.row(row);
            }
        }
        self.end_block();
    }

    fn flush(&mut self) {
        let pieces = self.inline.take();
        if !pieces.is_empty() {
            for row in wrap_pieces(&pieces, self.blocks.columns()) {
                self.blocks.row(row);
            }
        }
    }

    fn end_block(&mut self) {
        self.flush();
        self.blocks.end_block();
    }
}
