//! The budget: who takes it, what would make more fit, and what the selected skill costs it.

use ratatui::text::Span;

use super::context::PreviewContext;
use super::cost::library_cost;
use crate::agent::claude::overrides;
use crate::agent::{Budget, ListedSkill, Switch};
use crate::analysis::budget::{self, BudgetReport};
use crate::base::text::thousands;
use crate::library::SkillId;
use crate::tui::preview::PreviewBuilder;
use crate::tui::widgets::{gauge, share};

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, listed: Option<ListedSkill>) {
    let (library, theme) = (&cx.library, out.theme);
    let report = cx.analysis.budget.get_or_init(|| BudgetReport::of(library));
    match report.fits && !library.assumptions.ignore_budget {
        true => out.bullet("✓", theme.good, &report.verdict),
        false => out.bullet("!", theme.warning, &report.verdict),
    }
    if report.can_be_fitted {
        out.hanging(Span::styled("F ", theme.key), [BudgetReport::FIT.into()]);
    }
    library.listing.caveats.iter().for_each(|caveat| out.bullet("!", theme.warning, caveat));
    if let Some(budget @ &Budget { used, needed, limit, .. }) = library.listing.budget.as_ref() {
        let style = if report.fits && used <= limit { theme.good } else { theme.warning };
        out.heading(&format!("{} of {}", thousands(used), thousands(limit)), budget.unit_label());
        out.paragraph(gauge(share(used, limit), out.width, style, theme));
        let styles = [theme.tier3, theme.tier2, theme.tier1, theme.warning];
        for (&(label, size), style) in report.parts.iter().zip(styles) {
            out.meter(label, share(size, limit.max(needed)), style, thousands(size));
        }
    }
    if let Some(entry) = listed.and_then(ListedSkill::id) {
        switches(cx, out, entry);
    }
    for (position, remedy) in report.remedies.iter().enumerate() {
        if position == 0 {
            out.heading("What would fit", "if you");
        }
        let style = if remedy.still_dropped == 0 { theme.good } else { theme.warning };
        let outcome = Span::styled(remedy.outcome(), style);
        out.hanging(
            Span::styled("→ ", theme.accent),
            [format!("{}: ", remedy.change).into(), outcome],
        );
    }
    library_cost(cx, out);
    if let Some(budget) = &library.listing.budget {
        out.heading("In the list", "");
        let unit = budget.unit_label();
        out.muted(format!(
            "Use is the agent's score for recent use. Size is in {unit}. {}",
            budget.unit_note().unwrap_or_default()
        ));
    }
}

/// What each value of `skillOverrides` for this skill would do to the listing.
fn switches(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    let (library, theme, name) = (&cx.library, out.theme, &cx.entry(entry).name);
    let Ok(session) = library.claude(overrides::FEATURE) else { return };
    out.blank_line();
    cx.header(out, entry);
    if cx.entry(entry).plugin().is_some() {
        return out.muted("A plugin's skill can't be switched by itself. Mark all of them with Space, and o switches the plugin.");
    }
    for switch in [Switch::On, Switch::NameOnly, Switch::UserOnly, Switch::Off] {
        let is_current = session.switch(name) == switch;
        let (sign, style) = if is_current { ("▸ ", theme.text) } else { ("  ", theme.muted) };
        let outcome = budget::outcome_of_switch(library, entry, switch);
        out.styled(format!("{sign}{:<21}{outcome}", switch.label()), style);
    }
}
