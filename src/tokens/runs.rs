//! Splits normalised text into runs that no piece crosses, and decides which markers each one takes.

use super::alphabet::Kind;
use super::blocks::{self, Cursor};
use super::characters::{kind, leading_letters, run_end, window};
use super::price::{Pricer, Run};

/// After an apostrophe, these words take no start marker.
pub const CONTRACTIONS: [&str; 7] = ["s", "t", "d", "m", "ll", "re", "ve"];

pub fn count(text: &str, pricer: &mut Pricer) -> usize {
    sum(text, false, pricer)
}

/// The count in a message whose framing ends in a space, which stands in for a single one that was `typed` first.
pub fn count_after_space(text: &str, typed: bool, pricer: &mut Pricer) -> usize {
    let text =
        text.strip_prefix(' ').filter(|rest| typed && !rest.starts_with(' ')).unwrap_or(text);
    sum(text, !text.starts_with(' '), pricer)
}

fn sum(text: &str, after_seam: bool, pricer: &mut Pricer) -> usize {
    let bytes = text.as_bytes();
    let mut cursor =
        Cursor { at: 0, tokens: usize::from(after_seam), after_space: after_seam, after_seam };
    let mut blocks_from = 0;
    while cursor.at < bytes.len() {
        match bytes[cursor.at..].first_chunk() {
            Some(block) if cursor.at >= blocks_from && block[..16].is_ascii() => {
                blocks_from = blocks::advance(text, block, &mut cursor, pricer);
            }
            _ => advance(text, &mut cursor, pricer),
        }
    }
    cursor.tokens
}

/// Counts one run, and the Han characters before it.
#[inline]
fn advance(text: &str, cursor: &mut Cursor, pricer: &mut Pricer) {
    let (bytes, Cursor { at, tokens, after_space, after_seam }) = (text.as_bytes(), cursor);
    // In Chinese most characters are runs of their own, so they skip the work on markers and spaces.
    while starts_with_han(&bytes[*at..]) && starts_with_han(&bytes[*at + 3..]) {
        let window = window(bytes, *at);
        let run = Run { start: *at, end: *at + 3, window, opens: false, closes: false };
        *tokens += pricer.price(text, run);
        (*at, *after_seam) = (run.end, false);
    }
    let run = next_run(text, *at, *after_space);
    let spaced = is_one_space(bytes, run.end);
    *tokens += pricer.price(text, run) + usize::from(spaced);
    *tokens -= usize::from(*after_seam & run.opens);
    *after_seam = spaced & run.closes;
    *at = run.end + usize::from(spaced);
    *after_space = bytes[*at - 1] == b' ';
}

#[inline]
fn next_run(text: &str, start: usize, after_space: bool) -> Run {
    let bytes = text.as_bytes();
    let window = window(bytes, start);
    let run = |end, opens, closes| Run { start, end, window, opens, closes };
    let letters = leading_letters(window);
    if (1..16).contains(&letters) && bytes.get(start + letters).is_none_or(u8::is_ascii) {
        return run(start + letters, true, true);
    }
    let first = text[start..].chars().next().unwrap_or_default();
    let next = start + first.len_utf8();
    match kind(first) {
        Kind::Letter => run(run_end(text, next, Kind::Letter), true, true),
        Kind::Sign if first == '\'' && text[next..].starts_with(|c| kind(c) == Kind::Letter) => {
            let end = run_end(text, next, Kind::Letter);
            if CONTRACTIONS.contains(&&text[next..end]) {
                run(end, false, true)
            } else {
                run(next, false, false)
            }
        }
        Kind::Sign => {
            let end = run_end(text, next, Kind::Sign);
            run(end, after_space, is_one_space(bytes, end))
        }
        Kind::Blank => run(
            next + bytes[next..].iter().take_while(|&&byte| byte == bytes[start]).count(),
            false,
            false,
        ),
        Kind::Digit => run(run_end(text, next, Kind::Digit), false, false),
        Kind::Single => run(next, false, false),
    }
}

/// Whether the first character is in U+4E00 to U+9FFF.
#[inline]
fn starts_with_han(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|&pair| (0xE4B8..0xEA00).contains(&u16::from_be_bytes(pair)))
}

#[inline]
fn is_one_space(bytes: &[u8], at: usize) -> bool {
    bytes
        .get(at..at + 2)
        .map_or_else(|| bytes.get(at) == Some(&b' '), |pair| (pair[0] == b' ') & (pair[1] != b' '))
}
