//! The close look: how each word of a prompt meets each word of one skill.

use super::document::{Document, Role, Token};
use super::model::Model;
use super::query::Term;
use super::vector::{Blend, Meaning};
use super::{MatchKind, Query};

pub const TERM_SIGNALS: usize = 14;
pub const SKILL_SIGNALS: usize = 22;

/// How alike two words are, from 0 to 1, and in what way.
pub fn likeness(term: &Term, token: &Token, cosine: f32) -> (f32, MatchKind) {
    if term.key == token.key {
        return (1.0, MatchKind::Exact);
    }
    let spelling =
        if term.correction == Some(token.key) { 0.9 } else { term.letters.likeness(token.letters) };
    // Two real words that look alike are rarely the same word.
    let spelling = spelling * if term.known && !term.unfinished { 0.5 } else { 0.9 };
    let meaning = if term.correction == Some(token.key) { 0.0 } else { 0.9 * cosine };
    if spelling > meaning {
        (spelling, MatchKind::Typo)
    } else {
        (meaning.max(0.0), MatchKind::Meaning)
    }
}

/// What one term finds in one skill.
#[derive(Clone, Default)]
pub struct Contact {
    pub in_name: f32,
    pub in_text: f32,
    pub in_exclusion: f32,
    in_quote: f32,
    in_opening: f32,
    /// The closest meaning, the very word aside.
    related: f32,
    /// The sum of its strong likenesses.
    echo: f32,
    occurrences: f32,
    /// With the meaning of the whole skill.
    pub cosine: f32,
    grams: f32,
    name_grams: f32,
    pairs: f32,
}

impl Contact {
    pub fn strength(&self) -> f32 {
        self.in_name.max(self.in_text)
    }

    fn note(&mut self, token: &Token, (likeness, kind): (f32, MatchKind)) {
        let raise = |best: &mut f32| *best = if likeness > *best { likeness } else { *best };
        match token.role {
            Role::Excluded => return raise(&mut self.in_exclusion),
            Role::Name => raise(&mut self.in_name),
            Role::Plain => raise(&mut self.in_text),
            Role::Quoted => [&mut self.in_text, &mut self.in_quote].into_iter().for_each(raise),
        }
        if token.sentence == 1 {
            raise(&mut self.in_opening);
        }
        if kind == MatchKind::Exact {
            self.occurrences += 1.0;
        } else {
            raise(&mut self.related);
            self.echo += (likeness - 0.2).max(0.0);
        }
    }

    pub fn signals(&self) -> [f32; TERM_SIGNALS] {
        [
            self.in_name,
            self.in_text,
            self.in_exclusion,
            (self.in_exclusion - self.strength()).max(0.0),
            self.in_quote,
            self.in_opening,
            2.0 * self.related,
            self.echo / (1.0 + 0.5 * self.echo),
            self.occurrences.min(1.0),
            2.0 * self.occurrences / (self.occurrences + 3.0),
            3.0 * self.cosine,
            self.grams * self.grams,
            self.name_grams * self.name_grams,
            self.pairs,
        ]
    }
}

/// How much of a stretch of the description the prompt has.
#[derive(Clone, Copy, Default)]
struct Coverage {
    met: f32,
    all: f32,
}

impl Coverage {
    fn of(tokens: &[Seen]) -> Self {
        tokens.iter().fold(Self::default(), |sum, seen| Self {
            met: sum.met + seen.importance * seen.likeness * seen.likeness,
            all: sum.all + seen.importance,
        })
    }

    fn share(self) -> f32 {
        self.met / (self.all + 0.05)
    }

    /// High only for a stretch that is both long and wholly met.
    fn evidence(self) -> f32 {
        self.share() * self.met.sqrt()
    }
}

/// A token, and its best likeness to any term.
struct Seen<'a> {
    token: &'a Token,
    importance: f32,
    likeness: f32,
}

pub struct Meeting {
    /// One for each term of the query.
    pub contacts: Vec<Contact>,
    pub signals: [f32; SKILL_SIGNALS],
}

impl Meeting {
    pub fn new(query: &Query, document: &Document, model: &Model) -> Self {
        let mut contacts: Vec<_> = query
            .terms
            .iter()
            .zip(&query.meanings)
            .map(|(term, meaning)| first_contact(term, meaning, document))
            .collect();
        let mut seen = Vec::with_capacity(document.tokens.len());
        // The best cosine of the name, the opening sentence, any sentence and any exclusion.
        let mut cosines = [0.0f32; 4];
        let excluded = |token: &Token| token.role == Role::Excluded;
        for sentence in
            document.tokens.chunk_by(|a, b| a.sentence == b.sentence && excluded(a) == excluded(b))
        {
            let mut blend = Blend::default();
            for token in sentence {
                let (meaning, traits) = (model.meaning(token.row), model.traits(token.row));
                blend.add(&meaning, traits.weight);
                let mut best = 0.0f32;
                for ((term, term_meaning), contact) in
                    query.terms.iter().zip(&query.meanings).zip(&mut contacts)
                {
                    let likeness = likeness(term, token, term_meaning.cosine(&meaning));
                    contact.note(token, likeness);
                    best = best.max(likeness.0);
                }
                seen.push(Seen { token, importance: traits.importance(), likeness: best });
            }
            let kinds = match (sentence[0].role, sentence[0].sentence) {
                (Role::Name, _) => 0..1,
                (Role::Excluded, _) => 3..4,
                (_, 1) => 1..3,
                _ => 2..3,
            };
            let cosine = query.meaning.cosine(&blend.meaning());
            cosines[kinds].iter_mut().for_each(|best| *best = best.max(cosine));
        }
        Self { signals: skill_signals(query, document, &seen, cosines), contacts }
    }
}

fn first_contact(term: &Term, meaning: &Meaning, document: &Document) -> Contact {
    Contact {
        cosine: meaning.cosine(&document.meaning),
        grams: document.sketch.share_of(&term.grams),
        name_grams: document.name_sketch.share_of(&term.grams),
        pairs: term
            .pairs
            .iter()
            .flatten()
            .filter(|&&pair| document.sketch.surely_contains(pair))
            .count() as f32
            * 0.7,
        ..Contact::default()
    }
}

fn skill_signals(
    query: &Query,
    document: &Document,
    seen: &[Seen],
    cosines: [f32; 4],
) -> [f32; SKILL_SIGNALS] {
    let (name, text) = seen.split_at(seen.partition_point(|seen| seen.token.role == Role::Name));
    let phrases: Vec<_> = text
        .chunk_by(|a, b| a.token.phrase == b.token.phrase)
        .map(|p| (p[0].token.role, Coverage::of(p)))
        .collect();
    let evidence = |roles: &'static [Role]| {
        phrases.iter().filter(|(role, _)| roles.contains(role)).map(|(_, phrase)| phrase.evidence())
    };
    let best = |roles| evidence(roles).fold(0.0, f32::max);
    let included = &[Role::Plain, Role::Quoted];
    let opening = Coverage::of(&text[..text.partition_point(|seen| seen.token.sentence == 1)]);
    let name_pairs = name
        .windows(2)
        .map(|pair| super::document::pair_hash(pair[0].token.key, pair[1].token.key));
    let spelled_out = name_pairs
        .filter(|&pair| query.terms.iter().any(|term| term.pairs[1] == Some(pair)))
        .count();
    let unspaced = query.unspaced();
    [
        3.0 * cosines[0],
        3.0 * cosines[1],
        3.0 * cosines[2],
        3.0 * cosines[3],
        5.0 * (cosines[3] - cosines[2]).max(0.0),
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
        (document.vocabulary.len() as f32 + 1.0).ln() / 2.0 - 1.5,
        f32::from(text.is_empty()),
        f32::from(text.iter().any(|seen| seen.token.role == Role::Excluded)),
        (unspaced - document.unspaced).max(0.0),
        (document.unspaced - unspaced).max(0.0),
    ]
}
