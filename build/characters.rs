//! Sorts every character of the BMP as Claude's tokenizer does. The exceptions are those that ctok measured.

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};

use crate::alphabet::{COMPOSES, DROPPED, KIND_MASK, Kind, SPACED};

pub fn table() -> Vec<u8> {
    (0..=0xFFFF)
        .map(|code| char::from_u32(code).map_or(0, |c| (kind(c) as u8 & KIND_MASK) | flags(c)))
        .collect()
}

fn kind(c: char) -> Kind {
    match c {
        ' ' | '\t' | '\n' => Kind::Blank,
        '0'..='9' => Kind::Digit,
        // Han and Hangul syllables.
        '\u{3400}'..='\u{4DBF}'
        | '\u{4E00}'..='\u{9FFF}'
        | '\u{AC00}'..='\u{D7A3}'
        | '\u{F900}'..='\u{FAD9}' => Kind::Single,
        // CJK symbols and punctuation, but for the tone marks.
        '\u{3000}'..='\u{3029}' | '\u{3030}'..='\u{303F}' => Kind::Single,
        // Runic, Roman and Bamum numerals, and circled letters.
        '\u{16EE}'..='\u{16F0}'
        | '\u{2160}'..='\u{2188}'
        | '\u{A6E6}'..='\u{A6EF}'
        | '\u{24B6}'..='\u{24E9}' => Kind::Letter,
        _ if c.is_alphabetic() => Kind::Letter,
        _ => Kind::Sign,
    }
}

fn flags(c: char) -> u8 {
    match c {
        ' ' | '\t' | '\n' | '\u{3000}' => 0,
        '\0' => SPACED,
        '\u{E000}'..='\u{F8FF}' => DROPPED,
        _ if c.is_control() => DROPPED,
        _ if c.is_whitespace() => SPACED,
        _ if canonical_combining_class(c) != 0
            || is_nfc_quick([c].into_iter()) != IsNormalized::Yes =>
        {
            COMPOSES
        }
        _ => 0,
    }
}
