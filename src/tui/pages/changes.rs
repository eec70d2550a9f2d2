//! What changed for the agent since a git revision: for all skills, or for one.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::analysis::cost::TIER_LABELS;
use crate::analysis::diff::{Change, DiffReport, Level, SkillDiff};
use crate::base::text::thousands;
use crate::tui::changes::{Comparison, level_style};
use crate::tui::preview::{PreviewBuilder, Target};

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, skill: Option<usize>) {
    match &*cx.analysis.changes {
        Comparison::Running { done: 0, .. } => out.muted("Comparing…"),
        Comparison::Running { done, total } => {
            out.muted(format!("Comparing… {} of {}", thousands(*done), thousands(*total)));
        }
        Comparison::Done { report: Err(cause), .. } => {
            out.bullet("!", out.theme.warning, cause);
            out.blank_line();
            out.muted(
                "This view compares skills with a git revision. Start skilltui in their repository, \
                 or give it their folder.",
            );
        }
        Comparison::Done { report: Ok(report), .. } => {
            match skill.and_then(|it| report.skills.get(it)) {
                Some(skill) => one(cx, out, skill),
                None => all(out, report),
            }
        }
    }
}

fn all(out: &mut PreviewBuilder, report: &DiffReport) {
    let theme = out.theme;
    let style = if report.count(Level::Regression) > 0 { theme.error } else { theme.good };
    out.styled(report.headline(), style.bold());
    out.muted(report.summary());
    let mut last = None;
    for (skill, change) in report.changes().filter(|(_, it)| it.level <= Level::Known) {
        if last.replace(skill) != Some(skill) {
            out.heading(skill.unwrap_or("All skills"), "");
        }
        bullet(out, change);
    }
}

fn one(cx: &PreviewContext, out: &mut PreviewBuilder, skill: &SkillDiff) {
    let heading = |out: &mut PreviewBuilder| out.heading(&skill.name, skill.presence().label());
    match cx.analysis.find(&skill.path) {
        Some(_) => out.hotspot(Target::Skill(skill.path.clone()), heading),
        None => heading(out),
    }
    skill.changes.iter().for_each(|change| bullet(out, change));
    out.heading("Tokens", "");
    for (tier, figure) in TIER_LABELS.into_iter().zip(skill.tiers()) {
        out.hanging(Span::styled(format!("{tier:<11}"), out.theme.muted), [figure.into()]);
    }
    let lines = skill.lines();
    if !lines.is_empty() {
        out.heading("Its line in the listing", "");
    }
    for (sign, line) in lines {
        let style = if sign == '-' { out.theme.error } else { out.theme.good };
        out.hanging(
            Span::styled(format!("{sign} "), style.bold()),
            [Span::styled(line.trim_start_matches("- "), style)],
        );
    }
}

fn bullet(out: &mut PreviewBuilder, change: &Change) {
    let write = |out: &mut PreviewBuilder| {
        out.bullet(change.level.sign(), level_style(change.level, out.theme), change.sentence());
    };
    match &change.prompt {
        Some(prompt) => out.hotspot(Target::Prompt(prompt.clone()), write),
        None => write(out),
    }
}
