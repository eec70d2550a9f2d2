//! Splits text into comparable words: stems, and pairs of characters where a script has no spaces.

use std::hash::BuildHasher;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxBuildHasher;
use unicode_segmentation::UnicodeSegmentation;

const STOP_WORDS: &str = "a an and are as at be by can do for from how i in is it me my of on or that the this to \
    use user want what when with you";

pub struct Word {
    pub key: u64,
    pub range: Range<usize>,
}

pub fn words(text: &str) -> Vec<Word> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut words = Vec::new();
    let mut previous: Option<Range<usize>> = None;
    for (start, word) in text.unicode_word_indices() {
        let range = start..start + word.len();
        if word.starts_with(|c| c >= '\u{2e80}') {
            if let Some(before) =
                previous.replace(range.clone()).filter(|before| before.end == start)
            {
                let range = before.start..range.end;
                words.push(Word { key: FxBuildHasher.hash_one(&text[range.clone()]), range });
            }
        } else {
            let lower = word.to_lowercase();
            if !STOP_WORDS.split(' ').any(|stop| stop == lower) {
                words.push(Word { key: FxBuildHasher.hash_one(&*stemmer.stem(&lower)), range });
            }
        }
    }
    words
}
