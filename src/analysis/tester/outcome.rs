//! What a prompt is expected to do, and that in words.

use crate::agent::claude::{Holder, Library};
use crate::rank::{Candidate, Explanation, MatchKind, Place, WordMatch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub holder: Holder,
    /// The estimated probability that it is the skill for the prompt.
    pub score: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Fires(Holder),
    CloseCall(Vec<Holder>),
    #[default]
    Nothing,
    /// The prompt is `/name`, which loads this for certain.
    Called(Holder),
    /// The prompt is `/name`, and the entry by that name can't be called.
    Refused {
        entry: usize,
        cause: String,
    },
    /// The prompt is `/name`, and nothing has that name.
    UnknownCall,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Everything that competes, best first. After `/name`, the completions.
    pub ranking: Vec<Ranked>,
    pub fires: Vec<Holder>,
    pub verdict: Verdict,
}

impl Outcome {
    pub fn score_of(&self, entry: usize) -> f32 {
        self.ranking
            .iter()
            .find(|ranked| ranked.holder == Holder::Entry(entry))
            .map_or(0.0, |ranked| ranked.score)
    }

    pub fn is_fired(&self, entry: usize) -> bool {
        self.fires.contains(&Holder::Entry(entry))
    }

    /// Whether the prompt was `/name`, so that nothing was estimated.
    pub fn is_call(&self) -> bool {
        matches!(self.verdict, Verdict::Called(_) | Verdict::Refused { .. } | Verdict::UnknownCall)
    }

    /// The verdict as a phrase.
    pub fn headline(&self, library: &Library) -> String {
        let name = |holder: &Holder| library.name_of(*holder);
        match (&self.verdict, self.ranking.first()) {
            (Verdict::Fires(holder), _) => format!("{} likely fires", name(holder)),
            (Verdict::CloseCall(holders), _) => {
                format!("close call: {}", holders.iter().map(name).collect::<Vec<_>>().join(" or "))
            }
            (Verdict::Nothing, _) => "likely no skill fires".into(),
            (Verdict::Called(holder), _) => format!("{} is called directly", name(holder)),
            (Verdict::Refused { entry, cause }, _) => {
                format!("{} can't be called: {cause}", library.entries[*entry].name)
            }
            (Verdict::UnknownCall, Some(near)) => {
                format!("no skill has that name; the nearest is /{}", name(&near.holder))
            }
            (Verdict::UnknownCall, None) => "no skill has that name".into(),
        }
    }
}

/// An explanation as short phrases: `merge`, `form≈forms`, `scan≈OCR (meaning)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Evidence {
    pub matched: Vec<String>,
    pub against: Vec<String>,
    pub missing: Vec<String>,
}

impl Evidence {
    pub fn of(prompt: &str, candidate: &Candidate, explanation: &Explanation) -> Self {
        let phrase = |met: &WordMatch| {
            let own = &prompt[met.prompt.clone()];
            let other = &if met.place == Place::Name { &candidate.name } else { &candidate.text }
                [met.range.clone()];
            match met.kind {
                _ if own.to_lowercase() == other.to_lowercase() => own.to_owned(),
                MatchKind::Exact => format!("{own}≈{other}"),
                MatchKind::Typo => format!("{own}≈{other} (typo)"),
                MatchKind::Meaning => format!("{own}≈{other} (meaning)"),
            }
        };
        Self {
            matched: explanation.matches.iter().map(phrase).collect(),
            against: explanation.against.iter().map(phrase).collect(),
            missing: explanation
                .missing
                .iter()
                .map(|range| prompt[range.clone()].to_owned())
                .collect(),
        }
    }
}
