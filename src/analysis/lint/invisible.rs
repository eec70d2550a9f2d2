//! Characters that Claude reads and a person does not see.

use std::path::Path;

use super::Diagnostic;
use super::diagnostic::{and_more, clipped};
use super::rule::rules;
use super::subject::Subject;
use crate::base::text::spliced_all;

rules! {
    INVISIBLE_CHARACTERS: Warning "invisible-characters",
    "The text holds characters that a reader can't see",
    "Claude reads Unicode tag characters, zero-width characters and marks that reorder text, so \
     they can carry instructions past a review. Joiners in emoji and in scripts that need them, \
     and a byte order mark, are left alone.";
}

const TAGS: std::ops::RangeInclusive<char> = '\u{e0000}'..='\u{e007f}';
/// The longest tag sequence of a flag, such as Scotland's, in bytes.
const FLAG_BYTES: usize = 28;

/// The offset of each invisible character that serves no purpose where it stands.
fn find(text: &str) -> Vec<(usize, char)> {
    let bytes = text.as_bytes();
    // Every one of them starts with one of these bytes, which are rare in any language.
    let starts =
        memchr::memchr3_iter(0xe2, 0xef, 0xf3, bytes).chain(memchr::memchr_iter(0x1b, bytes));
    let found = starts.filter_map(|at| Some((at, text[at..].chars().next()?)));
    let mut found: Vec<_> = found.filter(|&(at, c)| is_hidden(text, at, c)).collect();
    found.sort_unstable();
    found
}

fn is_hidden(text: &str, at: usize, c: char) -> bool {
    let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
    let is_plain = |c: char| c.is_ascii() || ('\u{2e80}'..='\u{9fff}').contains(&c);
    match c {
        '\u{1b}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => true,
        '\u{feff}' => !before.chars().rev().take(4).all(|c| c == '\u{feff}'),
        // Emoji, Persian, Hebrew and the Indic scripts need these.
        '\u{200c}'..='\u{200f}' => {
            let is_mark = |c: char| ('\u{200b}'..='\u{200f}').contains(&c);
            after.starts_with(is_mark)
                || (before.chars().next_back().is_none_or(is_plain)
                    && after.chars().next().is_none_or(is_plain))
        }
        // One selector picks a glyph; a run of them carries data.
        '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' => {
            after.starts_with(|c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'))
        }
        _ if TAGS.contains(&c) => {
            let near = &before[before.floor_char_boundary(at.saturating_sub(FLAG_BYTES))..];
            !near.trim_end_matches(|c| TAGS.contains(&c)).ends_with('🏴')
        }
        _ => false,
    }
}

pub(super) fn check_file(path: &Path, text: &str) -> Option<Diagnostic> {
    let found = find(text);
    let &(at, first) = found.first()?;
    let tags = found.iter().filter(|(_, c)| TAGS.contains(c));
    let spelled: String = tags.filter_map(|&(_, c)| char::from_u32(u32::from(c) & 0x7f)).collect();
    let message = match &*spelled {
        "" => format!("U+{:04X}{} can't be seen", u32::from(first), and_more(found.len())),
        _ => format!("invisible tag characters spell \"{}\"", clipped(&spelled)),
    };
    let diagnostic = Diagnostic::new(&INVISIBLE_CHARACTERS, path, message, "remove them");
    Some(diagnostic.at(text, at..at + first.len_utf8()))
}

pub(super) fn check(subject: &Subject) -> Option<Diagnostic> {
    let diagnostic = check_file(&subject.found.path, subject.text)?;
    let (text, start) = (subject.text, subject.read.body_start);
    let in_body = find(text).into_iter().filter(|(at, _)| *at >= start);
    let after = spliced_all(text, in_body.map(|(at, c)| (at..at + c.len_utf8(), "")));
    // A zero-width space may be what keeps an example from closing a fence or being run.
    let is_inert = |text: &str| {
        (text.matches("```").count(), crate::agent::claude::expand::inline_commands(text).len())
    };
    let is_harmless = start > 0 && is_inert(&after) == is_inert(text);
    let fix = subject.rewrite("remove them from the body", super::Safety::Unsafe, after);
    Some(diagnostic.fixed_by(fix.filter(|_| is_harmless)))
}
