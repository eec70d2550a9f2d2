//! How full the listing's budget is, and what would make more fit.

use crate::agent::{Assumptions, Budget, Status, Switch};
use crate::analysis::fit::FitReport;
use crate::base::text::{counted, thousands};
use crate::library::{Library, SkillId};

/// A description cut shorter than this says too little to be worth listing.
const SHORTEST_USEFUL: usize = 80;
/// Advice to shorten descriptions is rounded down to this.
const LENGTH_STEP: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BudgetReport {
    /// What the used part is spent on, and last what there is no room for, with their sizes.
    pub parts: Vec<(&'static str, usize)>,
    /// Whether everything fits, in a sentence.
    pub verdict: String,
    pub fits: bool,
    /// The most effective first.
    pub remedies: Vec<Remedy>,
    /// Whether `fit` has something to do.
    pub can_be_fitted: bool,
}

/// A change that would bring descriptions back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub change: String,
    /// How many of the user's skills would still lose something.
    pub still_dropped: usize,
}

/// How much the listing takes, as a clause.
pub fn summary(library: &Library) -> String {
    let Some(budget) = &library.listing.budget else {
        return format!("the listing has no budget in {}", library.title());
    };
    let losses = losses(library).map_or(String::new(), |losses| format!(", with {losses}"));
    let ([used, limit], unit) = ([budget.used, budget.limit].map(thousands), budget.unit_label());
    format!("the listing takes {used} of {limit} {unit} in {}{losses}", library.title())
}

/// What the budget takes from the user's skills: `3 descriptions dropped and 1 skill left out`.
fn losses(library: &Library) -> Option<String> {
    let kinds = [
        (Status::Cut, "description", "cut short"),
        (Status::Dropped, "description", "dropped"),
        (Status::Omitted, "skill", "left out"),
    ];
    let losses = kinds.into_iter().filter_map(|(status, noun, fate)| {
        let count = library.entries.iter().filter(|entry| entry.status == status).count();
        (count > 0).then(|| format!("{} {fate}", counted(count, noun)))
    });
    Some(losses.collect::<Vec<_>>().join(" and ")).filter(|losses| !losses.is_empty())
}

impl BudgetReport {
    /// What `fit` does, after the command or the key for it.
    pub const FIT: &str = "plans the change that loses least, by your real use and tests";

    pub fn of(library: &Library) -> Self {
        let (fits, agent) = (library.over_budget() == 0, library.profile().name);
        let Some(budget) = &library.listing.budget else {
            let verdict = format!("{agent} has no budget: it sends every description.");
            return Self {
                parts: Vec::new(),
                verdict,
                fits,
                remedies: Vec::new(),
                can_be_fitted: false,
            };
        };
        let verdict = match losses(library) {
            _ if library.assumptions.ignore_budget => "The budget is being ignored.".into(),
            None => "Everything fits.".into(),
            Some(losses) => {
                format!(
                    "Over budget: {losses}. Everything would take {} {}.",
                    thousands(budget.needed),
                    budget.unit_label()
                )
            }
        };
        let bundled = budget.bundled.min(budget.used);
        let names = budget.names.min(budget.used - bundled);
        let parts = vec![
            ("bundled skills", bundled),
            ("names", names),
            ("descriptions", budget.used - bundled - names),
            ("left out", budget.needed - budget.used),
        ];
        let remedies = if fits { Vec::new() } else { remedies(library, budget) };
        let can_be_fitted = !fits && library.claude(FitReport::FEATURE).is_ok();
        Self { parts, verdict, fits, remedies, can_be_fitted }
    }
}

impl Remedy {
    /// What the change would come to.
    pub fn outcome(&self) -> String {
        match self.still_dropped {
            0 => "everything fits".into(),
            left => format!("{} still dropped", thousands(left)),
        }
    }
}

/// What the listing would come to if this skill were switched so: `120 free`, or `3 dropped`.
pub fn outcome_of_switch(library: &Library, id: SkillId, switch: Switch) -> String {
    let name = library.entries[id].name.clone();
    let assumed = library.assuming(|it| it.switches.extend([(name, switch)]));
    let budget = assumed.listing.budget.as_ref();
    match assumed.over_budget() {
        0 => format!("{} free", thousands(budget.map_or(0, |it| it.limit.saturating_sub(it.used)))),
        dropped => format!("{} dropped", thousands(dropped)),
    }
}

fn remedies(library: &Library, budget: &Budget) -> Vec<Remedy> {
    let tried = |change: &str, assume: &dyn Fn(&mut Assumptions)| Remedy {
        change: change.to_owned(),
        still_dropped: library.assuming(assume).over_budget(),
    };
    let (raise, raised) = &budget.raise;
    let mut remedies = vec![
        tried(raise, &|assumed| assumed.budget = Some(*raised)),
        tried(&budget.without_bundled, &|assumed| assumed.without_bundled = true),
    ];
    remedies.extend(longest_that_fits(budget).map(|width| Remedy {
        change: format!(
            "shorten every description to {} {}",
            thousands(width),
            budget.unit_label()
        ),
        still_dropped: 0,
    }));
    remedies.retain(|remedy| remedy.still_dropped < library.over_budget());
    remedies.sort_by_key(|remedy| remedy.still_dropped);
    remedies
}

fn longest_that_fits(budget: &Budget) -> Option<usize> {
    let widths = || budget.claims.iter().map(|claim| claim.width);
    let room = budget.limit.checked_sub(budget.needed - widths().sum::<usize>())?;
    // A description's claim may include the `: ` before it.
    let fits = |cap: &usize| widths().map(|width| width.min(cap + 2)).sum::<usize>() <= room;
    (SHORTEST_USEFUL..widths().max()?).step_by(LENGTH_STEP).take_while(fits).last()
}
