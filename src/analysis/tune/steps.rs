//! The changes that might set a description right, the likeliest first.

use super::examples;
use super::language::Language;
use super::parts;
use super::probes::Source;
use super::rivals::{self, Rival};
use super::sentences::{self, Job};
use super::trial::Trial;
use super::wording::Step;
use crate::agent::{Entry, ListedSkill};
use crate::rank::{Candidate, Index};

const MOST_RIVALS: usize = 2;
const MOST_WORDINGS: usize = 2;
const MOST_CUTS: usize = 6;
const MOST_OCCASIONS: usize = 3;
/// A text that fits a prompt less than this is not about it, and changing it would only stir the estimate's noise.
const RELEVANT: f32 = 0.3;
/// Of each side, to judge what a piece of text is about.
const MOST_PROMPTS: usize = 10;
/// A job that fits the other side's prompts by more than the first, and by the second times as well as the sought ones,
/// is both skills'. A sentence that gave it to one would contradict the other's description.
const COMMON: [f32; 2] = [0.4, 0.6];

/// How well a piece of text, as the only description, fits two kinds of prompt.
#[derive(Clone, Copy)]
struct Fit {
    sought: f32,
    /// With the one of those that it fits best.
    best: f32,
    avoided: f32,
}

impl Fit {
    fn is_distinct(self) -> bool {
        self.avoided <= COMMON[0].max(COMMON[1] * self.sought)
    }

    fn contrast(self) -> f32 {
        self.sought - self.avoided
    }
}

/// `items`, with those first whose text fits the probes at `sought` best, and those at `avoided` least.
fn by_fit<T: Sync>(
    trial: &Trial,
    items: Vec<T>,
    text: impl Fn(&T) -> &str + Sync,
    [sought, avoided]: [&[usize]; 2],
) -> Option<Vec<(T, Fit)>> {
    let fits = trial.quietly().map(&items, |item| {
        let index = Index::of(vec![Candidate { name: String::new(), text: text(item).into() }]);
        let [sought, avoided] = [sought, avoided].map(|probes| -> Vec<_> {
            let fit = |at: usize| {
                index.rank(&trial.probes[at].prompt, Vec::new()).probability_of(Some(0))
            };
            examples::spread(probes.to_vec(), MOST_PROMPTS).map(fit).collect()
        });
        let mean = |fits: &[f32]| fits.iter().sum::<f32>() / fits.len().max(1) as f32;
        Fit {
            sought: mean(&sought),
            best: sought.iter().copied().fold(0.0, f32::max),
            avoided: mean(&avoided),
        }
    })?;
    let mut fitted: Vec<_> = items
        .into_iter()
        .zip(fits)
        .filter(|it| it.1.contrast() > 0.0 && it.1.best >= RELEVANT)
        .collect();
    fitted.sort_by(|a, b| b.1.contrast().total_cmp(&a.1.contrast()));
    Some(fitted)
}

/// Its tests that it wins, or without any, its phrases.
fn own_prompts(trial: &Trial) -> Vec<usize> {
    let mut won = trial.positions(|probe, score| probe.is_wanted && score.is_right);
    if won.iter().any(|&at| trial.probes[at].source.is_test()) {
        won.retain(|&at| trial.probes[at].source.is_test());
    }
    won
}

fn language(trial: &Trial) -> Option<Language> {
    Language::of(&trial.library.entries[trial.skill].description)
}

/// For each rival whose prompts it reaches, wordings of one sentence that leaves them to that rival.
pub fn boundaries(trial: &Trial) -> Option<Vec<Vec<Step>>> {
    let Some(language) = language(trial) else { return Some(Vec::new()) };
    let (own, own_prompts) = (&trial.library.entries[trial.skill], own_prompts(trial));
    let of_rival = |(rival, Rival { loses, shares, .. }): (&Entry, &Rival)| {
        let jobs = sentences::jobs(&rival.description, language);
        if jobs.is_empty() && Language::of(&rival.description) != Some(language) {
            return Some(vec![Step::Add(sentences::boundary_by_name(&rival.name, language))]);
        }
        let reached = if loses.is_empty() { shares } else { loses };
        let jobs = by_fit(trial, jobs, |job| &job.words, [reached, &own_prompts])?;
        let jobs = jobs.into_iter().filter(|(_, fit)| fit.is_distinct()).map(|it| it.0);
        let groups = sentences::grouped(jobs.collect(), language).into_iter().take(MOST_WORDINGS);
        Some(
            groups.map(|job| Step::Add(sentences::boundary(&job, &rival.name, language))).collect(),
        )
    };
    let rivals = rivals::of(trial);
    let reached = rivals.iter().filter(|it| it.is_reached(trial));
    let reached = reached.filter_map(|it| Some((&trial.library.entries[it.skill.id()?], it)));
    let is_said = |name: &str| {
        let mut naming = trial.wording.sentences.iter().filter(|it| it.text.contains(name));
        name == own.name || naming.any(|it| name.contains('-') || examples::rules_out(&it.text))
    };
    reached.take(MOST_RIVALS).filter(|(rival, _)| !is_said(&rival.name)).map(of_rival).collect()
}

/// The sentences and the items of lists that fit the prompts which it should leave better than its own.
pub fn cuts(trial: &Trial) -> Option<Vec<Step>> {
    let wording = &trial.wording;
    let reached: Vec<_> = rivals::of(trial).into_iter().filter(|it| it.is_reached(trial)).collect();
    let mut taken = trial.positions(|probe, score| probe.is_taken(score) && probe.source.is_test());
    let has_tests = !taken.is_empty();
    if !has_tests {
        taken.extend(reached.iter().flat_map(|it| it.loses.iter().chain(&it.shares)));
        taken.extend(rivals::contested(trial));
    }
    if taken.is_empty() {
        return Some(Vec::new());
    }
    let sentences = (0..wording.sentences.len()).filter(|&at| parts::job(trial, at).is_none());
    let cuts = sentences.map(Step::Remove).chain(wording.optional_items());
    let cuts = cuts.map(|step| (wording.text_of(&step).to_owned(), step));
    // A lone word is mostly one of the skill's verbs.
    let cuts = cuts
        .filter(|(text, _)| (text.contains(' ') || !text.is_ascii()) && !trial.names_another(text));
    let cuts = cuts.collect();
    let fitted = by_fit(trial, cuts, |(text, _)| text, [&taken, &own_prompts(trial)])?;
    let fitted: Vec<_> = fitted.into_iter().take(MOST_CUTS).map(|(cut, _)| cut).collect();
    // With no test to go by, only what a rival would do in its place can go.
    let allowed = trial.quietly().map(&fitted, |(text, step)| {
        let is_rivals = || {
            let outcome =
                trial.tester.test_without(text, Some(ListedSkill::Own(trial.skill)), true);
            outcome.is_some_and(|it| reached.iter().any(|rival| it.fires.contains(&rival.skill)))
        };
        (has_tests || is_rivals()).then(|| step.clone())
    })?;
    Some(allowed.into_iter().flatten().collect())
}

/// Sentences that might win back what it loses: the body's occasions, and what sets it apart from a rival.
pub fn claims(trial: &Trial) -> Option<Vec<Step>> {
    let Some(language) = language(trial) else { return Some(Vec::new()) };
    // An occasion that a rival wins may well be the rival's.
    let missed =
        trial.positions(|probe, score| probe.source == Source::Body && score.winner.is_none());
    let missed = missed.iter().map(|&at| &*trial.probes[at].prompt).filter(|it| language.has(it));
    let missed: Vec<_> = missed.take(MOST_OCCASIONS).collect();
    let mut claims =
        Vec::from_iter((!missed.is_empty()).then(|| sentences::also_for(&missed, language)));

    let description = &trial.library.entries[trial.skill].description;
    if let Some(rival) = rivals::of(trial).into_iter().find(|it| !it.wins.is_empty()) {
        let name = trial.library.name_of(rival.skill);
        let theirs = trial.positions(|probe, _| {
            probe.source.rival().is_some_and(|id| Some(id) == rival.skill.id())
        });
        let jobs = sentences::jobs(description, language);
        let jobs = by_fit(trial, jobs, |job: &Job| &job.words, [&rival.wins, &theirs])?;
        let jobs = jobs.into_iter().filter(|(_, fit)| fit.is_distinct()).map(|it| it.0);
        let groups = sentences::grouped(jobs.collect(), language);
        let preference = groups.iter().find_map(|job| sentences::preference(job, name, language));
        claims.extend(preference.filter(|_| !description.contains(name)));
    }
    Some(claims.into_iter().map(Step::Add).collect())
}
