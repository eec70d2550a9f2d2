//! The model writes prompts and descriptions, the estimate screens them, and live runs judge the best on prompts
//! that its writer never saw.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::drafts::Draft;
use super::probes::Probe;
use super::report::obstacle;
use super::requests::{self, PROMPTS};
use super::trial::{Trial, Variant};
use crate::agent::claude::live::{self, Batch, Failure, Options, Progress, Tally};
use crate::analysis::Monitor;
use crate::analysis::cost::{self, ListingCost};
use crate::analysis::tester::Tester;
use crate::base::text::{counted, thousands};
use crate::library::{Library, SkillId};

/// One for the prompts, and one for the descriptions.
const WRITING_REQUESTS: usize = 2;
/// A description that holds a prompt of this many characters has copied it.
const COPIED: usize = 12;

/// Making one touches nothing, so its cost can be shown first.
pub struct LiveTuning {
    /// With no budget, if that would keep this description out.
    library: Arc<Library>,
    skill: SkillId,
    options: Options,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LiveReport {
    pub headline: String,
    pub candidates: Vec<Candidate>,
    pub held_out: Vec<HeldOut>,
    /// The best candidate, if the live runs bear it out.
    #[serde(skip)]
    pub draft: Option<Draft>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    pub description: String,
    /// How the screening went.
    pub note: String,
    /// Whether it went on to the live runs.
    pub is_best: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeldOut {
    pub prompt: String,
    pub should_trigger: bool,
    pub before: Runs,
    pub after: Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Runs {
    pub fired: usize,
    pub answered: usize,
    pub is_right: bool,
}

impl fmt::Display for Runs {
    /// `✓ 2/3`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", if self.is_right { '✓' } else { '✗' }, self.fired, self.answered)
    }
}

impl LiveTuning {
    pub fn new(library: &Arc<Library>, skill: SkillId, options: Options) -> Result<Self> {
        library.claude(live::FEATURE)?;
        let entry = &library.entries[skill];
        if let Some(reason) = obstacle(library, skill) {
            bail!("{} can't be tuned, as {}; {}", entry.name, reason.cause, reason.remedy);
        }
        let library = match entry.status.is_over_budget() {
            true => Arc::new(library.assuming(|assumed| assumed.ignore_budget = true)),
            false => library.clone(),
        };
        let entry = &library.entries[skill];
        let is_copied = entry.status.is_in_listing()
            && !entry.is_synced
            && entry.scope != crate::agent::Scope::Managed;
        ensure!(is_copied, "a live run can't be given a draft of {}", entry.name);
        Ok(Self { library, skill, options })
    }

    /// What it will cost, as a sentence.
    pub fn cost(&self) -> String {
        let runs = self.options.runs;
        format!(
            "this makes up to {} through Claude Code: {WRITING_REQUESTS} to write prompts and descriptions, which get \
             the skill's text, and {} of {PROMPTS} prompts before and after, each with a listing of about {} tokens \
             on top of Claude Code's own prompt",
            counted(WRITING_REQUESTS + 2 * PROMPTS * runs, "paid request"),
            counted(runs, "run"),
            thousands(ListingCost::of(&self.library).total()),
        )
    }

    /// It blocks, and ends as [`Batch::run`] does. `progress` is told of each stage's requests.
    pub fn run(
        &self,
        cancel: &AtomicBool,
        mut progress: impl FnMut(&str, Progress),
    ) -> Result<LiveReport> {
        let session = self.library.claude(live::FEATURE)?;
        let mut write = |stage, request: String| -> Result<String> {
            let batch = Batch::writing(&session, request, self.options);
            let mut tally = batch.run(cancel, |so_far| progress(stage, so_far))?.remove(0);
            tally.fires().map_err(Failure::clone)?;
            Ok(tally.answers.remove(0).text)
        };
        let tester = Tester::new(self.library.clone());
        let mut trial =
            Trial::new(&tester, self.skill, Monitor::silent(cancel)).context(Failure::Cancelled)?;

        let answer = write("writing prompts", requests::for_prompts(&trial))?;
        let (mut seen, mut held_out) = (Vec::new(), Vec::new());
        for mut kind in requests::prompts_in(&answer, &self.library)? {
            kind.retain(|new| trial.probes.iter().all(|old| old.prompt != new.prompt));
            ensure!(kind.len() >= 2, "Claude wrote too few new prompts to hold any out");
            for (position, probe) in kind.into_iter().enumerate() {
                if position % 2 == 0 { &mut seen } else { &mut held_out }.push(probe);
            }
        }
        trial.add(seen).context(Failure::Cancelled)?;

        let answer = write("writing descriptions", requests::for_descriptions(&trial))?;
        let (candidates, best) =
            screen(&trial, requests::descriptions_in(&answer)?).context(Failure::Cancelled)?;
        let Some(best) = best else {
            let headline =
                "No candidate passed the offline screening, so no live run was spent on one".into();
            return Ok(LiveReport { headline, candidates, ..LiveReport::default() });
        };

        let drafted = self.library.with_draft(self.skill, best.file.clone());
        let before = self.runs(&self.library, &held_out, cancel, |it| progress("before", it))?;
        let after = self.runs(&drafted, &held_out, cancel, |it| progress("after", it))?;
        let rows = held_out.into_iter().zip(before.into_iter().zip(after));
        let rows = rows.map(|(it, (before, after))| HeldOut {
            prompt: it.prompt,
            should_trigger: it.is_wanted,
            before,
            after,
        });
        Ok(self.conclude(Draft::of("live", &trial, best), candidates, rows.collect()))
    }

    fn runs(
        &self,
        library: &Library,
        probes: &[Probe],
        cancel: &AtomicBool,
        progress: impl FnMut(Progress),
    ) -> Result<Vec<Runs>> {
        let name = &library.entries[self.skill].name;
        let batch = Batch::new(
            &library.claude(live::FEATURE)?,
            probes.iter().map(|it| &it.prompt),
            self.options,
        );
        let runs = |(tally, probe): (&Tally, &Probe)| {
            if let Some(failure) = tally.failures.iter().find(|failure| failure.ends_batch()) {
                return Err(failure.clone().into());
            }
            let is_right =
                tally.fires().map_err(Failure::clone)?.contains(&name.as_str()) == probe.is_wanted;
            Ok(Runs { fired: tally.count(name), answered: tally.answers.len(), is_right })
        };
        batch.run(cancel, progress)?.iter().zip(probes).map(runs).collect()
    }

    fn conclude(
        &self,
        draft: Draft,
        candidates: Vec<Candidate>,
        held_out: Vec<HeldOut>,
    ) -> LiveReport {
        let before = held_out.iter().filter(|it| it.before.is_right).count();
        let after = held_out.iter().filter(|it| it.after.is_right).count();
        let tokens = cost::full_tier1(&self.library, self.skill);
        let is_no_worse = held_out.iter().all(|it| it.after.is_right || !it.before.is_right);
        let fires = held_out.iter().any(|it| it.should_trigger && it.after.is_right);
        let is_confirmed = fires && (after > before || (is_no_worse && draft.tokens < tokens));
        let summary = format!(
            "{before} → {after} of {} right in live runs; {tokens} → {} tokens",
            counted(held_out.len(), "held-out prompt"),
            draft.tokens
        );
        let verdict = if is_confirmed {
            "The best candidate holds up"
        } else {
            "The best candidate is no better, so keep the description"
        };
        let headline = format!("{verdict}: {summary}");
        LiveReport {
            headline,
            candidates,
            held_out,
            draft: is_confirmed.then_some(Draft {
                summary,
                added: vec![draft.description.clone()],
                ..draft
            }),
        }
    }
}

/// The best is the one that gains most probes, and then the shortest.
fn screen(trial: &Trial, descriptions: Vec<String>) -> Option<(Vec<Candidate>, Option<Variant>)> {
    let (mut candidates, mut passed) = (Vec::new(), Vec::new());
    for description in descriptions {
        let note = match screened(trial, &description)? {
            Ok(variant) => {
                let change = trial.compare(&trial.scores, &variant.scores);
                let (fixed, broken) = (change.fixed.len(), change.broken.len());
                let tokens = cost::full_tier1(&variant.tester.library, trial.skill);
                passed.push((
                    (broken as isize - fixed as isize, tokens),
                    candidates.len(),
                    variant,
                ));
                format!("by the estimate it gains {} and loses {broken}", counted(fixed, "prompt"))
            }
            Err(cause) => format!("rejected: {cause}"),
        };
        candidates.push(Candidate { description, note, is_best: false });
    }
    let best = passed.into_iter().min_by_key(|(rank, ..)| *rank).map(|(_, position, variant)| {
        candidates[position].is_best = true;
        variant
    });
    Some((candidates, best))
}

fn screened(trial: &Trial, description: &str) -> Option<Result<Variant, String>> {
    let (old, new) =
        (trial.library.entries[trial.skill].description.to_lowercase(), description.to_lowercase());
    let is_copied = |prompt: String| {
        prompt.chars().count() >= COPIED && new.contains(&prompt) && !old.contains(&prompt)
    };
    let shown = trial
        .probes
        .iter()
        .filter(|it| it.source.is_test() || it.source == super::probes::Source::Written);
    if old == new {
        return Some(Err("it is the present description".into()));
    } else if shown.map(|probe| probe.prompt.to_lowercase()).any(is_copied) {
        return Some(Err("it copies a test prompt".into()));
    }
    let Some(file) = trial.wording.file_with(description) else {
        return Some(Err("the frontmatter can't hold it".into()));
    };
    let variant = trial.variant(file)?;
    Some(match trial.new_finding(&variant) {
        Some(rule) => Err(format!("lint finds {rule}")),
        None if !trial.holds_tests(&variant)? => {
            Err("it likely breaks a test of the library".into())
        }
        None => Ok(variant),
    })
}
