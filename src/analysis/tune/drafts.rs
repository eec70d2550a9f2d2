//! Better descriptions, made only of the skill's own text and its rivals'. No test's words get into one.

use std::cmp::Reverse;

use serde::Serialize;

use super::examples;
use super::parts::{Part, Verdict};
use super::probes::Source;
use super::trial::{Comparison, Trial, Variant};
use super::wording::{Revision, is_chinese};
use crate::analysis::cost;
use crate::base::text::counted;
use crate::library::SkillId;

const MOST_BOUNDARIES: usize = 2;
const MOST_OCCASIONS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Draft {
    /// `sharper`, `shorter` or `live`.
    pub kind: &'static str,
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

/// The drafts that break no probe and no test of the library.
pub fn offline(trial: &Trial, parts: &[Part]) -> Option<Vec<Draft>> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (kind, best) in [("sharper", sharper(trial, parts)?), ("shorter", shorter(trial, parts)?)] {
        let Some((revision, variant)) = best else { continue };
        if drafts.iter().all(|draft| draft.file != variant.file) && holds_tests(trial, &variant)? {
            let removed = revision.removed.iter().map(|&at| parts[at].text.clone()).collect();
            drafts.push(Draft {
                removed,
                added: revision.added,
                ..Draft::of(kind, trial, variant)
            });
        }
    }
    Some(drafts)
}

pub fn holds_tests(trial: &Trial, variant: &Variant) -> Option<bool> {
    Some(trial.watch.effect(&trial.tester, &variant.tester, trial.step())?.broken.is_empty())
}

impl Draft {
    pub(super) fn of(kind: &'static str, trial: &Trial, variant: Variant) -> Self {
        let (skill, drafted) = (trial.skill, &variant.tester.library);
        let [before, tokens] = [&trial.library, drafted].map(|it| cost::full_tier1(it, skill));
        let Comparison { fixed, eased, .. } = trial.compare(&trial.scores, &variant.scores);
        let gain = match fixed.len() {
            0 if !eased.is_empty() => {
                format!("comes closer on {}, but fixes none", counted(eased.len(), "failing test"))
            }
            0 => "holds the same prompts".into(),
            count => format!("gets {} right", counted(count, "more prompt")),
        };
        let over = trial.library.with_draft(skill, variant.file.clone()).over_budget();
        let pushed_out = over.saturating_sub(trial.library.over_budget());
        Self {
            kind,
            summary: format!("{gain}; {before} → {tokens} tokens"),
            description: drafted.entries[skill].description.clone(),
            tokens,
            removed: Vec::new(),
            added: Vec::new(),
            fixes: fixed.iter().map(|&at| trial.probes[at].prompt.clone()).collect(),
            caveat: (pushed_out > 0).then(|| {
                format!("it pushes {} out of the budget", counted(pushed_out, "more description"))
            }),
            file: variant.file,
        }
    }
}

type Best = Option<(Revision, Variant)>;

enum Step {
    Remove(usize),
    Add(String),
}

/// Takes each step that `is_better` than those taken so far, given whether it helps a probe and whether it weakens one.
fn climb(trial: &Trial, steps: Vec<Step>, is_better: fn(bool, bool) -> bool) -> Option<Best> {
    let mut best: Best = None;
    for step in steps {
        let so_far = best.as_ref().map(|(revision, _)| revision.clone()).unwrap_or_default();
        let revision = match step {
            Step::Remove(sentence) => so_far.without(sentence),
            Step::Add(sentence) => so_far.with(sentence),
        };
        let Some(file) = trial.wording.file_after(&revision) else { continue };
        let variant = trial.variant(file)?;
        let scores = best.as_ref().map_or(&trial.scores, |(_, variant)| &variant.scores);
        let gain = trial.compare(scores, &variant.scores);
        // Against the original, so that small losses can't add up.
        let has_weakened = !trial.compare(&trial.scores, &variant.scores).weakened.is_empty();
        if gain.broken.is_empty()
            && is_better(gain.fixed.len() + gain.eased.len() > 0, has_weakened)
            && trial.new_finding(&variant).is_none()
        {
            best = Some((revision, variant));
        }
    }
    Some(best)
}

fn shorter(trial: &Trial, parts: &[Part]) -> Option<Best> {
    let mut optional: Vec<_> = (0..parts.len()).filter(|&at| parts[at].is_optional).collect();
    optional.sort_by_key(|&at| Reverse(parts[at].tokens));
    climb(trial, optional.into_iter().map(Step::Remove).collect(), |_, weakens| !weakens)
}

fn sharper(trial: &Trial, parts: &[Part]) -> Option<Best> {
    let is_harmful = |&at: &usize| parts[at].is_optional && parts[at].verdict == Verdict::Costs;
    let cuts = (0..parts.len()).filter(is_harmful).map(Step::Remove);
    let in_chinese = is_chinese(&trial.library.entries[trial.skill].description);
    let boundaries = victims(trial).into_iter().filter_map(|it| boundary(trial, it, in_chinese));
    let added = occasions(trial, in_chinese).into_iter().chain(boundaries).map(Step::Add);
    climb(trial, cuts.chain(added).collect(), |helps, _| helps)
}

/// The occasions that the body names, and the description does not win.
fn occasions(trial: &Trial, in_chinese: bool) -> Option<String> {
    let probes = trial.probes.iter().zip(&trial.scores);
    // One that a rival wins may well be the rival's.
    let lost = probes.filter(|(it, score)| it.source == Source::Body && score.winner.is_none());
    let lost: Vec<_> = lost.map(|(it, _)| in_lower_case(&it.prompt)).take(MOST_OCCASIONS).collect();
    (!lost.is_empty()).then(|| match in_chinese {
        true => format!("也适用于：{}。", lost.join("；")),
        false => format!("Also use for: {}.", lost.join("; ")),
    })
}

/// The skills whose prompts it takes, the hardest hit first.
fn victims(trial: &Trial) -> Vec<SkillId> {
    let wrong = trial.probes.iter().zip(&trial.scores).filter(|(_, score)| !score.is_right);
    let mut owners: Vec<_> = wrong
        .filter_map(|(probe, _)| match probe.source {
            Source::RivalTest(id) | Source::RivalDescription(id) => Some(id),
            _ => None,
        })
        .collect();
    owners.sort();
    let mut counts: Vec<_> = owners.chunk_by(|a, b| a == b).collect();
    counts.sort_by_key(|same| Reverse(same.len()));
    counts.iter().take(MOST_BOUNDARIES).map(|same| same[0]).collect()
}

/// A sentence that hands the rival its own job, in the rival's words.
fn boundary(trial: &Trial, rival: SkillId, in_chinese: bool) -> Option<String> {
    let (own, rival) = (&trial.library.entries[trial.skill], &trial.library.entries[rival]);
    let is_said = |it: &super::wording::Sentence| {
        it.text.contains(&rival.name) && examples::rules_out(&it.text)
    };
    if own.name == rival.name || trial.wording.sentences.iter().any(is_said) {
        return None;
    }
    let (name, job) = (&rival.name, in_lower_case(&examples::opening(&rival.description)?));
    Some(match in_chinese {
        true => format!("不适用于 {name} 负责的事：{job}。"),
        false => format!("Not for what {name} does: {job}."),
    })
}

/// Without the capital that opened a sentence. `PDF` and `GitHub` keep theirs.
fn in_lower_case(text: &str) -> String {
    let word = text.split(' ').next().unwrap_or(text);
    match word.chars().skip(1).any(char::is_uppercase) {
        true => text.to_owned(),
        false => word.to_lowercase() + &text[word.len()..],
    }
}
