//! The budget: who takes it, what would make more fit, and what the selected skill costs it.

use ratatui::text::Span;

use super::context::PreviewContext;
use super::cost::library_cost;
use crate::agent::claude::{Holder, Switch};
use crate::analysis::cost::ListingCost;
use crate::base::text::{counted, thousands};
use crate::tui::analysis::SkillId;
use crate::tui::preview::PreviewBuilder;
use crate::tui::widgets::{gauge, share};

pub fn page(cx: &PreviewContext, out: &mut PreviewBuilder, holder: Option<Holder>) {
    let (library, theme) = (&cx.library, out.theme);
    let (listing, dropped) = (&library.listing, library.dropped_count());
    let (used, budget) = (listing.used(), listing.budget);
    let style = if dropped > 0 || used > budget { theme.warning } else { theme.good };
    out.heading(&format!("{} of {}", thousands(used), thousands(budget)), "columns");
    out.paragraph(gauge(share(used, budget), out.width, style, theme));
    let names = listing.fixed.saturating_sub(listing.bundled);
    for (label, width, style) in [
        ("bundled skills", listing.bundled, theme.tier3),
        ("names", names, theme.tier2),
        ("descriptions", used - listing.fixed, theme.tier1),
        ("left out", listing.needed() - used, theme.warning),
    ] {
        out.meter(label, share(width, budget), style, thousands(width));
    }
    out.blank_line();
    match dropped {
        _ if library.assumptions.ignore_budget => {
            out.bullet("!", theme.warning, "The budget is being ignored; b applies it again.")
        }
        0 => out.bullet("✓", theme.good, "Every description fits."),
        _ => out.bullet(
            "!",
            theme.warning,
            format!("Claude sees only the name of {}.", counted(dropped, "skill")),
        ),
    }
    if let Some(entry) = holder.and_then(Holder::entry) {
        switches(cx, out, entry);
    }
    for (position, remedy) in
        cx.analysis.remedies.get_or_init(|| library.remedies()).iter().enumerate()
    {
        if position == 0 {
            out.heading("What would fit", "if you");
        }
        let outcome = match remedy.still_dropped {
            0 => Span::styled("all\u{a0}fit", theme.good),
            left => Span::styled(format!("{} still dropped", thousands(left)), theme.warning),
        };
        out.hanging(
            Span::styled("→ ", theme.accent),
            [format!("{}: ", remedy.change).into(), outcome],
        );
        if !remedy.switched_off.is_empty() {
            let first =
                remedy.switched_off.iter().take(8).map(|&entry| &*library.entries[entry].name);
            let names = crate::base::text::one_line(&first.collect::<Vec<_>>().join(", "));
            out.hanging(
                Span::raw("  "),
                [Span::styled(format!("starting with {names}"), theme.muted)],
            );
        }
    }
    library_cost(cx, out, cx.analysis.listing_cost.unwrap_or_else(|| ListingCost::of(library)));
}

/// What each value of `skillOverrides` for this skill would do to the listing.
fn switches(cx: &PreviewContext, out: &mut PreviewBuilder, entry: SkillId) {
    let (library, theme, name) = (&cx.library, out.theme, &cx.entry(entry).name);
    out.blank_line();
    cx.header(out, entry);
    if cx.entry(entry).plugin().is_some() {
        return out.muted("A plugin's skill can't be switched by itself; disable the plugin with /plugin in Claude Code.");
    }
    for switch in [Switch::On, Switch::NameOnly, Switch::UserOnly, Switch::Off] {
        let assumed = library.assuming(|it| it.switches.extend([(name.clone(), switch)]));
        let is_current = library.switch(name) == switch;
        let (sign, style) = if is_current { ("▸ ", theme.text) } else { ("  ", theme.muted) };
        let outcome = match assumed.dropped_count() {
            0 => format!(
                "{} free",
                thousands(assumed.listing.budget.saturating_sub(assumed.listing.used()))
            ),
            dropped => format!("{} dropped", thousands(dropped)),
        };
        out.styled(format!("{sign}{:<21}{outcome}", switch.label()), style);
    }
}
