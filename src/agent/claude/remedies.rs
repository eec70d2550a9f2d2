//! What would fit the budget if the user changed something.

use super::{Assumptions, Holder, Library, Switch};
use crate::base::text::{counted, thousands};

/// A description cut shorter than this says too little to be worth listing.
const SHORTEST_USEFUL: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub change: String,
    /// How many of the user's descriptions would still be dropped.
    pub still_dropped: usize,
    /// The entries that the change would switch off.
    pub switched_off: Vec<usize>,
}

impl Library {
    /// How many of the user's descriptions are dropped for budget.
    pub fn dropped_count(&self) -> usize {
        self.listing.dropped().filter(|claim| matches!(claim.holder, Holder::Entry(_))).count()
    }

    /// Changes that would each bring descriptions back, the most effective first.
    pub fn remedies(&self) -> Vec<Remedy> {
        let dropped = self.dropped_count();
        if dropped == 0 {
            return Vec::new();
        }
        let tried = |change: String, assume: &dyn Fn(&mut Assumptions)| Remedy {
            change,
            still_dropped: self.assuming(assume).dropped_count(),
            switched_off: Vec::new(),
        };
        let needed = self.listing.needed();
        let window = (self.model.window * self.model.characters_per_token()) as f64;
        let share = ((needed as f64 / window * 1000.0).ceil() / 1000.0).min(1.0);
        let raise = match self
            .scan
            .settings
            .variable(&self.scan.environment, super::release::BUDGET_VARIABLE)
        {
            Some(_) => format!("set {} to {needed}", super::release::BUDGET_VARIABLE),
            None => format!("set skillListingBudgetFraction to {share}"),
        };
        let mut remedies = vec![
            tried(raise, &|assumed| assumed.budget_fraction = Some(share)),
            tried("set disableBundledSkills to true".into(), &|assumed| {
                assumed.without_bundled = true
            }),
        ];
        let spare = self.fewest_to_switch_off();
        let switch_off =
            format!("switch off {} (the least used, longest first)", counted(spare.len(), "skill"));
        let switched = tried(switch_off, &|assumed| {
            assumed
                .switches
                .extend(spare.iter().map(|&entry| (self.entries[entry].name.clone(), Switch::Off)));
        });
        remedies.push(Remedy { switched_off: spare, ..switched });
        remedies.extend(self.longest_that_fits().map(|width| Remedy {
            change: format!("shorten every description to {} columns", thousands(width)),
            still_dropped: 0,
            switched_off: Vec::new(),
        }));
        remedies.retain(|remedy| remedy.still_dropped < dropped);
        remedies.sort_by_key(|remedy| remedy.still_dropped);
        remedies
    }

    fn fewest_to_switch_off(&self) -> Vec<usize> {
        let mut claims: Vec<_> = self.listing.claims.iter().collect();
        claims.sort_by(|a, b| a.usage.total_cmp(&b.usage).then(b.width.cmp(&a.width)));
        let mut excess = self.listing.needed().saturating_sub(self.listing.budget);
        let needed = self.needed_entries();
        let switchable = claims.iter().filter_map(|claim| match claim.holder {
            Holder::Entry(entry)
                if self.entries[entry].plugin().is_none() && !needed.contains(&entry) =>
            {
                Some(entry)
            }
            _ => None,
        });
        let enough = switchable.take_while(|&entry| {
            let freed = super::listing::width(&self.full_line(entry)) + 1;
            let left = excess.saturating_sub(freed);
            std::mem::replace(&mut excess, left) > 0
        });
        enough.collect()
    }

    fn longest_that_fits(&self) -> Option<usize> {
        let room = self.listing.budget.checked_sub(self.listing.fixed)?;
        let fits = |cap: &usize| {
            self.listing.claims.iter().map(|claim| claim.width.min(cap + 2)).sum::<usize>() <= room
        };
        (SHORTEST_USEFUL..self.scan.settings.longest_description() * 2)
            .step_by(10)
            .take_while(fits)
            .last()
    }
}
