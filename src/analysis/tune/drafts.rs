//! Better descriptions, made only of the skill's own text and its rivals'. No test's words get into one.

use std::cmp::Reverse;

use serde::Serialize;

use super::parts::Part;
use super::search::{self, Found};
use super::trial::{Comparison, Trial, Variant};
use super::wording::{Revision, Step};
use crate::analysis::cost;
use crate::analysis::tester::NO_SKILL;
use crate::base::text::{counted, names_of};
use crate::library::SkillId;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Draft {
    /// `sharper`, `shorter` or `live`.
    pub kind: &'static str,
    /// Whose description it is: the tuned skill's, or a rival's.
    pub skill: String,
    #[serde(skip)]
    pub id: SkillId,
    /// What it gains, as a phrase.
    pub summary: String,
    /// The text of the skill's line.
    pub description: String,
    /// Of the skill's line.
    pub tokens: usize,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The prompts that it gets right, and the present description does not.
    pub fixes: Vec<String>,
    pub caveat: Option<String>,
    /// The skill's whole file, for [`crate::ops::Plan::save`].
    #[serde(skip)]
    pub file: String,
}

/// It settles prompts, and breaks no test of the library. The outer `None` is a cancel.
pub fn sharper(trial: &Trial) -> Option<Option<Draft>> {
    Some(search::sharper(trial)?.map(|found| Draft::revised("sharper", trial, found)))
}

/// It cuts what can go, the longest first.
pub fn shorter(trial: &Trial, parts: &[Part]) -> Option<Option<Draft>> {
    let mut optional: Vec<_> = (0..parts.len()).filter(|&at| parts[at].is_optional).collect();
    optional.sort_by_key(|&at| Reverse(parts[at].tokens));
    let mut best: Option<Found> = None;
    for sentence in optional {
        let so_far = best.as_ref().map_or_else(Revision::default, |it| it.revision.clone());
        let revision = so_far.with(Step::Remove(sentence));
        let Some(file) = trial.wording.file_after(&revision) else { continue };
        let variant = trial.variant(file)?;
        // Against the original, so that small losses can't add up.
        let Comparison { broken, weakened, .. } = trial.compare(&trial.scores, &variant.scores);
        if broken.is_empty() && weakened.is_empty() && trial.new_finding(&variant).is_none() {
            best = Some(Found { revision, variant, ceded: Vec::new() });
        }
    }
    let Some(found) = best else { return Some(None) };
    Some(trial.holds_tests(&found.variant)?.then(|| Draft::revised("shorter", trial, found)))
}

impl Draft {
    /// `Draft 2, sharper, for its rival pdf`.
    pub fn title(&self, number: usize, tuned: SkillId) -> String {
        let whose = if self.id == tuned {
            String::new()
        } else {
            format!(", for its rival {}", self.skill)
        };
        format!("Draft {number}, {}{whose}", self.kind)
    }

    fn revised(
        kind: &'static str,
        trial: &Trial,
        Found { revision, variant, ceded }: Found,
    ) -> Self {
        let cession = |&at: &usize| {
            let winner =
                variant.scores[at].winner.map_or(NO_SKILL, |it| trial.library.name_of(it.0));
            format!("“{}” then goes to {winner}", trial.probes[at].prompt)
        };
        let mut caveats: Vec<_> = ceded.iter().map(cession).collect();
        let mut draft = Self::of(kind, trial, variant);
        caveats.extend(draft.caveat.take());
        Self {
            removed: trial.wording.removed(&revision).map(String::from).collect(),
            added: revision.added().map(String::from).collect(),
            caveat: (!caveats.is_empty()).then(|| caveats.join("; ")),
            ..draft
        }
    }

    pub(super) fn of(kind: &'static str, trial: &Trial, variant: Variant) -> Self {
        let (skill, drafted) = (trial.skill, &variant.tester.library);
        let [before, tokens] = [&trial.library, drafted].map(|it| cost::full_tier1(it, skill));
        let Comparison { fixed, eased, released, .. } =
            trial.compare(&trial.scores, &variant.scores);
        let gains = [
            (fixed.len(), format!("gets {} right", counted(fixed.len(), "more prompt"))),
            (eased.len(), format!("comes closer on {}", counted(eased.len(), "failing test"))),
            (
                released.len(),
                format!("no longer fits {} of a rival", counted(released.len(), "phrase")),
            ),
        ];
        let gains: Vec<_> = gains.iter().filter(|it| it.0 > 0).map(|it| &*it.1).collect();
        let gain = match names_of(&gains) {
            gain if !gain.is_empty() => gain,
            _ if kind == "sharper" => "leaves a contested clause to its rival".into(),
            _ => "holds the same prompts".into(),
        };
        let over = trial.library.with_draft(skill, variant.file.clone()).over_budget();
        let pushed_out = over.saturating_sub(trial.library.over_budget());
        let crowding =
            format!("it pushes {} out of the budget", counted(pushed_out, "more description"));
        Self {
            kind,
            skill: drafted.entries[skill].name.clone(),
            id: skill,
            summary: format!("{gain}; {before} → {tokens} tokens"),
            description: drafted.entries[skill].description.clone(),
            tokens,
            removed: Vec::new(),
            added: Vec::new(),
            fixes: fixed.iter().map(|&at| trial.probes[at].prompt.clone()).collect(),
            caveat: (pushed_out > 0).then_some(crowding),
            file: variant.file,
        }
    }
}
