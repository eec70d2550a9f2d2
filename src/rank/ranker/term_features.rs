//! Features of one word of a prompt against one skill.

use super::document::{Document, Role, Token};
use super::inputs::TERM_FEATURES;
use super::query::Term;
use super::vector::Meaning;
use super::words::Script;

/// How alike two words are, from 0 to 1.
pub fn likeness(term: &Term, token: &Token, cosine: f32) -> f32 {
    if term.key == token.key {
        return 1.0;
    }
    let spelling =
        if term.correction == Some(token.key) { 0.9 } else { term.letters.likeness(token.letters) };
    // Two real words that look alike are rarely the same word.
    let spelling = spelling * if term.known && !term.unfinished { 0.5 } else { 0.9 };
    let meaning = if term.correction == Some(token.key) { 0.0 } else { 0.9 * cosine };
    spelling.max(meaning).max(0.0)
}

/// The fields that name a place hold its best likeness there.
#[derive(Clone, Default)]
pub struct TermFeatures {
    in_name: f32,
    in_text: f32,
    in_exclusion: f32,
    in_quote: f32,
    in_opening: f32,
    /// The closest meaning, the very word aside.
    related: f32,
    /// The very word is there. How often is left out, or repeating a keyword would pay.
    is_exact: bool,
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

impl TermFeatures {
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

    pub fn note(&mut self, token: &Token, earliness: f32, likeness: f32) {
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
        if likeness >= 1.0 {
            self.is_exact = true;
        } else {
            raise(&mut self.related);
        }
    }

    pub fn features(&self) -> [f32; TERM_FEATURES] {
        [
            self.in_name,
            self.in_text,
            self.in_exclusion,
            (self.in_exclusion - self.strength()).max(0.0),
            self.in_quote,
            self.in_opening,
            2.0 * self.related,
            f32::from(self.is_exact),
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
