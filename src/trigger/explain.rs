//! Says which words of a prompt met which words of a skill.

use std::ops::Range;

use super::Index;
use super::words::words;

/// Which part of a [`Candidate`](super::Candidate) a range points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Name,
    Text,
}

/// How two words met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchKind {
    /// The same word, or another form of it.
    Exact,
    /// Nearly the same spelling: mistyped or half typed.
    Typo,
    Meaning,
}

/// A word of the prompt and the word of the skill that it met, as byte ranges.
#[derive(Clone, Debug, PartialEq)]
pub struct WordMatch {
    pub prompt: Range<usize>,
    pub place: Place,
    pub range: Range<usize>,
    pub kind: MatchKind,
    /// How much it counts, compared with the other matches of the explanation.
    pub weight: f32,
}

/// Why a candidate scores as it does. Each list is strongest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    pub matches: Vec<WordMatch>,
    /// Matches inside "do not use for" clauses.
    pub against: Vec<WordMatch>,
    /// Important words of the prompt that the skill lacks.
    pub missing: Vec<Range<usize>>,
}

impl Index {
    pub fn explain(&self, prompt: &str, candidate: usize) -> Explanation {
        let skill = self.candidate(candidate);
        let places = [(Place::Name, words(&skill.name)), (Place::Text, words(&skill.text))];
        let mut explanation = Explanation::default();
        for word in words(prompt) {
            let met = places.iter().find_map(|(place, words)| {
                Some((*place, words.iter().find(|w| w.key == word.key)?))
            });
            match met {
                Some((place, met)) => explanation.matches.push(WordMatch {
                    prompt: word.range,
                    place,
                    range: met.range.clone(),
                    kind: MatchKind::Exact,
                    weight: self.rarity(word.key),
                }),
                None => explanation.missing.push(word.range),
            }
        }
        explanation.matches.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        explanation
    }
}
