//! What the ticked steps come to, and why the selected one is in the plan.

use ratatui::text::Span;

use super::context::PreviewContext;
use crate::agent::claude::overrides::Target;
use crate::analysis::fit::{FitReport, Wishes};
use crate::base::text::{counted, thousands};
use crate::tui::fit::Planning;
use crate::tui::preview::PreviewBuilder;
use crate::tui::widgets::{gauge, left, share};

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, step: Option<usize>) {
    match &cx.analysis.fit.planning {
        Planning::Running(_, 0) => out.muted("Planning…"),
        &Planning::Running(done, total) => {
            out.muted(format!("Trying names: {} of {}", thousands(done), thousands(total)));
            out.paragraph(gauge(share(done, total), out.width, out.theme.accent, out.theme));
        }
        Planning::Refused(cause) => out.bullet("!", out.theme.warning, cause),
        Planning::Done(report) => plan(out, report, &cx.analysis.fit.wishes, step),
    }
}

fn plan(out: &mut PreviewBuilder, report: &FitReport, wishes: &Wishes, step: Option<usize>) {
    let theme = out.theme;
    let (sign, style) = if report.fits() { ("✓", theme.good) } else { ("!", theme.warning) };
    if let Some(budget) = &report.after.listing.budget {
        let (needed, limit) = (budget.needed, budget.limit);
        let over = needed.checked_sub(limit + 1).map(|it| format!(", {} over", thousands(it + 1)));
        let note = format!("{}{}", budget.unit_label(), over.unwrap_or_default());
        out.heading(&format!("{} of {}", thousands(needed), thousands(limit)), note);
        // Over budget, the bar stands for all that is needed, and what has no room stands out.
        let [within, rest] =
            gauge(share(needed.min(limit), needed.max(limit)), out.width, style, theme);
        let excess = Span::styled("▒".repeat(rest.width()), theme.error);
        out.paragraph([within, if needed > limit { excess } else { rest }]);
    }
    out.bullet(sign, style, report.verdict());
    if !report.steps.is_empty() {
        for (name, [before, after]) in report.figures() {
            let label = Span::styled(left(name, 20), theme.muted);
            out.hanging(label, [format!("{:>7} → {}", thousands(before), thousands(after)).into()]);
        }
    }
    if let Some(step) = step.and_then(|step| report.steps.get(step)) {
        out.heading(step.subject(), step.action());
        out.bullet("·", theme.accent, &step.evidence);
        out.bullet("·", theme.accent, step.effect());
        out.muted(step.basis.caveat());
    }
    out.blank_line();
    if report.steps.iter().any(|step| !step.is_ticked) && !report.fits() {
        out.muted("p plans again without the unticked steps.");
    }
    let limits = [
        (!wishes.may_raise).then(|| "the budget".to_owned()),
        (!wishes.kept.is_empty()).then(|| counted(wishes.kept.len(), "skill")),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    if !limits.is_empty() {
        out.muted(format!("You keep {}. With all ticked, p starts afresh.", limits.join(" and ")));
    }
    if !report.steps.is_empty() {
        out.muted(match wishes.target {
            Target::Project => "For this project; P for every project.",
            Target::User => "For every project; P for this one.",
        });
    }
    report.notes.iter().for_each(|note| out.bullet("!", theme.warning, note));
}
