//! A greedy search for the few changes that settle most prompts, and cost the skill none of its own.

use super::probes::{Score, Source};
use super::trial::{Comparison, Trial, Variant};
use super::wording::{Revision, Step};
use super::{rivals, steps};

/// The log odds by which a cut must lower the skill on the prompts that it should leave, if it turns none.
const LEAST_FALL: f32 = 0.15;
/// A draft whose own prompts fall by more than this share of that has only weakened the description.
const OWN_FALL: f32 = 0.6;
/// Any added sentence moves the log odds by about this much.
const DILUTION: f32 = 0.4;
/// Of the description's bytes.
const MOST_CUT: f32 = 0.4;
const MOST_CEDED: usize = 2;
/// How many of the last revisions get the check on the whole library.
const MOST_CHECKED: usize = 3;

pub struct Found {
    pub revision: Revision,
    pub variant: Variant,
    /// Positions of its own phrases that were cut, and that it then loses.
    pub ceded: Vec<usize>,
}

/// A revision that does no harm, against the file as it is.
struct Tried {
    found: Found,
    /// The prompts that it turns right count twice, and those that it brings closer once.
    settled: usize,
    /// By how much it lowers the skill on the prompts that it should leave.
    fall: f32,
}

/// The outer `None` is a cancel.
pub fn sharper(trial: &Trial) -> Option<Option<Found>> {
    let mut search = Search { trial, path: Vec::new() };
    for wordings in steps::boundaries(trial)? {
        let tried: Option<Vec<_>> =
            wordings.into_iter().map(|it| search.attempt(&[it], true)).collect();
        let best = tried?.into_iter().flatten().max_by(|a, b| a.rank().total_cmp(&b.rank()));
        // A model reads a boundary far better than the estimate does, so the first need only do no harm.
        search.path.extend(best.filter(|it| {
            search.path.last().map_or(it.rank() > -DILUTION, |last| it.settled > last.settled)
        }));
    }
    let mut kept = search.path.len();
    let mut idle = Vec::new();
    for cut in steps::cuts(trial)? {
        match search.attempt(std::slice::from_ref(&cut), true)? {
            Some(tried) if search.is_better(&tried) => search.path.push(tried),
            Some(_) => idle.push(cut),
            None => {}
        }
    }
    // Clauses that say the same stand in for each other, so only cutting all of them shows.
    if idle.len() > 1 {
        let together = search.attempt(&idle, true)?;
        search.path.extend(together.filter(|it| search.is_better(it)));
    }
    // Cuts after the last one that settled a prompt bought nothing.
    let settled = search.so_far(|it| it.settled);
    kept = kept.max(
        search
            .path
            .iter()
            .position(|it| settled > 0 && it.settled == settled)
            .map_or(0, |at| at + 1),
    );
    search.path.truncate(kept);
    for claim in steps::claims(trial)? {
        let tried = search.attempt(&[claim], false)?;
        search.path.extend(tried.filter(|it| it.settled > search.so_far(|it| it.settled)));
    }

    search.path.retain(|it| it.settled > 0);
    for Tried { found, .. } in search.path.into_iter().rev().take(MOST_CHECKED) {
        let whole = judge(trial, found.revision, trial.variant(found.variant.file)?);
        if let Some(Tried { found, .. }) = whole
            && trial.holds_tests(&found.variant)?
        {
            return Some(Some(found));
        }
    }
    Some(None)
}

struct Search<'t> {
    trial: &'t Trial<'t>,
    /// Each has the steps of the one before, and more.
    path: Vec<Tried>,
}

impl Tried {
    fn rank(&self) -> f32 {
        self.settled as f32 + self.fall
    }
}

impl Search<'_> {
    fn so_far<T: Default>(&self, measure: impl Fn(&Tried) -> T) -> T {
        self.path.last().map(measure).unwrap_or_default()
    }

    fn is_better(&self, tried: &Tried) -> bool {
        let settled = self.so_far(|it| it.settled);
        tried.settled > settled
            || (tried.settled == settled && tried.fall >= self.so_far(|it| it.fall) + LEAST_FALL)
    }

    /// What the path comes to with `steps`. One that `only_narrows` is not tried on what the skill already leaves.
    fn attempt(&self, steps: &[Step], only_narrows: bool) -> Option<Option<Tried>> {
        let (trial, so_far) = (self.trial, self.so_far(|it| it.found.revision.clone()));
        let revision = steps.iter().cloned().fold(so_far, Revision::with);
        let cut: usize = trial.wording.removed(&revision).map(str::len).sum();
        let whole = trial.library.entries[trial.skill].description.len();
        let file =
            trial.wording.file_after(&revision).filter(|_| cut as f32 <= MOST_CUT * whole as f32);
        let Some(file) = file else { return Some(None) };
        let variant = trial
            .variant_on(file, |probe, score| !only_narrows || probe.is_wanted || !score.is_right)?;
        Some(judge(trial, revision, variant))
    }
}

/// `None` if it does harm.
fn judge(trial: &Trial, revision: Revision, variant: Variant) -> Option<Tried> {
    let Comparison { fixed, broken, weakened, eased, released } =
        trial.compare(&trial.scores, &variant.scores);
    let is_cut = |&at: &usize| {
        let probe = &trial.probes[at];
        matches!(probe.source, Source::Clause | Source::Quotation)
            && trial.wording.removed(&revision).any(|text| text.contains(&probe.prompt))
    };
    let goes_to_rival = |&at: &usize| {
        let winner = variant.scores[at].winner.and_then(|(skill, _)| skill.id());
        let mut reached = trial.probes.iter().zip(&trial.scores).filter(|it| !it.1.is_right);
        winner.is_some() && reached.any(|(probe, _)| probe.source.rival() == winner)
    };
    let fall = |probes: &[usize]| {
        let odds = |scores: &[Score]| probes.iter().map(|&at| scores[at].odds).sum::<f32>();
        (odds(&trial.scores) - odds(&variant.scores)) / probes.len().max(1) as f32
    };
    let mut own = trial.positions(|probe, score| probe.is_wanted && score.is_right);
    own.retain(|at| !is_cut(at));
    let (own_fall, fall) =
        (fall(&own), fall(&trial.positions(|probe, score| probe.is_taken(score))));
    // An author's test outweighs a scrap of the description.
    let fixes_test = fixed.iter().any(|&at| trial.probes[at].source.is_test());
    let is_harmless = broken.iter().all(|at| {
        is_cut(at) && (goes_to_rival(at) || (fixes_test && variant.scores[*at].winner.is_none()))
    }) && broken.len() <= MOST_CEDED
        && weakened.iter().all(is_cut)
        && own_fall <= (OWN_FALL * fall).max(DILUTION)
        && trial.new_finding(&variant).is_none();
    // Its own quotations come and go with any change of length.
    let turned = fixed.iter().filter(|&&at| trial.probes[at].source != Source::Quotation).count();
    let conceded = rivals::contested(trial).iter().filter(|it| is_cut(it)).count();
    let settled = 2 * turned + eased.len() + released.len() + conceded;
    is_harmless.then_some(Tried {
        found: Found { revision, variant, ceded: broken },
        settled,
        fall,
    })
}
