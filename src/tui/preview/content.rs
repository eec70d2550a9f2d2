//! What the preview shows: rows of its own, and perhaps a rendered file below them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use ratatui::text::Line;

use crate::render::{Colour, Format, Heading, Page, Renderer, Theme};
use crate::tui::analysis::Problem;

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
    /// A skill's file, and a new text for it.
    Draft(PathBuf, String),
    /// Starts one, after asking, or cancels it.
    LiveTuning,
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
    pub(super) fn new(
        text: &str,
        format: Format,
        width: usize,
        theme: &Theme,
        shown: Option<&Self>,
    ) -> Self {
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
    /// Those in `head`.
    pub head_headings: Vec<Heading>,
    pub body: Option<RenderedFile>,
    /// The lines of the file above the body's text: the frontmatter, where that is not shown.
    pub lines_above: usize,
    /// Whether anything in it has been covered.
    pub has_secrets: bool,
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

    /// Each with its row in the whole preview.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &Heading)> {
        let in_body = self.body.iter().flat_map(|body| &body.page.headings);
        let in_body = in_body.map(|heading| (self.head.len() + heading.row, heading));
        let in_head = self.head_headings.iter().map(|heading| (heading.row, heading));
        in_head.chain(in_body).filter(|(_, heading)| !heading.title.trim().is_empty())
    }

    pub fn height(&self) -> usize {
        self.head.len() + self.body_lines().len()
    }
}
