//! What the rules need to know of a Markdown text. It is parsed once, and only if a rule asks.

use std::ops::Range;
use std::sync::OnceLock;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

/// A text is looked at for this many bytes around a place, so that a huge line costs no more.
const REACH: usize = 400;

pub(super) struct Markdown<'t> {
    pub text: &'t str,
    /// Where the body starts, after any frontmatter.
    pub start: usize,
    outline: OnceLock<Outline>,
}

/// A link or an image.
pub(super) struct Link {
    pub whole: Range<usize>,
    /// Its destination as written, which for `[text][label]` is in the definition.
    pub destination: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct CodeBlock<'m> {
    pub language: &'m str,
    /// The start of its source, from the opening fence.
    pub opening: &'m str,
}

/// Each list is in the order of the text.
#[derive(Default)]
struct Outline {
    fences: Vec<(Range<usize>, String)>,
    spans: Vec<Range<usize>>,
    links: Vec<Link>,
    /// The lists that are in no other.
    lists: Vec<Range<usize>>,
    /// Where each paragraph, item, row, heading and code block starts.
    starts: Vec<usize>,
}

impl<'t> Markdown<'t> {
    pub fn new(text: &'t str, start: usize) -> Self {
        Self { text, start, outline: OnceLock::new() }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self.text, self.start))
    }

    pub fn links(&self) -> &[Link] {
        &self.outline().links
    }

    pub fn is_in_link(&self, at: usize) -> bool {
        holding(self.links(), at, |link| &link.whole).is_some()
    }

    /// The fenced block that holds `at`.
    pub fn block(&self, at: usize) -> Option<CodeBlock<'_>> {
        let (range, language) = holding(&self.outline().fences, at, |fence| &fence.0)?;
        let source = &self.text[range.clone()];
        Some(CodeBlock { language, opening: &source[..source.floor_char_boundary(5 * REACH)] })
    }

    pub fn is_in_span(&self, at: usize) -> bool {
        holding(&self.outline().spans, at, |span| span).is_some()
    }

    pub fn is_code(&self, at: usize) -> bool {
        self.is_in_span(at) || self.block(at).is_some()
    }

    /// The text of the line before and after `range`.
    pub fn around(&self, range: &Range<usize>) -> (&'t str, &'t str) {
        let after = &self.text[range.end..self.text.floor_char_boundary(range.end + REACH)];
        let before = self.since(0, range.start);
        (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""))
    }

    /// Its paragraph or item up to `at`, however that is wrapped. In a code block, its line.
    pub fn lead_up(&self, at: usize) -> &'t str {
        if self.block(at).is_some() {
            return self.around(&(at..at)).0;
        }
        let starts = &self.outline().starts;
        let start = starts[..starts.partition_point(|start| *start <= at)].last();
        self.since(start.copied().unwrap_or(0), at)
    }

    /// The line that introduces the list or the code block that holds `at`.
    pub fn introduction(&self, at: usize) -> Option<&'t str> {
        let Outline { fences, lists, .. } = self.outline();
        let fence = holding(fences, at, |fence| &fence.0).map(|fence| &fence.0);
        let start = fence.or_else(|| holding(lists, at, |list| list))?.start;
        self.since(self.start, start).trim_end().lines().next_back()
    }

    fn since(&self, start: usize, at: usize) -> &'t str {
        &self.text[self.text.floor_char_boundary(at.saturating_sub(REACH)).max(start)..at]
    }
}

impl CodeBlock<'_> {
    pub fn is_shell(self) -> bool {
        matches!(self.language, "" | "bash" | "sh" | "shell" | "zsh" | "console")
    }

    pub fn is_windows_shell(self) -> bool {
        matches!(self.language, "powershell" | "pwsh" | "ps1" | "cmd" | "bat" | "batch")
    }

    pub fn is_document(self) -> bool {
        matches!(self.language, "markdown" | "md" | "mdx" | "yaml")
    }
}

fn holding<T>(items: &[T], at: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<&T> {
    let last = items[..items.partition_point(|item| range(item).start <= at)].last();
    last.filter(|item| at < range(item).end)
}

impl Outline {
    fn of(text: &str, start: usize) -> Self {
        // Skills mark sections with tags such as `<steps>`. To Claude these hold Markdown, not HTML.
        let mut body = text[start..].replace("\n<", "\n'");
        if body.starts_with('<') {
            body.replace_range(..1, "'");
        }
        let mut events = Parser::new_ext(&body, Options::ENABLE_TABLES).into_offset_iter();
        let mut outline = Self::default();
        while let Some((event, range)) = events.next() {
            let whole = start + range.start..start + range.end;
            match event {
                Event::Code(_) => outline.spans.push(whole),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split([' ', ',', '{']).next().unwrap_or("");
                    outline.fences.push((whole, language.to_lowercase()));
                }
                Event::Start(Tag::List(_)) => {
                    let is_outer = outline.lists.last().is_none_or(|last| last.end <= whole.start);
                    outline.lists.extend(is_outer.then_some(whole));
                }
                Event::Start(
                    Tag::Paragraph
                    | Tag::Item
                    | Tag::TableRow
                    | Tag::Heading { .. }
                    | Tag::CodeBlock(_),
                ) => outline.starts.push(whole.start),
                Event::Start(
                    Tag::Link { link_type, dest_url, id, .. }
                    | Tag::Image { link_type, dest_url, id, .. },
                ) => {
                    let (source, opening) = match events.reference_definitions().get(&id) {
                        _ if link_type == LinkType::Inline => (range, "]("),
                        Some(definition) => (definition.span.clone(), "]:"),
                        None => continue,
                    };
                    let source = start + source.start..start + source.end;
                    let destination = destination(text, source, opening, &dest_url);
                    outline.links.extend(destination.map(|it| Link { whole, destination: it }));
                }
                _ => {}
            }
        }
        outline
    }
}

/// Where `url` stands in a link's `source`. The parser gives it without its escapes.
fn destination(text: &str, source: Range<usize>, opening: &str, url: &str) -> Option<Range<usize>> {
    let inside = &text[source.start + text[source.clone()].rfind(opening)? + 2..source.end];
    let written = inside.trim_start().trim_start_matches('<');
    let length = match written.starts_with(url) {
        true => url.len(),
        false => written.find([' ', '\n', '\r', ')', '>']).unwrap_or(written.len()),
    };
    let start = source.end - written.len();
    Some(start..start + length)
}
