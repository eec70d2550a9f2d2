//! The Agents view: what each agent sees of one skill or of all, and how the copies differ.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::AGENTS;
use crate::analysis::portability::{AgentsReport, ComparedSkill, Extent};
use crate::base::text::counted;
use crate::tui::preview::PreviewBuilder;
use crate::tui::widgets::{extent_sign, left};

/// The overview names this many reasons for each agent, and a diff has this many lines.
const MOST_REASONS: usize = 4;
const MOST_DIFF_LINES: usize = 2_000;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, skill: Option<usize>) {
    match cx.analysis.agents.as_deref() {
        None => out.muted("Reading the skills as each agent does…"),
        Some(comparison) => match skill.and_then(|skill| comparison.skills.get(skill)) {
            Some(skill) => one_skill(out, comparison, skill),
            None => overview(out, comparison),
        },
    }
}

fn overview(out: &mut PreviewBuilder, comparison: &AgentsReport) {
    let theme = out.theme;
    out.paragraph([comparison.summary().into()]);
    let legend = Extent::ALL.into_iter().flat_map(|extent| {
        let (sign, style) = extent_sign(extent, theme);
        let label = format!("\u{a0}{}  ", extent.label().replace(' ', "\u{a0}"));
        [Span::styled(sign, style), Span::styled(label, theme.muted)]
    });
    out.paragraph(legend.chain([Span::styled("≠\u{a0}copies\u{a0}differ", theme.muted)]));
    for (position, agent) in AGENTS.iter().enumerate() {
        let profile = agent.profile();
        out.heading(&format!("{} {}", profile.initials, profile.name), comparison.tally(position));
        let reasons = comparison.reasons(position);
        for (sight, names) in reasons.iter().take(MOST_REASONS) {
            let (sign, style) = extent_sign(sight.extent, theme);
            let who = match names[..] {
                [first, _, ..] => format!("{}, such as {first}", counted(names.len(), "skill")),
                _ => names.concat(),
            };
            let cause = sight.reason.as_ref().map_or("", |reason| &reason.cause);
            out.bullet(sign, style, format!("{who}: {cause}"));
        }
        if let Some(rest) = reasons.get(MOST_REASONS..).filter(|rest| !rest.is_empty()) {
            out.muted(format!("  and {}", counted(rest.len(), "other reason")));
        }
    }
    out.blank_line();
    comparison.notes.iter().for_each(|note| out.muted(note));
}

fn one_skill(out: &mut PreviewBuilder, comparison: &AgentsReport, skill: &ComparedSkill) {
    let theme = out.theme;
    out.heading(&skill.name, "");
    let columns = AGENTS.iter().map(|agent| agent.profile().name.len()).max().unwrap_or(0);
    for (agent, sight) in AGENTS.iter().zip(&skill.sights) {
        let (sign, style) = extent_sign(sight.extent, theme);
        let loaded = sight.entry.as_ref().filter(|it| it.status.is_loaded());
        let alias = loaded.filter(|it| it.name != skill.name).map(|it| format!(" as {}", it.name));
        out.hanging(
            Span::styled(format!("{sign} "), style),
            [
                Span::styled(left(agent.profile().name, columns + 2), theme.title),
                Span::styled(sight.word(), style),
                alias.unwrap_or_default().into(),
            ],
        );
        if let Some(reason) = &sight.reason {
            out.hanging("  ".into(), [Span::styled(&reason.cause, theme.muted)]);
            out.advice(&reason.remedy);
        }
    }
    match (skill.copies.len(), skill.has_drifted()) {
        (1, _) => out.heading("One copy", ""),
        (count, false) => out.heading(&format!("{count} copies"), "all alike"),
        (count, true) => out.heading(&format!("{count} copies"), "they have drifted apart"),
    }
    for copy in &skill.copies {
        let (sign, style) =
            if copy.changed.is_empty() { ("·", theme.muted) } else { ("≠", theme.warning) };
        out.bullet(sign, style, comparison.describe(copy));
    }
    let diff = comparison.diff(skill);
    let end = diff.match_indices('\n').nth(MOST_DIFF_LINES).map_or(diff.len(), |(at, _)| at);
    out.diff(&diff[..end]);
    if end < diff.len() {
        out.muted("… `skilltui agents --full` prints the rest");
    }
}
