//! Pairwise features: each word of a prompt against each word of one skill.

use super::document::{Document, Role, Token, pair_hash};
use super::inputs::SKILL_FEATURES;
use super::model::Model;
use super::query::MOST_TERMS;
use super::query::Query;
use super::term_features::{TermFeatures, likeness};
use super::vector::{Blend, add_scaled};

/// How much of a span of the description the prompt has.
#[derive(Clone, Copy, Default)]
struct Coverage {
    met: f32,
    all: f32,
}

impl Coverage {
    fn of(tokens: &[TokenMatch]) -> Self {
        tokens.iter().fold(Self::default(), |sum, seen| Self {
            met: sum.met + seen.importance * seen.likeness * seen.likeness,
            all: sum.all + seen.importance,
        })
    }

    fn share(self) -> f32 {
        self.met / (self.all + 0.05)
    }

    /// High only for a span that is both long and wholly met.
    fn evidence(self) -> f32 {
        self.share() * self.met.sqrt()
    }
}

/// A token, and its best likeness to any term.
pub struct TokenMatch {
    role: Role,
    phrase: u16,
    /// It is in the first sentence.
    opening: bool,
    pub importance: f32,
    pub likeness: f32,
}

pub struct PairFeatures {
    /// One for each term of the query.
    pub matches: Vec<TermFeatures>,
    /// One for each token of the document.
    pub seen: Vec<TokenMatch>,
    pub features: [f32; SKILL_FEATURES],
}

/// A phrase or a sentence, while its words are gone through.
struct Span {
    blend: Blend,
    /// The best likeness of each term.
    likenesses: [f32; MOST_TERMS],
}

impl Span {
    fn new() -> Self {
        Self { blend: Blend::default(), likenesses: [0.0; MOST_TERMS] }
    }

    fn absorb(&mut self, part: &Self) {
        add_scaled(&mut self.blend.0, &part.blend.0, 1.0);
        self.likenesses
            .iter_mut()
            .zip(part.likenesses)
            .for_each(|(best, likeness)| *best = best.max(likeness));
    }

    /// Tells each term how much of the rest of the prompt is met here too.
    fn note_company(&self, query: &Query, matches: &mut [TermFeatures], kind: usize) {
        let amounts = query
            .terms
            .iter()
            .zip(self.likenesses)
            .map(|(term, likeness)| term.importance() * likeness * likeness);
        let all: f32 = amounts.clone().sum();
        for ((matched, own), likeness) in matches.iter_mut().zip(amounts).zip(self.likenesses) {
            matched.company[kind] =
                matched.company[kind].max(2.0 * likeness * (all - own) / (1.0 + 0.5 * (all - own)));
        }
    }
}

/// The prompt's best cosine with each kind of span.
#[derive(Default)]
struct Cosines {
    name: f32,
    opening: f32,
    sentence: f32,
    phrase: f32,
    exclusion: f32,
}

impl PairFeatures {
    pub fn new(query: &Query, document: &Document, model: &Model) -> Self {
        let terms = query.terms.iter().zip(&query.meanings);
        let matches =
            terms.map(|(term, meaning)| TermFeatures::new(term, meaning, document)).collect();
        let mut pair = Self {
            matches,
            seen: Vec::with_capacity(document.tokens.len()),
            features: [0.0; SKILL_FEATURES],
        };
        let mut cosines = Cosines::default();
        let raise = |best: &mut f32, span: &Span| *best = best.max(span.blend.cosine(&query.blend));
        let excluded = |token: &Token| token.role == Role::Excluded;
        for tokens in
            document.tokens.chunk_by(|a, b| a.sentence == b.sentence && excluded(a) == excluded(b))
        {
            let mut sentence = Span::new();
            for tokens in tokens.chunk_by(|a, b| a.phrase == b.phrase) {
                let phrase = pair.match_phrase(tokens, query, model);
                if !excluded(&tokens[0]) {
                    phrase.note_company(query, &mut pair.matches, 0);
                    raise(&mut cosines.phrase, &phrase);
                }
                sentence.absorb(&phrase);
            }
            match tokens[0].role {
                Role::Name => raise(&mut cosines.name, &sentence),
                Role::Excluded => raise(&mut cosines.exclusion, &sentence),
                Role::Plain | Role::Quoted => {
                    sentence.note_company(query, &mut pair.matches, 1);
                    raise(&mut cosines.sentence, &sentence);
                    if tokens[0].sentence == 1 {
                        raise(&mut cosines.opening, &sentence);
                    }
                }
            }
        }
        Self { features: skill_features(query, document, &pair.seen, &cosines), ..pair }
    }

    fn match_phrase(&mut self, tokens: &[Token], query: &Query, model: &Model) -> Span {
        let mut span = Span::new();
        for token in tokens {
            let (meaning, traits) = (model.meaning(token.row), model.traits(token.row));
            span.blend.add(&meaning, traits.weight);
            let (earliness, mut best) = (20.0 / (20 + self.seen.len()) as f32, 0.0f32);
            for (at, (term, matched)) in query.terms.iter().zip(&mut self.matches).enumerate() {
                let likeness = likeness(term, token, query.meanings[at].cosine(&meaning));
                matched.note(token, earliness, likeness);
                span.likenesses[at] = span.likenesses[at].max(likeness);
                best = best.max(likeness);
            }
            let Token { role, phrase, sentence, .. } = *token;
            self.seen.push(TokenMatch {
                role,
                phrase,
                opening: sentence == 1,
                importance: traits.importance(),
                likeness: best,
            });
        }
        span
    }
}

fn skill_features(
    query: &Query,
    document: &Document,
    seen: &[TokenMatch],
    cosines: &Cosines,
) -> [f32; SKILL_FEATURES] {
    let (name, text) = seen.split_at(document.name().len());
    let phrases: Vec<_> =
        text.chunk_by(|a, b| a.phrase == b.phrase).map(|p| (p[0].role, Coverage::of(p))).collect();
    let evidence = |roles: &'static [Role]| {
        phrases.iter().filter(|(role, _)| roles.contains(role)).map(|(_, phrase)| phrase.evidence())
    };
    let best = |roles| evidence(roles).fold(0.0, f32::max);
    let included = &[Role::Plain, Role::Quoted];
    let opening = Coverage::of(&text[..text.partition_point(|seen| seen.opening)]);
    let name_pairs = document.name().windows(2).map(|pair| pair_hash(pair[0].key, pair[1].key));
    let spelled_out = name_pairs
        .filter(|&pair| {
            query.terms.iter().any(|term| term.pairs[1].is_some_and(|(own, _)| own == pair))
        })
        .count();
    let unspaced = query.unspaced();
    [
        3.0 * cosines.name,
        3.0 * cosines.phrase,
        3.0 * cosines.opening,
        3.0 * cosines.sentence,
        3.0 * cosines.exclusion,
        5.0 * (cosines.exclusion - cosines.sentence).max(0.0),
        3.0 * query.ends[0].cosine(&document.meaning),
        3.0 * query.ends[1].cosine(&document.meaning),
        2.0 * Coverage::of(name).share(),
        Coverage::of(name).evidence(),
        name.last().map_or(0.0, |last| last.likeness),
        spelled_out as f32 / name.len().saturating_sub(1).max(1) as f32,
        3.0 * opening.share(),
        3.0 * Coverage::of(text).share(),
        best(included),
        best(&[Role::Quoted]),
        best(&[Role::Excluded]),
        evidence(included).map(|evidence| evidence * evidence).sum::<f32>().sqrt(),
        document.length(),
        f32::from(text.is_empty()),
        f32::from(text.iter().any(|seen| seen.role == Role::Excluded)),
        (unspaced - document.unspaced).max(0.0),
        (document.unspaced - unspaced).max(0.0),
    ]
}
