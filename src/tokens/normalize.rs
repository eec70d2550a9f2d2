//! Rewrites text as the API does before it tokenizes. Most text needs no change, and is not copied.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Vocabulary;
use super::alphabet::{COMPOSES, DROPPED, SPACED};
use super::characters::entry;

/// Thai SARA AM as it is often typed. NFC leaves it apart, and Claude joins it.
const SPLIT_SARA_AM: &str = "\u{E4D}\u{E32}";

pub fn normalize(text: &str, vocabulary: Vocabulary) -> Cow<'_, str> {
    let (replaced, may_compose) = replace(text, vocabulary);
    if may_compose && !is_nfc(text) {
        return Cow::Owned(replace(&text.nfc().collect::<String>(), vocabulary).0.into_owned());
    }
    replaced
}

/// `text` with every change but NFC, and whether NFC might change it.
fn replace(text: &str, vocabulary: Vocabulary) -> (Cow<'_, str>, bool) {
    let straightens = vocabulary == Vocabulary::Claude3;
    let mut changed = String::new();
    let (mut at, mut copied, mut seen) = (0, 0, 0);
    while let Some(c) = text[at..].chars().next() {
        if is_plain(text.as_bytes()[at]) {
            at += plain_length(&text.as_bytes()[at..]);
            continue;
        }
        let (start, flags) = (at, entry(c));
        at += c.len_utf8();
        seen |= flags;
        let replacement = match c {
            '\u{3000}'.. if flags & (DROPPED | SPACED) == 0 => continue,
            _ if flags & DROPPED != 0 => "",
            _ if flags & SPACED != 0 => " ",
            '‘' | '’' if straightens => "'",
            '“' | '”' if straightens => "\"",
            '\u{E4D}' if text[start..].starts_with(SPLIT_SARA_AM) => {
                at = start + SPLIT_SARA_AM.len();
                "\u{E33}"
            }
            _ => continue,
        };
        changed.extend([&text[copied..start], replacement]);
        copied = at;
    }
    (
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(changed + &text[copied..]) },
        seen & COMPOSES != 0,
    )
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t')
}

fn plain_length(bytes: &[u8]) -> usize {
    // With no early exit inside a block, the compiler tests it as a vector.
    let is_all_plain =
        |block: &&[u8; 16]| block.iter().fold(true, |plain, &byte| plain & is_plain(byte));
    let skipped = 16 * bytes.as_chunks().0.iter().take_while(is_all_plain).count();
    skipped + bytes[skipped..].iter().take_while(|&&byte| is_plain(byte)).count()
}
