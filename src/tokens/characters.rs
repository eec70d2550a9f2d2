//! Looks characters up in the prebuilt table, and finds where a run of one kind ends.

use super::alphabet::{COMPOSES, KIND_MASK, Kind};

static TABLE: &[u8; 0x10000] = include_bytes!(concat!(env!("OUT_DIR"), "/characters.table"));

/// The kind and the flags of `c`.
#[inline]
pub fn entry(c: char) -> u8 {
    match c {
        // Emoji are the only common characters beyond the BMP, and none of them composes.
        '\u{1F000}'..='\u{1FFFF}' => Kind::Single as u8,
        _ => TABLE.get(c as usize).copied().unwrap_or(Kind::Single as u8 | COMPOSES),
    }
}

#[inline]
pub fn kind(c: char) -> Kind {
    const KINDS: [Kind; 5] = [Kind::Letter, Kind::Sign, Kind::Blank, Kind::Digit, Kind::Single];
    KINDS.get(usize::from(entry(c) & KIND_MASK)).copied().unwrap_or(Kind::Single)
}

/// Where the characters of one kind that start at `from` end.
#[inline(always)]
pub fn run_end(text: &str, from: usize, wanted: Kind) -> usize {
    let is_wanted =
        |&&byte: &&u8| byte.is_ascii() & (TABLE[usize::from(byte)] & KIND_MASK == wanted as u8);
    let from = from + text.as_bytes()[from..].iter().take_while(is_wanted).count();
    if text.as_bytes().get(from).is_none_or(u8::is_ascii) {
        return from;
    }
    text[from..].find(|c| kind(c) != wanted).map_or(text.len(), |length| from + length)
}

/// The 16 bytes from `at` on, first byte lowest, with zeros past the end. Normalised text has no zero of its own.
#[inline]
pub fn window(text: &[u8], at: usize) -> u128 {
    let rest = &text[at..];
    u128::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }))
}

/// How many ASCII letters open `window`. It has no branch, as a word's length can't be predicted.
#[inline]
pub fn leading_letters(window: u128) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let folded = (window | (ONES * 0x20)) & (ONES * 0x7F);
    let from_a = folded + ONES * (0x80 - b'a' as u128);
    let past_z = folded + ONES * (0x7F - b'z' as u128);
    ((!from_a | past_z | window) & (ONES * 0x80)).trailing_zeros() as usize / 8
}
