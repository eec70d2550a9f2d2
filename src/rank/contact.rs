//! What one word of a prompt finds in one skill.

use super::MatchKind;
use super::document::{Document, Role, Token};
use super::query::Term;
use super::vector::Meaning;
use super::words::Script;

pub const TERM_SIGNALS: usize = 20;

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

/// The fields that name a place hold its best likeness there.
#[derive(Clone, Default)]
pub struct Contact {
    in_name: f32,
    in_text: f32,
    in_exclusion: f32,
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
    /// Its best likeness, discounted by how late in the description it comes.
    early: f32,
    /// How much else of the prompt is met in the same phrase, and in the same sentence.
    pub company: [f32; 2],
    /// The share of the skill that is in another kind of script. A translation is never as alike as the word itself.
    foreign: f32,
    length: f32,
}

impl Contact {
    /// What can be told without going through the skill's words.
    pub fn new(term: &Term, meaning: &Meaning, document: &Document) -> Self {
        let pairs =
            term.pairs.iter().flatten().filter(|(pair, _)| document.sketch.surely_contains(*pair));
        Self {
            cosine: meaning.cosine(&document.meaning),
            grams: document.sketch.share_of(&term.grams),
            name_grams: document.name_sketch.share_of(&term.grams),
            pairs: pairs.map(|(_, importance)| 0.2 + 1.5 * importance).sum(),
            foreign: if term.script == Script::Spaced {
                document.unspaced
            } else {
                (1.0 - 2.0 * document.unspaced).max(0.0)
            },
            length: document.length(),
            ..Self::default()
        }
    }

    pub fn strength(&self) -> f32 {
        self.in_name.max(self.in_text)
    }

    pub fn note(&mut self, token: &Token, earliness: f32, (likeness, kind): (f32, MatchKind)) {
        let raise = |best: &mut f32| *best = if likeness > *best { likeness } else { *best };
        match token.role {
            Role::Excluded => return raise(&mut self.in_exclusion),
            Role::Name => raise(&mut self.in_name),
            Role::Plain => raise(&mut self.in_text),
            Role::Quoted => [&mut self.in_text, &mut self.in_quote].into_iter().for_each(raise),
        }
        self.early = self.early.max(likeness * earliness);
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
            2.0 * self.early,
            self.company[0],
            self.company[1],
            self.foreign,
            3.0 * self.foreign * self.related,
            self.length * self.strength(),
        ]
    }
}
