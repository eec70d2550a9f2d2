//! The first tab: how the skill stands, what the model reads of it, and its body.

use ratatui::text::Span;

use super::context::PreviewContext;
use super::file::body;
use crate::agent::ListedSkill;
use crate::library::SkillId;
use crate::render::Format;
use crate::tui::preview::{Location, PreviewBuilder};
use crate::tui::prompt::explain::description;
use crate::tui::widgets::status_sign;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, at: SkillId, location: &Location) {
    let (entry, theme) = (cx.entry(at), out.theme);
    let skill = entry.skill();
    if location.is_raw {
        return body(cx, out, at, &skill.path, &skill.text, Format::raw(&skill.path));
    }
    cx.header(out, at);
    // What stands in its way comes first, since a description can fill the pane.
    let (sign, _, style) = status_sign(entry, theme);
    let misreading = cx.library.misreading(at).filter(|_| entry.status.is_loaded());
    for reason in misreading.iter().chain(&entry.reason).chain(&entry.race) {
        out.hanging(Span::styled(format!("{sign} "), style), [Span::styled(&reason.cause, style)]);
        if sign == "✗" {
            out.advice(&reason.remedy);
        }
    }
    if misreading.is_some() || entry.reason.is_some() || entry.race.is_some() {
        out.blank_line();
    }
    if !skill.text.is_empty() {
        description(out, &cx.analysis, cx.tried(), ListedSkill::Own(at), &entry.description);
    }
    for (position, capability) in cx.analysis.capabilities(at).iter().enumerate() {
        if position == 0 {
            out.heading("Can do and needs", "");
        }
        let (sign, style) =
            if capability.is_warning { ("!", theme.warning) } else { ("·", theme.muted) };
        out.bullet(sign, style, &capability.text);
    }
    out.rule();
    let is_lost = misreading.is_some() || entry.reading.rejection.is_some();
    let text = if is_lost { &skill.text } else { skill.body() };
    out.preview.lines_above = skill.text[..skill.text.len() - text.len()].matches('\n').count();
    body(cx, out, at, &skill.path, text, Format::Markdown);
}

pub fn bundled(cx: &PreviewContext, out: &mut PreviewBuilder, position: usize) {
    let Some(bundled) = cx.library.bundled.get(position) else { return };
    out.heading(&bundled.name, format!("bundled with {}", cx.library.profile().name));
    description(
        out,
        &cx.analysis,
        cx.tried(),
        ListedSkill::Bundled(position),
        bundled.text.as_deref().unwrap_or(""),
    );
}
