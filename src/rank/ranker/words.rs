//! Splits text into the model's words, with or without spaces between them.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::model::{HAN, Model, Row, hash};

/// In characters. Longer runs are hashes and encoded data, and their start tells them apart.
const LONGEST_SPACED: usize = 32;
const LONGEST_UNKNOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Latin, Cyrillic, digits and all else that puts spaces between words.
    Spaced,
    Han,
    Hiragana,
    Katakana,
    /// Korean, which glues endings to its words, and Thai and its neighbours.
    Joined,
}

impl Script {
    fn of(c: char) -> Option<Self> {
        match c {
            _ if c.is_ascii() => c.is_ascii_alphanumeric().then_some(Self::Spaced),
            _ if HAN.contains(&c) => Some(Self::Han),
            '\u{3041}'..='\u{3096}' => Some(Self::Hiragana),
            '\u{30a1}'..='\u{30fa}' | 'ー' => Some(Self::Katakana),
            '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17d3}'
            | '가'..='힣' => Some(Self::Joined),
            _ => (c.is_alphanumeric() || is_combining_mark(c)).then_some(Self::Spaced),
        }
    }

    fn longest_word(self) -> usize {
        if self == Self::Katakana { 8 } else { 4 }
    }
}

/// Equal for the forms of one word.
pub type Key = u32;

pub struct Word<'a> {
    pub key: Key,
    /// The word's row or, for an unknown word, that of a known word which it starts with.
    pub row: Option<Row>,
    pub range: Range<usize>,
    pub script: Script,
    /// In lower case, simplified and without accents.
    pub spelling: &'a [char],
}

impl Word<'_> {
    pub fn is_known(&self) -> bool {
        self.row.is_some_and(|row| Key::from(row) == self.key)
    }
}

/// Calls `visit` with each word of `text`, in order.
pub fn each_word(text: &str, model: &Model, mut visit: impl FnMut(Word)) {
    let mut run = Run { model, script: Script::Spaced, letters: Vec::new(), starts: Vec::new() };
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let c = folded(c, model);
        let script = Script::of(c);
        if script != Some(run.script) && !run.letters.is_empty() {
            run.finish(at, &mut visit);
        }
        if let Some(script) = script
            && !matches!(c, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}')
        {
            run.script = script;
            run.letters.push(c);
            run.starts.push(at);
        }
    }
}

pub fn folded(c: char, model: &Model) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    if HAN.contains(&c) {
        return model.simplified(c);
    }
    let mut base = None;
    if c.is_alphanumeric() {
        decompose_compatible(c, |part| base = base.or(Some(part)));
    }
    base.filter(char::is_ascii).unwrap_or(c).to_lowercase().next().unwrap_or(c)
}

pub fn stem(spelling: &[char]) -> Vec<char> {
    // The stemmer leaves the plural on words without a vowel, such as "PDFs".
    if let [singular @ .., 's'] = spelling
        && singular.len() > 1
        && singular.iter().all(|c| c.is_ascii_lowercase() && !"aeiouy".contains(*c))
        && !matches!(singular, [.., 's'])
    {
        return singular.to_vec();
    }
    let algorithm = match spelling.first() {
        Some('a'..='z') => Algorithm::English,
        Some('а'..='я') => Algorithm::Russian,
        _ => return spelling.to_vec(),
    };
    Stemmer::create(algorithm).stem(&String::from_iter(spelling)).chars().collect()
}

/// Letters of one script with nothing between them.
struct Run<'a> {
    model: &'a Model,
    script: Script,
    letters: Vec<char>,
    starts: Vec<usize>,
}

impl Run<'_> {
    fn finish(&mut self, end: usize, visit: &mut impl FnMut(Word)) {
        self.starts.push(end);
        if self.script == Script::Spaced {
            visit(self.word(0..self.letters.len()));
        } else {
            self.segments().into_iter().rev().for_each(|segment| visit(self.word(segment)));
        }
        self.letters.clear();
        self.starts.clear();
    }

    fn word(&self, letters: Range<usize>) -> Word<'_> {
        let range = self.starts[letters.start]..self.starts[letters.end];
        let spelling =
            &self.letters[letters.start..letters.end.min(letters.start + LONGEST_SPACED)];
        let known = |row: Row| (Key::from(row), Some(row));
        let (key, row) = self.model.find(spelling).map(known).unwrap_or_else(|| {
            let stem = stem(spelling);
            self.model.find(&stem).map(known).unwrap_or_else(|| {
                let mut openings = (4.max(spelling.len() / 2)..spelling.len()).rev();
                (
                    hash(stem) as Key | 1 << 31,
                    openings.find_map(|end| self.model.find(&spelling[..end])),
                )
            })
        });
        Word { key, row, range, script: self.script, spelling }
    }

    /// The split into the fewest and commonest words, last word first.
    fn segments(&self) -> Vec<Range<usize>> {
        let mut best = vec![(0.0, 0)];
        for end in 1..=self.letters.len() {
            let splits =
                (end.saturating_sub(self.script.longest_word())..end).filter_map(|start| {
                    let cost = match self.model.find(&self.letters[start..end]) {
                        None if end - start > LONGEST_UNKNOWN => return None,
                        None => 1.0 + 1.5 * (end - start) as f32,
                        row => {
                            let traits = self.model.traits(row);
                            1.0 + 0.3 * (traits.rare_in_general + traits.rare_in_prompts)
                        }
                    };
                    Some((best[start].0 + cost, start))
                });
            best.extend(splits.min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        let before = |end: usize| (end > 0).then(|| best[end].1..end);
        std::iter::successors(before(self.letters.len()), |segment| before(segment.start)).collect()
    }
}
