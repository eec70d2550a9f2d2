//! Why a skill scores as it does, as short phrases: `merge`, `form≈forms`, `scan≈OCR (meaning)`.

use crate::base::secrets;
use crate::rank::{Candidate, Explanation, MatchKind, Place, WordMatch};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Evidence {
    pub matched: Vec<String>,
    pub against: Vec<String>,
    pub missing: Vec<String>,
}

impl Evidence {
    /// The words are cut from the prompt with its secrets covered, as a piece of one is not recognised.
    pub fn of(prompt: &str, candidate: &Candidate, explanation: &Explanation) -> Self {
        let prompt = secrets::covered(prompt);
        let phrase = |found: &WordMatch| {
            let own = &prompt[found.prompt.clone()];
            let other = if found.place == Place::Name { &candidate.name } else { &candidate.text };
            let other = &other[found.range.clone()];
            match found.kind {
                _ if own.to_lowercase() == other.to_lowercase() => own.to_owned(),
                MatchKind::Exact => format!("{own}≈{other}"),
                MatchKind::Typo => format!("{own}≈{other} (typo)"),
                MatchKind::Meaning => format!("{own}≈{other} (meaning)"),
            }
        };
        Self {
            matched: explanation.matches.iter().map(phrase).collect(),
            against: explanation.against.iter().map(phrase).collect(),
            missing: explanation.missing.iter().map(|range| prompt[range.clone()].into()).collect(),
        }
    }

    /// Each list's label, and up to `most` of its phrases. An empty list gives an empty text.
    pub fn lists(&self, most: usize) -> [(&'static str, String); 3] {
        [("matched", &self.matched), ("against", &self.against), ("missing", &self.missing)]
            .map(|(label, phrases)| (label, phrases[..phrases.len().min(most)].join(", ")))
    }
}
