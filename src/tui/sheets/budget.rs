//! The budget: who takes it, what would make more fit, and what the selected skill costs it.

use ratatui::text::Span;

use super::Scene;
use crate::agent::claude::{Holder, Switch};
use crate::analysis::cost::ListingCost;
use crate::base::text::{counted, thousands};
use crate::tui::sheet::Pen;
use crate::tui::widgets::{gauge, share};

impl Scene {
    pub(super) fn budget(&self, pen: &mut Pen, holder: Option<Holder>) {
        let (library, theme) = (self.library(), pen.theme);
        let (listing, dropped) = (&library.listing, library.dropped_count());
        let (used, budget) = (listing.used(), listing.budget);
        let style = if dropped > 0 || used > budget { theme.warning } else { theme.good };
        pen.heading(&format!("{} of {}", thousands(used), thousands(budget)), "columns");
        pen.say(gauge(share(used, budget), pen.width, style, theme));
        let names = listing.fixed.saturating_sub(listing.bundled);
        for (label, width, style) in [
            ("bundled skills", listing.bundled, theme.tier3),
            ("names", names, theme.tier2),
            ("descriptions", used - listing.fixed, theme.tier1),
            ("left out", listing.needed() - used, theme.warning),
        ] {
            pen.meter(label, share(width, budget), style, thousands(width));
        }
        pen.gap();
        match dropped {
            _ if library.assumptions.ignore_budget => {
                pen.point("!", theme.warning, "The budget is being ignored; b applies it again.")
            }
            0 => pen.point("✓", theme.good, "Every description fits."),
            _ => pen.point(
                "!",
                theme.warning,
                format!("Claude sees only the name of {}.", counted(dropped, "skill")),
            ),
        }
        if let Some(entry) = holder.and_then(Holder::entry) {
            self.switches(pen, entry);
        }
        for (position, remedy) in
            self.known.remedies.get_or_init(|| library.remedies()).iter().enumerate()
        {
            if position == 0 {
                pen.heading("What would fit", "if you");
            }
            let outcome = match remedy.still_dropped {
                0 => Span::styled("all\u{a0}fit", theme.good),
                left => Span::styled(format!("{} still dropped", thousands(left)), theme.warning),
            };
            pen.hang(
                Span::styled("→ ", theme.accent),
                [format!("{}: ", remedy.change).into(), outcome],
            );
            if !remedy.switched_off.is_empty() {
                let first =
                    remedy.switched_off.iter().take(8).map(|&entry| &*library.entries[entry].name);
                let names = crate::base::text::one_line(&first.collect::<Vec<_>>().join(", "));
                pen.hang(
                    Span::raw("  "),
                    [Span::styled(format!("starting with {names}"), theme.muted)],
                );
            }
        }
        self.library_cost(pen, self.known.listing_cost.unwrap_or_else(|| ListingCost::of(library)));
    }

    /// What each value of `skillOverrides` for this skill would do to the listing.
    fn switches(&self, pen: &mut Pen, entry: usize) {
        let (library, theme, name) = (self.library(), pen.theme, &self.entry(entry).name);
        pen.gap();
        self.name(pen, entry);
        if self.entry(entry).plugin().is_some() {
            return pen.aside("A plugin's skill can't be switched by itself; disable the plugin with /plugin in Claude Code.");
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
            pen.styled(format!("{sign}{:<21}{outcome}", switch.label()), style);
        }
    }
}
