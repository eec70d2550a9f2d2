//! The state that pages are written from.

use std::sync::Arc;

use ratatui::text::Span;

use crate::agent::Entry;
use crate::library::{Library, SkillId};
use crate::render::Theme;
use crate::tui::analysis::Analysis;
use crate::tui::cover::Cover;
use crate::tui::preview::{PreviewBuilder, RenderedFile};
use crate::tui::prompt::BestSkill;
use crate::tui::prompt::explain::Tried;
use crate::tui::widgets::status_sign;

pub struct PreviewContext {
    pub analysis: Analysis,
    pub theme: Arc<Theme>,
    pub cover: Cover,
    pub width: usize,
    pub prompt: Option<String>,
    pub best: Option<BestSkill>,
    /// The file on the screen, which is reused if it has not changed.
    pub shown: Option<RenderedFile>,
    pub library: Arc<Library>,
}

impl PreviewContext {
    pub(super) fn entry(&self, skill: SkillId) -> &Entry {
        &self.library.entries[skill]
    }

    pub(super) fn tried(&self) -> Option<Tried<'_>> {
        Some(Tried { prompt: self.prompt.as_deref()?, best: self.best.as_ref() })
    }

    /// The row that every tab opens with.
    pub(super) fn header(&self, out: &mut PreviewBuilder, entry: SkillId) {
        let (entry, theme) = (self.entry(entry), out.theme);
        let (sign, word, style) = status_sign(entry, theme);
        out.paragraph([
            Span::styled(&entry.name, theme.title),
            Span::styled(format!("  {}  ", entry.scope.label()), theme.muted),
            Span::styled(format!("{sign}\u{a0}{word}"), style),
        ]);
    }
}
