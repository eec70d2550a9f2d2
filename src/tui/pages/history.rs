//! Real uses: all of them at a glance, or one skill's with the prompts that led to it.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::claude::transcripts::By;
use crate::analysis::history::{DAYS, History, ago};
use crate::base::text::{counted, thousands};
use crate::library::SkillId;
use crate::tui::preview::{PreviewBuilder, Target};
use crate::tui::widgets::share;

const MOST_PROMPTS: usize = 100;
const MOST_SKILLS: usize = 6;

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, entry: Option<SkillId>) {
    let session = match cx.library.claude(History::FEATURE) {
        Ok(session) => session,
        Err(error) => return out.bullet("!", out.theme.warning, error.to_string()),
    };
    let environment = &session.setup.environment;
    match (&cx.analysis.history, entry) {
        (None, _) => out.muted("Reading Claude Code's transcripts…"),
        (Some(history), _) if history.transcripts.files == 0 => {
            out.heading("No transcripts", "");
            let folder = environment.shorten(&environment.transcripts());
            out.muted(format!("Once Claude Code has kept some in {folder}, this shows which skills were really used, and on which prompts."));
        }
        (Some(history), Some(entry)) => uses(cx, out, history, entry),
        (Some(history), None) => overview(cx, out, history),
    }
}

fn overview(cx: &PreviewContext, out: &mut PreviewBuilder, history: &History) {
    let (library, theme) = (&cx.library, out.theme);
    out.paragraph([history.coverage().into()]);
    cx.analysis.replay.iter().for_each(|replay| out.muted(replay.summary()));
    let discrepancies = &cx.analysis.discrepancies;
    discrepancies.version_note().iter().for_each(|note| out.bullet("!", theme.warning, note));
    if let Some(drift) = &discrepancies.drift {
        out.blank_line();
        out.bullet("!", theme.warning, drift.summary());
        let shown = drift.differences.iter().take(MOST_SKILLS);
        shown.for_each(|it| out.bullet(" ·", theme.muted, it.to_string()));
    }
    if let Some(most) = history.skills.first() {
        out.heading("Most used", "");
        for skill in history.skills.iter().take(MOST_SKILLS) {
            out.name_meter(
                &skill.name,
                share(skill.uses(), most.uses()),
                theme.accent,
                thousands(skill.uses()),
            );
        }
    }
    let unused = history.unused(library);
    if let Some(dearest) = unused.first() {
        let saving = counted(unused.iter().map(|it| it.tier1).sum(), "token");
        out.heading("Never used", "x switches them off");
        out.paragraph([format!(
            "{} for {saving} on every request.",
            counted(unused.len(), "skill")
        )
        .into()]);
        for skill in unused.iter().take(MOST_SKILLS) {
            let part = share(skill.tier1, dearest.tier1);
            out.name_meter(&cx.entry(skill.entry).name, part, theme.tier1, thousands(skill.tier1));
        }
    }
    misses(cx, out, history, None);
    let skipped = history.transcripts.skipped;
    if skipped.damaged_rows + skipped.unreadable_files > 0 {
        out.blank_line();
        out.muted(skipped.to_string());
    }
}

fn uses(cx: &PreviewContext, out: &mut PreviewBuilder, history: &History, entry: SkillId) {
    let (name, theme) = (&cx.entry(entry).name, out.theme);
    cx.header(out, entry);
    out.blank_line();
    if let Some(skill) = history.of(name) {
        out.meter(
            "by Claude",
            share(skill.by_model, skill.uses()),
            theme.accent,
            thousands(skill.by_model),
        );
        out.meter(
            "by you",
            share(skill.by_user, skill.uses()),
            theme.info,
            thousands(skill.by_user),
        );
        out.heading(
            &format!("Last {DAYS} days"),
            skill.last_used.map(|at| format!("last used {}", ago(at))).unwrap_or_default(),
        );
        out.styled(skill.sparkline(), theme.accent);
        out.heading("Prompts that led to it", "Enter replays");
        for &(turn, by) in skill.prompts.iter().take(MOST_PROMPTS) {
            prompt(
                out,
                history,
                turn,
                if by == By::Model { "Claude chose it" } else { "you called it" },
            );
        }
    } else {
        let cost = counted(crate::analysis::cost::tier1(&cx.library, entry), "token");
        out.paragraph([
            format!("Never used in this period. It costs {cost} on every request.").into()
        ]);
    }
    misses(cx, out, history, Some(name));
}

fn misses(cx: &PreviewContext, out: &mut PreviewBuilder, history: &History, skill: Option<&str>) {
    let misses = cx.analysis.replay.iter().flat_map(|replay| &replay.misses);
    let misses = misses.filter(|miss| skill.is_none_or(|skill| miss.skill == skill));
    for (position, miss) in misses.take(MOST_PROMPTS).enumerate() {
        if position == 0 {
            out.heading("Likely misses", "Claude loaded nothing");
        }
        prompt(out, history, miss.turn, &miss.reason());
    }
}

fn prompt(out: &mut PreviewBuilder, history: &History, turn: usize, note: &str) {
    let (turn, theme) = (history.turn(turn), out.theme);
    out.hotspot(Target::Prompt(turn.text.clone()), |out| {
        let text = out.excerpt(&turn.text, 2 * out.width.saturating_sub(8));
        out.bullet("›", theme.accent, text);
    });
    out.hanging("  ".into(), [Span::styled(format!("{} · {note}", ago(turn.at)), theme.muted)]);
}
