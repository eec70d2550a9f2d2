//! The language of a description, which a sentence that is added to it must be in.

use crate::base::text::is_han;

/// Frequent in English, and no words of its neighbours.
const ENGLISH_WORDS: [&str; 9] = ["the", "and", "when", "with", "for", "to", "of", "or", "from"];
/// Frequent characters that only Traditional Chinese has.
const TRADITIONAL: &str = "於當請這個為與時說將對資發開關寫檢設產據實";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese { is_traditional: bool },
}

impl Language {
    /// `None` for one in which skilltui can write no sentence.
    pub fn of(text: &str) -> Option<Self> {
        if is_chinese(text) {
            return Some(Self::Chinese {
                is_traditional: text.contains(|c| TRADITIONAL.contains(c)),
            });
        }
        let foreign = text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
        let mut words = text.split(|c: char| !c.is_alphabetic());
        let is_english = words.any(|word| ENGLISH_WORDS.contains(&&*word.to_lowercase()));
        (is_english && foreign < latin_words(text)).then_some(Self::English)
    }

    /// The one of three wordings that is in this language: English, Simplified or Traditional.
    pub fn pick<T>(self, [english, simplified, traditional]: [T; 3]) -> T {
        match self {
            Self::English => english,
            Self::Chinese { is_traditional: false } => simplified,
            Self::Chinese { is_traditional: true } => traditional,
        }
    }

    /// Whether a phrase can stand in a sentence of this language.
    pub fn has(self, phrase: &str) -> bool {
        match self {
            Self::English => phrase.chars().all(|c| c.is_ascii() || !c.is_alphabetic()),
            Self::Chinese { .. } => is_chinese(phrase),
        }
    }
}

pub fn han_count(text: &str) -> usize {
    text.chars().filter(|&c| is_han(c)).count()
}

pub fn latin_words(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1).count()
}

pub fn is_chinese(text: &str) -> bool {
    han_count(text) > latin_words(text)
        && !text.contains(|c| ('\u{3040}'..='\u{30ff}').contains(&c))
}
