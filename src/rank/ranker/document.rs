//! One skill's name and description, prepared for matching.

use std::ops::Range;

use super::clauses::description_phrases;
use super::model::{Model, Row, hash};
use super::spelling::{Sketch, grams};
use super::vector::{Blend, Meaning};
use super::words::{Key, Script, Word, each_word};

/// In bytes. Claude Code lists far less of a description; this only bounds the work.
const LONGEST_TEXT: usize = 8192;

/// What the agent's model sees of one skill.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub name: String,
    /// What the listing line holds after the name; empty for a skill listed by name alone.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Name,
    Plain,
    Quoted,
    /// Inside a "do not use for" clause.
    Excluded,
}

/// One occurrence of a word.
pub struct Token {
    pub key: Key,
    pub row: Option<Row>,
    pub role: Role,
    pub letters: Sketch<1>,
    pub sentence: u16,
    pub phrase: u16,
    span: Range<u16>,
}

impl Token {
    /// Where it is in the name or in the text, by its role.
    pub fn range(&self) -> Range<usize> {
        self.span.start.into()..self.span.end.into()
    }
}

pub struct Document {
    pub candidate: Candidate,
    /// Those of the name, then those of the text.
    pub tokens: Vec<Token>,
    name_length: usize,
    /// The distinct words outside exclusions, sorted.
    pub vocabulary: Vec<(Key, Option<Row>)>,
    /// The words, pairs of words and grams outside exclusions.
    pub sketch: Sketch<128>,
    pub name_sketch: Sketch<16>,
    pub meaning: Meaning,
    /// The share of its words that are in a script without spaces.
    pub unspaced: f32,
}

/// The hash of two words that follow each other.
pub fn pair_hash(first: Key, second: Key) -> u64 {
    hash([first, second])
}

impl Document {
    pub fn new(candidate: Candidate, model: &Model) -> Self {
        let mut document = Self {
            candidate: Candidate::default(),
            tokens: Vec::with_capacity(candidate.text.len().min(LONGEST_TEXT) / 6 + 4),
            name_length: 0,
            vocabulary: Vec::new(),
            sketch: Sketch::EMPTY,
            name_sketch: Sketch::EMPTY,
            meaning: Meaning::UNKNOWN,
            unspaced: 0.0,
        };
        let [name, text] = [&candidate.name, &candidate.text]
            .map(|text| &text[..text.floor_char_boundary(LONGEST_TEXT)]);
        each_word(name, model, |word| document.push(&word, Role::Name, 0, 0));
        document.name_length = document.tokens.len();
        let phrases = description_phrases(text);
        let mut at = 0;
        each_word(text, model, |word| {
            at += phrases[at..]
                .iter()
                .take_while(|phrase| phrase.range.end <= word.range.start)
                .count();
            let phrase = &phrases[at];
            let role = match (phrase.negated, phrase.quoted) {
                (true, _) => Role::Excluded,
                (false, true) => Role::Quoted,
                (false, false) => Role::Plain,
            };
            document.push(&word, role, phrase.sentence + 1, at + 1);
        });
        document.vocabulary = document.included().map(|token| (token.key, token.row)).collect();
        document.vocabulary.sort_unstable_by_key(|word| word.0);
        document.vocabulary.dedup_by_key(|word| word.0);
        document.meaning = blend(document.vocabulary.iter().map(|word| word.1), model);
        document.unspaced /= document.tokens.len().max(1) as f32;
        Self { candidate, ..document }
    }

    fn push(&mut self, word: &Word, role: Role, sentence: usize, phrase: usize) {
        let mut letters = Sketch::EMPTY;
        grams(word.spelling, word.script).for_each(|gram| {
            letters.insert(gram);
            if role != Role::Excluded {
                self.sketch.insert(gram);
            }
            if role == Role::Name {
                self.name_sketch.insert(gram);
            }
        });
        if role != Role::Excluded {
            self.sketch.insert(hash([word.key]));
            if let Some(previous) = self.tokens.last() {
                self.sketch.insert_surely(pair_hash(previous.key, word.key));
            }
        }
        self.unspaced += f32::from(word.script != Script::Spaced);
        let span = word.range.start as u16..word.range.end as u16;
        let (sentence, phrase) = (sentence as u16, phrase as u16);
        self.tokens.push(Token {
            key: word.key,
            row: word.row,
            role,
            letters,
            sentence,
            phrase,
            span,
        });
    }

    /// On a logarithmic scale, on which a short description is 0.
    pub fn length(&self) -> f32 {
        (self.vocabulary.len() as f32 + 1.0).ln() / 2.0 - 1.5
    }

    pub fn name(&self) -> &[Token] {
        &self.tokens[..self.name_length]
    }

    fn included(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| token.role != Role::Excluded)
    }

    pub fn has(&self, key: Key) -> bool {
        self.place_of(key).is_some()
    }

    /// Where a word is in the vocabulary.
    pub fn place_of(&self, key: Key) -> Option<usize> {
        self.sketch
            .contains(hash([key]))
            .then(|| self.vocabulary.binary_search_by_key(&key, |word| word.0).ok())?
    }

    /// The text of tokens that follow each other in one phrase.
    pub fn text_of(&self, run: &[Token]) -> &str {
        let Candidate { name, text } = &self.candidate;
        &(if run[0].role == Role::Name { name } else { text })
            [run[0].range().start..run[run.len() - 1].range().end]
    }
}

/// The meaning of a passage with these words.
pub fn blend(rows: impl Iterator<Item = Option<Row>>, model: &Model) -> Meaning {
    let mut blend = Blend::default();
    rows.for_each(|row| blend.add(&model.meaning(row), model.traits(row).weight));
    blend.meaning()
}
