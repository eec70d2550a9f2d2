//! Real uses: all of them at a glance, or one skill's with the prompts that led to it.

use ratatui::text::Span;

use super::Scene;
use crate::agent::claude::transcripts::By;
use crate::analysis::history::{DAYS, History, ago};
use crate::base::text::{counted, thousands};
use crate::render::cut;
use crate::tui::sheet::{Pen, Target};
use crate::tui::widgets::share;

const MOST_PROMPTS: usize = 100;
const MOST_SKILLS: usize = 6;

impl Scene {
    pub(super) fn history(&self, pen: &mut Pen, entry: Option<usize>) {
        let environment = &self.library().scan.environment;
        match (&self.known.history, entry) {
            (None, _) => pen.aside("Reading Claude Code's transcripts…"),
            (Some(history), _) if history.transcripts.files == 0 => {
                pen.heading("No transcripts", "");
                let folder = environment.shorten(&environment.transcripts());
                pen.aside(format!("Once Claude Code has kept some in {folder}, this shows which skills were really used, and on which prompts."));
            }
            (Some(history), Some(entry)) => self.uses(pen, history, entry),
            (Some(history), None) => self.overview(pen, history),
        }
    }

    fn overview(&self, pen: &mut Pen, history: &History) {
        let (library, theme) = (self.library(), pen.theme);
        pen.say([history.coverage().into()]);
        if let Some((replay, drift)) = self.known.replay.as_deref() {
            pen.aside(replay.summary());
            if let Some(drift) = drift {
                pen.gap();
                pen.point("!", theme.warning, drift.summary());
                drift
                    .differences
                    .iter()
                    .take(MOST_SKILLS)
                    .for_each(|it| pen.point(" ·", theme.muted, it.to_string()));
            }
        }
        if let Some(most) = history.skills.first() {
            pen.heading("Most used", "");
            for skill in history.skills.iter().take(MOST_SKILLS) {
                pen.meter(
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
            pen.heading("Never used", "x switches them off");
            pen.say([
                format!("{} for {saving} on every request.", counted(unused.len(), "skill")).into()
            ]);
            for skill in unused.iter().take(MOST_SKILLS) {
                let part = share(skill.tier1, dearest.tier1);
                pen.meter(&self.entry(skill.entry).name, part, theme.tier1, thousands(skill.tier1));
            }
        }
        self.misses(pen, history, None);
        let skipped = history.transcripts.skipped;
        if skipped.damaged_rows + skipped.unreadable_files > 0 {
            pen.gap();
            pen.aside(skipped.to_string());
        }
    }

    fn uses(&self, pen: &mut Pen, history: &History, entry: usize) {
        let (name, theme) = (&self.entry(entry).name, pen.theme);
        self.name(pen, entry);
        pen.gap();
        if let Some(skill) = history.of(name) {
            pen.meter(
                "by Claude",
                share(skill.by_model, skill.uses()),
                theme.accent,
                thousands(skill.by_model),
            );
            pen.meter(
                "by you",
                share(skill.by_user, skill.uses()),
                theme.info,
                thousands(skill.by_user),
            );
            pen.heading(&format!("Last {DAYS} days"), skill.last_used.map(ago).unwrap_or_default());
            pen.styled(skill.sparkline(), theme.accent);
            pen.heading("Prompts that led to it", "Enter replays");
            for &(turn, by) in skill.prompts.iter().take(MOST_PROMPTS) {
                prompt(
                    pen,
                    history,
                    turn,
                    if by == By::Model { "Claude chose it" } else { "you called it" },
                );
            }
        } else {
            let cost = counted(crate::analysis::cost::tier1(self.library(), entry), "token");
            pen.say([
                format!("Never used in this period. It costs {cost} on every request.").into()
            ]);
        }
        self.misses(pen, history, Some(name));
    }

    fn misses(&self, pen: &mut Pen, history: &History, skill: Option<&str>) {
        let misses = self.known.replay.iter().flat_map(|replay| &replay.0.misses);
        let misses = misses.filter(|miss| skill.is_none_or(|skill| miss.skill == skill));
        for (position, miss) in misses.take(MOST_PROMPTS).enumerate() {
            if position == 0 {
                pen.heading("Likely misses", "Claude loaded nothing");
            }
            prompt(pen, history, miss.turn, &miss.reason());
        }
    }
}

fn prompt(pen: &mut Pen, history: &History, turn: usize, note: &str) {
    let (turn, theme) = (history.turn(turn), pen.theme);
    pen.spot(Target::Prompt(turn.text.clone()), |pen| {
        pen.point("›", theme.accent, cut(&turn.text, 2 * pen.width.saturating_sub(8)));
    });
    pen.hang("  ".into(), [Span::styled(format!("{} · {note}", ago(turn.at)), theme.muted)]);
}
