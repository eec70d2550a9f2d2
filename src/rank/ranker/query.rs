//! A prompt, prepared for matching.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clauses::{Phrase, prompt_phrases};
use super::document::{blend, pair_hash};
use super::model::{Model, Row, Traits};
use super::spelling::{Sketch, corrected, grams};
use super::vector::{Blend, Meaning};
use super::words::{Key, Script, Word, each_word};

/// Of a longer prompt, only this many of the most telling words are matched one by one.
pub const MOST_TERMS: usize = 48;
/// In bytes. Of a longer paste, the two ends are read: that is where the request stands.
const LONGEST_PROMPT: usize = 32_768;
const MOST_CORRECTIONS: usize = 24;
/// A prompt of up to this many bytes may be part of a skill's name.
const LONGEST_PARTIAL_NAME: usize = 32;

/// A distinct word of the prompt, where it first occurs.
pub struct Term {
    pub key: Key,
    /// The known word that it may be a typo of.
    pub correction: Option<Key>,
    pub row: Option<Row>,
    pub range: Range<usize>,
    pub script: Script,
    pub known: bool,
    pub traits: Traits,
    pub grams: Vec<u64>,
    pub letters: Sketch<1>,
    /// The pairs that it makes with the words before and after it, and the importance of those words.
    pub pairs: [Option<(u64, f32)>; 2],
    /// How many words come before it.
    pub position: usize,
    pub sentence: usize,
    pub count: usize,
    pub quoted: bool,
    pub negated: bool,
    pub capitalised: bool,
    /// It follows a dot, like a file type.
    pub extension: bool,
    /// The prompt ends with it, so it may be half typed.
    pub unfinished: bool,
}

impl Term {
    fn new(word: &Word, phrase: &Phrase, position: usize, prompt: &str) -> Self {
        let grams: Vec<_> = grams(word.spelling, word.script).collect();
        let mut letters = Sketch::EMPTY;
        grams.iter().for_each(|&gram| letters.insert(gram));
        Self {
            key: word.key,
            correction: None,
            row: word.row,
            range: word.range.clone(),
            script: word.script,
            known: word.is_known(),
            traits: Traits::UNKNOWN,
            grams,
            letters,
            pairs: [None; 2],
            position,
            sentence: phrase.sentence,
            count: 0,
            quoted: phrase.quoted,
            negated: phrase.negated,
            capitalised: position > 0 && prompt[word.range.clone()].contains(char::is_uppercase),
            extension: prompt[..word.range.start].ends_with('.'),
            unfinished: word.range.end == prompt.len(),
        }
    }

    pub fn importance(&self) -> f32 {
        self.traits.importance()
    }
}

pub struct Query {
    pub terms: Vec<Term>,
    /// The meaning of each term.
    pub meanings: Vec<Meaning>,
    pub meaning: Meaning,
    /// The same, with a length of 1.
    pub blend: Blend,
    /// The meanings of its first and last sentences.
    pub ends: [Meaning; 2],
    /// How well it fits the closest of the model's made-up skills, and the closest few. A skill that fits
    /// worse than strangers do is probably not meant, even in a library of one.
    pub strangers: [f32; 2],
    pub words: usize,
    pub sentences: usize,
    pub question: bool,
    /// Its letters and digits, if it is short enough to be part of a name.
    pub partial_name: Option<String>,
}

impl Query {
    pub fn new(prompt: &str, model: &Model) -> Self {
        let mut terms = terms(prompt, model);
        let words = terms.iter().map(|term| term.count).sum();
        let sentences = terms.last().map_or(0, |term| term.sentence + 1);
        let meaning = blend(terms.iter().map(|term| term.row), model);
        let sentence = |number| {
            blend(
                terms.iter().filter(|term| term.sentence + 1 == number).map(|term| term.row),
                model,
            )
        };
        let ends = [1, sentences].map(sentence);
        if terms.len() > MOST_TERMS {
            let telling = |term: &Term| {
                let from_an_end = term.position.min(words - term.position) as f32;
                term.importance()
                    * if term.known { 1.0 } else { 0.7 }
                    * (1.0 + 20.0 / (20.0 + from_an_end))
            };
            terms.sort_by(|a, b| telling(b).total_cmp(&telling(a)));
            terms.truncate(MOST_TERMS);
            terms.sort_by_key(|term| term.position);
        }
        let mut strangers: Vec<_> =
            model.strangers().map(|stranger| stranger.cosine(&meaning)).collect();
        let closest = strangers.select_nth_unstable_by(10, |a, b| b.total_cmp(a)).0;
        let strangers =
            [closest.iter().copied().fold(0.0, f32::max), closest.iter().sum::<f32>() / 10.0];
        let short = prompt.len() <= LONGEST_PARTIAL_NAME && words <= 4;
        Self {
            meanings: terms.iter().map(|term| model.meaning(term.row)).collect(),
            terms,
            blend: meaning.unit(),
            meaning,
            ends,
            strangers,
            words,
            sentences,
            question: prompt.contains(['?', '？']),
            partial_name: short
                .then(|| prompt.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")),
        }
    }

    /// The share of its terms that are in a script without spaces.
    pub fn unspaced(&self) -> f32 {
        self.share(|term| term.script != Script::Spaced)
    }

    pub fn share(&self, counts: impl Fn(&Term) -> bool) -> f32 {
        self.terms.iter().filter(|term| counts(term)).count() as f32
            / self.terms.len().max(1) as f32
    }
}

pub fn terms(prompt: &str, model: &Model) -> Vec<Term> {
    let head = prompt.floor_char_boundary(LONGEST_PROMPT / 2);
    let tail = prompt.ceil_char_boundary(prompt.len().saturating_sub(LONGEST_PROMPT / 2));
    let parts = if head < tail { [0..head, tail..prompt.len()] } else { [0..prompt.len(), 0..0] };
    let mut terms: Vec<Term> = Vec::new();
    let mut places = FxHashMap::default();
    let (mut position, mut corrections, mut previous) = (0, 0, None::<usize>);
    for part in parts {
        let (text, phrases) = (&prompt[part.clone()], prompt_phrases(&prompt[part.clone()]));
        let (mut at, first_sentence) = (0, terms.last().map_or(0, |term| term.sentence + 1));
        each_word(text, model, |mut word| {
            at += phrases[at..]
                .iter()
                .take_while(|phrase| phrase.range.end <= word.range.start)
                .count();
            word.range = part.start + word.range.start..part.start + word.range.end;
            let place = *places.entry(word.key).or_insert_with(|| {
                let mut term = Term::new(&word, &phrases[at], position, prompt);
                if !term.known && corrections < MOST_CORRECTIONS {
                    corrections += 1;
                    let correction = corrected(word.spelling, model);
                    (term.correction, term.row) =
                        (correction.map(Key::from), correction.or(term.row));
                }
                if term.known || term.correction.is_some() {
                    term.traits = model.traits(term.row);
                }
                term.sentence += first_sentence;
                terms.push(term);
                terms.len() - 1
            });
            if let Some(previous) = previous.replace(place) {
                let pair = pair_hash(terms[previous].key, word.key);
                let [first, second] = [previous, place].map(|at| terms[at].importance());
                terms[previous].pairs[1].get_or_insert((pair, second));
                terms[place].pairs[0].get_or_insert((pair, first));
            }
            terms[place].count += 1;
            position += 1;
        });
    }
    terms
}
