//! Takes the least harmful steps until the listing fits.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::Candidates;
use super::offers::{Offer, Tier};
use super::step::{Basis, Step};
use crate::agent::Status;
use crate::agent::claude::Session;
use crate::agent::claude::overrides::{Override, Target};
use crate::analysis::Monitor;
use crate::analysis::history::History;
use crate::analysis::tester::Tester;
use crate::library::Library;

/// Past this share of the context window, guesses come before a larger budget.
pub const FAIR_WINDOW_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Wishes {
    /// The names of skills, and the ids of plugins, to leave as they are.
    pub kept: FxHashSet<String>,
    pub may_raise: bool,
    pub target: Target,
}

impl Default for Wishes {
    fn default() -> Self {
        Self { kept: FxHashSet::default(), may_raise: true, target: Target::Project }
    }
}

pub struct Planner<'a> {
    pub library: &'a Library,
    pub session: &'a Session,
    pub candidates: &'a Candidates<'a>,
    pub may_raise: bool,
}

/// The library, were these steps taken.
pub fn assuming<'s>(library: &Library, steps: impl IntoIterator<Item = &'s Step>) -> Library {
    library.assuming(|it| steps.into_iter().for_each(|step| step.change.assume(it)))
}

/// What everything would take, and the limit.
pub fn sizes(library: &Library) -> (usize, usize) {
    library.listing.budget.as_ref().map_or((0, 0), |it| (it.needed, it.limit))
}

impl Planner<'_> {
    pub fn plan(&self, tester: &Tester, history: &History, monitor: Monitor) -> Option<Vec<Step>> {
        let (needed, limit) = sizes(self.library);
        let ceiling = match self.may_raise {
            true => limit.max((self.session.window_columns() * FAIR_WINDOW_SHARE) as usize - 1),
            false => limit,
        };
        let full =
            tester.for_library(Arc::new(self.library.assuming(|it| it.ignore_budget = true)));
        let mut offers = self.candidates.offers(
            self.library,
            &full,
            history,
            [needed - limit, needed.saturating_sub(ceiling)],
            monitor,
        )?;
        offers.sort_by(|a, b| a.tier.cmp(&b.tier).then(a.loss.total_cmp(&b.loss)));
        let up_to = |tier| &offers[..offers.partition_point(|it| it.tier <= tier)];
        let all_of = |tier| up_to(tier).iter().map(|it| it.step.clone()).collect::<Vec<_>>();

        if let Some(steps) = self.fewest(up_to(Tier::Harmless), &[], limit) {
            return Some(steps);
        }
        let harmless = all_of(Tier::Harmless);
        if self.may_raise {
            let guesses = &up_to(Tier::Shorten)[harmless.len()..];
            let mut steps =
                self.fewest(guesses, &harmless, ceiling).unwrap_or_else(|| all_of(Tier::Shorten));
            let raise = self.session.raise_to(sizes(&assuming(self.library, &steps)).0);
            let columns = raise.limit.saturating_sub(limit);
            let step = Step::new(Override::Budget(raise), Basis::Raise, String::new(), columns);
            steps.extend((columns > 0).then_some(step));
            return Some(steps);
        }
        let fitting = self.fewest(&offers, &[], limit);
        Some(fitting.unwrap_or_else(|| self.short_of_fitting(harmless, all_of(Tier::Shorten))))
    }

    /// Where nothing makes it fit, guesses are worth it only if they bring another description back.
    fn short_of_fitting(&self, harmless: Vec<Step>, with_guesses: Vec<Step>) -> Vec<Step> {
        let [without, with] = [&harmless, &with_guesses].map(|it| assuming(self.library, it));
        let mut pairs = without.entries.iter().zip(&with.entries);
        let helps = pairs.any(|(a, b)| a.status.is_over_budget() && b.status == Status::Listed);
        if helps { with_guesses } else { harmless }
    }

    /// `given`, and the first of `offers` that bring the listing within `limit`, less any that the
    /// later ones make needless. The listing itself is the judge, as one step can uncover another line.
    fn fewest(&self, offers: &[Offer], given: &[Step], limit: usize) -> Option<Vec<Step>> {
        let mut wanted = sizes(&assuming(self.library, given)).0.saturating_sub(limit);
        loop {
            let steps = [given, &take(offers, wanted)?].concat();
            match sizes(&assuming(self.library, &steps)).0.saturating_sub(limit) {
                0 => return Some(steps),
                excess => wanted += excess,
            }
        }
    }
}

/// The first of `offers` that free `wanted` columns, less any that the later ones make needless.
fn take(offers: &[Offer], wanted: usize) -> Option<Vec<Step>> {
    let (mut taken, mut freed) = (Vec::new(), 0);
    let mut offers = offers.iter();
    while freed < wanted {
        let step = &offers.next()?.step;
        freed += step.columns;
        taken.push(step);
    }
    // A skill's removal counts only its name, as its description is in an earlier offer.
    let (mut steps, mut positions) = (Vec::<Step>::new(), FxHashMap::<_, usize>::default());
    for step in taken.into_iter().rev() {
        match positions.get(&(step.change.section(), step.subject())) {
            Some(&position) => steps[position].columns += step.columns,
            None if freed - step.columns >= wanted => freed -= step.columns,
            None => {
                positions.insert((step.change.section(), step.subject()), steps.len());
                steps.push(step.clone());
            }
        }
    }
    steps.reverse();
    Some(steps)
}
