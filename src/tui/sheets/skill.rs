//! The first tab: how the skill stands, what Claude reads of it, and its body.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Scene;
use crate::agent::claude::{Entry, Holder, Status};
use crate::analysis::lint;
use crate::rank;
use crate::render::{Format, Theme, mark};
use crate::skill::Reading;
use crate::tui::reader::Place;
use crate::tui::sheet::Pen;

/// The sign, the word and the style for how Claude Code treats an entry.
pub fn standing(entry: &Entry, theme: &Theme) -> (&'static str, &'static str, Style) {
    let label = entry.status.label();
    match &entry.status {
        status if !status.is_loaded() => ("✗", label, theme.error),
        Status::Off => ("○", label, theme.muted),
        _ if entry.misreading().is_some() => ("✗", "misread", theme.error),
        Status::Listed => ("●", label, theme.good),
        Status::Dropped => ("◐", label, theme.warning),
        Status::NameOnly => ("◐", label, theme.info),
        Status::Conditional => ("◇", label, theme.info),
        Status::ManualOnly => ("○", "manual", theme.muted),
        Status::UserOnly => ("○", "user-only", theme.muted),
        _ => ("○", label, theme.muted),
    }
}

impl Scene {
    /// The row that every tab opens with.
    pub(super) fn name(&self, pen: &mut Pen, entry: usize) {
        let (entry, theme) = (self.entry(entry), pen.theme);
        let (sign, word, style) = standing(entry, theme);
        pen.say([
            Span::styled(&entry.name, theme.title),
            Span::styled(format!("  {}  ", entry.scope.label()), theme.muted),
            Span::styled(format!("{sign}\u{a0}{word}"), style),
        ]);
    }

    /// What Claude would read of `holder`, with the words that met the prompt marked.
    fn description(&self, pen: &mut Pen, holder: Holder, text: &str) {
        let prompt = self.prompt.as_ref().filter(|prompt| !prompt.starts_with('/'));
        let explained = prompt.and_then(|prompt| self.tester().explain(prompt, holder));
        let mut line = Line::from(Span::raw(text));
        if let Some((_, why)) = explained.filter(|(candidate, _)| candidate.text == text) {
            let against = pen.theme.error.crossed_out();
            for (words, style) in [(why.matches, pen.theme.matched), (why.against, against)] {
                let in_text = words.into_iter().filter(|met| met.place == rank::Place::Text);
                line = mark(&line, &in_text.map(|met| met.range).collect::<Vec<_>>(), style);
            }
        }
        pen.say(line);
    }

    pub(super) fn skill(&self, pen: &mut Pen, at: usize, place: &Place) {
        let (entry, theme) = (self.entry(at), pen.theme);
        let skill = &entry.skill;
        if place.is_raw {
            return self.body(pen, at, &skill.path, &skill.text, Format::raw(&skill.path));
        }
        self.name(pen, at);
        if !skill.text.is_empty() {
            self.description(pen, Holder::Entry(at), &self.library().description(at));
        }
        let (sign, _, style) = standing(entry, theme);
        for reason in entry.misreading().into_iter().chain(self.library().reason(at)) {
            pen.gap();
            pen.hang(Span::styled(format!("{sign} "), style), [Span::styled(&reason.cause, style)]);
            if sign == "✗" {
                pen.mend(&reason.mend);
            }
        }
        for (position, capability) in lint::capabilities(self.library(), at).iter().enumerate() {
            if position == 0 {
                pen.heading("Can do and needs", "");
            }
            let (sign, style) =
                if capability.is_warning { ("!", theme.warning) } else { ("·", theme.muted) };
            pen.point(sign, style, &capability.text);
        }
        pen.rule();
        let is_lost = matches!(skill.frontmatter.reading, Reading::Lost(_));
        let text = if is_lost { &skill.text } else { skill.body() };
        pen.sheet.lines_above = skill.text[..skill.text.len() - text.len()].matches('\n').count();
        self.body(pen, at, &skill.path, text, Format::Markdown);
    }

    pub(super) fn bundled(&self, pen: &mut Pen, position: usize) {
        let Some(bundled) = self.library().scan.bundled.get(position) else { return };
        pen.heading(&bundled.name, "bundled with Claude Code");
        self.description(pen, Holder::Bundled(position), bundled.text.as_deref().unwrap_or(""));
    }
}
