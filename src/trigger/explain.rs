//! Says which words of a prompt met which words of a skill.

use std::ops::Range;

use super::document::{Role, Token};
use super::meeting::likeness;
use super::query::Term;
use super::shortlist::rarity;
use super::vector::Meaning;
use super::{Index, Query};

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

/// Below this likeness, two words did not meet.
const MET: f32 = 0.27;
/// Words of less importance than this, such as "the" and "帮我", are not worth showing.
const TELLING: f32 = 0.3;
/// A word that is missing is worth adding from this importance on.
const IMPORTANT: f32 = 0.45;

impl Index {
    pub fn explain(&self, prompt: &str, candidate: usize) -> Explanation {
        let (query, document) = (Query::with_model(prompt, self.model), &self.documents[candidate]);
        let tokens = document.tokens.iter().map(|token| (token, self.model.meaning(token.row)));
        let (excluded, included): (Vec<_>, Vec<_>) =
            tokens.partition(|(token, _)| token.role == Role::Excluded);
        let mut explanation = Explanation::default();
        let mut missing = Vec::new();
        for (term, meaning) in
            query.terms.iter().zip(&query.meanings).filter(|(term, _)| term.importance() >= TELLING)
        {
            let holders = self.documents.iter().filter(|document| document.has(term.key)).count();
            let weight = term.importance() * (0.3 + rarity(holders.max(1) as f32, self.len()));
            let [met, against] =
                [&included, &excluded].map(|tokens| self.closest(term, meaning, tokens, weight));
            let against = against
                .filter(|against| met.as_ref().is_none_or(|met| met.weight < against.weight));
            if met.is_none()
                && against.is_none()
                && term.importance() >= IMPORTANT
                && term.grams.len() > 1
            {
                let number = prompt[term.range.clone()].starts_with(char::is_numeric);
                missing.extend((!number && !term.negated).then_some(term));
            }
            explanation.matches.extend(met);
            explanation.against.extend(against);
        }
        for matches in [&mut explanation.matches, &mut explanation.against] {
            matches.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        }
        missing.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        Explanation {
            missing: missing.into_iter().map(|term| term.range.clone()).collect(),
            ..explanation
        }
    }

    fn closest(
        &self,
        term: &Term,
        meaning: &Meaning,
        tokens: &[(&Token, Meaning)],
        weight: f32,
    ) -> Option<WordMatch> {
        let telling = tokens.iter().filter(|(token, _)| {
            token.key == term.key || self.model.traits(token.row).importance() >= TELLING
        });
        let contacts =
            telling.map(|(token, other)| (token, likeness(term, token, meaning.cosine(other))));
        // Of equals, the first in the description wins over the name: that is the text which is shown and edited.
        let order = |token: &Token, likeness: f32| (likeness, token.role != Role::Name);
        let (token, (likeness, kind)) = contacts.reduce(|best, next| {
            if order(next.0, next.1.0) > order(best.0, best.1.0) { next } else { best }
        })?;
        let place = if token.role == Role::Name { Place::Name } else { Place::Text };
        let least = if kind == MatchKind::Typo { 0.48 } else { MET };
        (likeness >= least).then(|| WordMatch {
            prompt: term.range.clone(),
            place,
            range: token.range(),
            kind,
            weight: weight * likeness,
        })
    }
}
