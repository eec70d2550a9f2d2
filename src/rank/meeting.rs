//! The close look: how each word of a prompt meets each word of one skill.

use super::Query;
use super::contact::{Contact, likeness};
use super::document::{Document, Role, Token, pair_hash};
use super::model::Model;
use super::query::MOST_TERMS;
use super::vector::{Blend, add_scaled};

pub const SKILL_SIGNALS: usize = 23;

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
pub struct Seen {
    role: Role,
    phrase: u16,
    /// It is in the first sentence.
    opening: bool,
    pub importance: f32,
    pub likeness: f32,
}

pub struct Meeting {
    /// One for each term of the query.
    pub contacts: Vec<Contact>,
    /// One for each token of the document.
    pub seen: Vec<Seen>,
    pub signals: [f32; SKILL_SIGNALS],
}

/// A phrase or a sentence, while its words are gone through.
struct Stretch {
    blend: Blend,
    /// The best likeness of each term.
    likenesses: [f32; MOST_TERMS],
}

impl Stretch {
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
    fn note_company(&self, query: &Query, contacts: &mut [Contact], kind: usize) {
        let amounts = query
            .terms
            .iter()
            .zip(self.likenesses)
            .map(|(term, likeness)| term.importance() * likeness * likeness);
        let all: f32 = amounts.clone().sum();
        for ((contact, own), likeness) in contacts.iter_mut().zip(amounts).zip(self.likenesses) {
            contact.company[kind] =
                contact.company[kind].max(2.0 * likeness * (all - own) / (1.0 + 0.5 * (all - own)));
        }
    }
}

/// The prompt's best cosine with each kind of stretch.
#[derive(Default)]
struct Cosines {
    name: f32,
    opening: f32,
    sentence: f32,
    phrase: f32,
    exclusion: f32,
}

impl Meeting {
    pub fn new(query: &Query, document: &Document, model: &Model) -> Self {
        let terms = query.terms.iter().zip(&query.meanings);
        let contacts = terms.map(|(term, meaning)| Contact::new(term, meaning, document)).collect();
        let mut meeting = Self {
            contacts,
            seen: Vec::with_capacity(document.tokens.len()),
            signals: [0.0; SKILL_SIGNALS],
        };
        let mut cosines = Cosines::default();
        let raise = |best: &mut f32, stretch: &Stretch| {
            *best = best.max(stretch.blend.cosine(&query.blend))
        };
        let excluded = |token: &Token| token.role == Role::Excluded;
        for tokens in
            document.tokens.chunk_by(|a, b| a.sentence == b.sentence && excluded(a) == excluded(b))
        {
            let mut sentence = Stretch::new();
            for tokens in tokens.chunk_by(|a, b| a.phrase == b.phrase) {
                let phrase = meeting.go_through(tokens, query, model);
                if !excluded(&tokens[0]) {
                    phrase.note_company(query, &mut meeting.contacts, 0);
                    raise(&mut cosines.phrase, &phrase);
                }
                sentence.absorb(&phrase);
            }
            match tokens[0].role {
                Role::Name => raise(&mut cosines.name, &sentence),
                Role::Excluded => raise(&mut cosines.exclusion, &sentence),
                Role::Plain | Role::Quoted => {
                    sentence.note_company(query, &mut meeting.contacts, 1);
                    raise(&mut cosines.sentence, &sentence);
                    if tokens[0].sentence == 1 {
                        raise(&mut cosines.opening, &sentence);
                    }
                }
            }
        }
        Self { signals: skill_signals(query, document, &meeting.seen, &cosines), ..meeting }
    }

    fn go_through(&mut self, tokens: &[Token], query: &Query, model: &Model) -> Stretch {
        let mut stretch = Stretch::new();
        for token in tokens {
            let (meaning, traits) = (model.meaning(token.row), model.traits(token.row));
            stretch.blend.add(&meaning, traits.weight);
            let (earliness, mut best) = (20.0 / (20 + self.seen.len()) as f32, 0.0f32);
            for (at, (term, contact)) in query.terms.iter().zip(&mut self.contacts).enumerate() {
                let (likeness, kind) = likeness(term, token, query.meanings[at].cosine(&meaning));
                contact.note(token, earliness, (likeness, kind));
                stretch.likenesses[at] = stretch.likenesses[at].max(likeness);
                best = best.max(likeness);
            }
            let Token { role, phrase, sentence, .. } = *token;
            self.seen.push(Seen {
                role,
                phrase,
                opening: sentence == 1,
                importance: traits.importance(),
                likeness: best,
            });
        }
        stretch
    }
}

fn skill_signals(
    query: &Query,
    document: &Document,
    seen: &[Seen],
    cosines: &Cosines,
) -> [f32; SKILL_SIGNALS] {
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
