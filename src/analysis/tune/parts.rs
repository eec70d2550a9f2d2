//! What each sentence earns and costs: the probes are run again without it.

use serde::Serialize;

use super::examples;
use super::language::is_chinese;
use super::trial::{Comparison, Trial};
use super::wording::{DESCRIPTION, Revision, Step};
use crate::base::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Earns,
    /// It earns some prompts and costs others.
    Mixed,
    Costs,
    /// No prompt turns on it, but it has a job that the estimate can't weigh.
    Keep,
    Spare,
    /// It lies past the agent's limit.
    Unsent,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    pub field: &'static str,
    pub text: String,
    pub tokens: usize,
    pub verdict: Verdict,
    /// The verdict as a phrase.
    pub note: String,
    /// The prompts that go wrong without it.
    pub earns: Vec<String>,
    /// The prompts that go right without it.
    pub costs: Vec<String>,
    /// Whether a draft may leave it out.
    #[serde(skip)]
    pub(super) is_optional: bool,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Earns => "earns",
            Self::Mixed => "mixed",
            Self::Costs => "costs",
            Self::Keep => "keep",
            Self::Spare => "spare",
            Self::Unsent => "unsent",
        }
    }
}

pub fn weigh(trial: &Trial) -> Option<Vec<Part>> {
    (0..trial.wording.sentences.len()).map(|position| part(trial, position)).collect()
}

fn part(trial: &Trial, position: usize) -> Option<Part> {
    let sentence = &trial.wording.sentences[position];
    let variant = match trial.wording.file_after(&Revision::default().with(Step::Remove(position)))
    {
        // With no description at all the agent would fall back on something else.
        Some(file) if trial.wording.sentences.len() > 1 => Some(trial.variant(file)?),
        _ => None,
    };
    let Comparison { fixed, broken, weakened, .. } =
        variant.as_ref().map(|it| trial.compare(&trial.scores, &it.scores)).unwrap_or_default();
    let is_unsent = variant.as_ref().is_some_and(|variant| {
        let [before, after] = [&trial.tester, &variant.tester];
        before.library.entries[trial.skill].description
            == after.library.entries[trial.skill].description
    });
    let job = match &variant {
        None if trial.wording.sentences.len() == 1 => Some("it is the whole description".into()),
        None => Some("the frontmatter can't be edited, so it was not weighed".into()),
        Some(variant) => job(trial, position).map(String::from).or_else(|| {
            trial.new_finding(variant).map(|rule| format!("without it lint finds {rule}"))
        }),
    };
    let [earned, cost] = [&broken, &fixed].map(|probes| counted(probes.len(), "prompt"));
    let (verdict, note) = match (broken.is_empty(), fixed.is_empty(), &job) {
        _ if is_unsent => (Verdict::Unsent, "it lies past the limit, so it is never sent".into()),
        (false, true, _) => (Verdict::Earns, format!("it gets {earned} right")),
        (false, false, _) => (Verdict::Mixed, format!("it gets {earned} right and {cost} wrong")),
        (true, false, None) => (Verdict::Costs, format!("it gets {cost} wrong")),
        (true, false, Some(job)) => {
            (Verdict::Costs, format!("it gets {cost} wrong; reword it, as {job}"))
        }
        _ if !weakened.is_empty() => {
            (Verdict::Earns, format!("it makes {} surer", counted(weakened.len(), "prompt")))
        }
        (true, true, Some(job)) => (Verdict::Keep, job.clone()),
        (true, true, None) => (Verdict::Spare, "no prompt here needs it".into()),
    };
    let prompts =
        |probes: &[usize]| probes.iter().map(|&at| trial.probes[at].prompt.clone()).collect();
    Some(Part {
        field: sentence.field,
        text: sentence.text.clone(),
        tokens: trial.library.model.count(&sentence.text),
        verdict,
        note,
        earns: prompts(&broken),
        costs: prompts(&fixed),
        is_optional: job.is_none() && matches!(verdict, Verdict::Costs | Verdict::Spare),
    })
}

/// The real model reads these better than the estimate does, so no draft cuts them.
pub fn job(trial: &Trial, position: usize) -> Option<&'static str> {
    let sentences = &trial.wording.sentences;
    let own = &sentences[position];
    let mut earlier = sentences[..position].iter();
    if position == 0 && own.field == DESCRIPTION {
        Some("it says what the skill is")
    } else if examples::sets_limit(&own.text) {
        Some("it sets a limit")
    } else if trial.names_another(&own.text) {
        Some("it points to another skill")
    } else if examples::says_when(&own.text)
        && !earlier.clone().any(|it| examples::says_when(&it.text))
    {
        Some("it says when to use the skill")
    } else if earlier.all(|other| is_chinese(&other.text) != is_chinese(&own.text)) {
        Some("it is the first in its language")
    } else {
        None
    }
}
