//! Says which words of a prompt met which words of a skill.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::contact::likeness;
use super::document::{Role, Token};
use super::query::Term;
use super::shortlist::rarity;
use super::vector::Meaning;
use super::words::folded;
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

/// Below these likenesses, two words did not meet by meaning, or by spelling.
const MET: f32 = 0.32;
const MET_BY_SPELLING: f32 = 0.48;
/// A word that is missing is worth adding from this importance on.
const IMPORTANT: f32 = 0.4;
/// Words that the model weighs like any other, but that would explain nothing to a reader.
const FILLER: &str = "a about all also am an and any are as at be been before between both but by can could did \
    do does each for from get got had has have help her here him his how i if in into is it its just let like \
    me more much my need no not now of on one or our out over please put really s should so some t than thanks \
    that the their them then there these they this those to too two up us use used user using very want was we \
    were what when where which while who why will with without would you your \
    一 一下 一个 一些 一份 上 下 不 不要 与 两个 个 中 为 也 了 什么 从 他 以 你 使用 到 可以 吗 吧 呢 和 \
    在 如何 它 对 就 帮 帮忙 帮我 当 很 怎么 想 我 我们 或 把 时 是 有 用 用于 用户 的 看看 等 给 能 要 让 \
    请 还 这 这个 这些 这份 那 那个 都 里 需要";

impl Index {
    pub fn explain(&self, prompt: &str, candidate: usize) -> Explanation {
        let (query, document) = (Query::with_model(prompt, self.model), &self.documents[candidate]);
        let filler: FxHashSet<_> = FILLER.split(' ').collect();
        let telling = |word: &str| {
            !filler.contains(&*word.chars().map(|c| folded(c, self.model)).collect::<String>())
        };
        let tokens = document
            .tokens
            .iter()
            .filter(|token| telling(document.text_of(std::slice::from_ref(token))));
        let tokens = tokens.map(|token| (token, self.model.meaning(token.row)));
        let (excluded, included): (Vec<_>, Vec<_>) =
            tokens.partition(|(token, _)| token.role == Role::Excluded);
        let mut explanation = Explanation::default();
        let mut missing = Vec::new();
        for (term, meaning) in query.terms.iter().zip(&query.meanings) {
            let word = &prompt[term.range.clone()];
            if !telling(word) {
                continue;
            }
            let holders = self.documents.iter().filter(|document| document.has(term.key)).count();
            let weight = term.importance() * (0.3 + rarity(holders.max(1) as f32, self.len()));
            let [met, against] =
                [&included, &excluded].map(|tokens| closest(term, meaning, tokens, weight));
            let against = against
                .filter(|against| met.as_ref().is_none_or(|met| met.weight < against.weight));
            let worth_adding = term.importance() >= IMPORTANT
                && term.grams.len() > 1
                && !term.negated
                && !word.starts_with(char::is_numeric);
            missing.extend((met.is_none() && against.is_none() && worth_adding).then_some(term));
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
}

fn closest(
    term: &Term,
    meaning: &Meaning,
    tokens: &[(&Token, Meaning)],
    weight: f32,
) -> Option<WordMatch> {
    let meet = |(token, other): &(&Token, Meaning)| {
        let (likeness, kind) = likeness(term, token, meaning.cosine(other));
        let place = if token.role == Role::Name { Place::Name } else { Place::Text };
        let least = if kind == MatchKind::Typo { MET_BY_SPELLING } else { MET };
        (likeness >= least).then(|| WordMatch {
            prompt: term.range.clone(),
            place,
            range: token.range(),
            kind,
            weight: weight * likeness,
        })
    };
    // Of equals, the first in the description wins over the name: that is the text which is shown and edited.
    let order = |met: &WordMatch| (met.weight, met.place == Place::Text);
    tokens
        .iter()
        .filter_map(meet)
        .reduce(|best, next| if order(&next) > order(&best) { next } else { best })
}
