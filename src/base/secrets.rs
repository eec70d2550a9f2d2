//! Finds credentials in text, and covers them wherever text is shown.
//!
//! Cover a text before cutting, wrapping or highlighting it: a piece of a secret can't be recognised.

mod issued;
mod named;
#[cfg(test)]
mod tests;
mod url;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};

/// No credential and its name take fewer bytes, so most short texts need no search.
const SHORTEST: usize = 10;
/// A value with one of these tells the reader what to put there.
const PLACEHOLDER_MARKS: [&str; 6] = ["example", "xxxx", "your", "placeholder", "changeme", "..."];
/// A value with one of these was probably made up.
const SAMPLE_MARKS: [&str; 9] =
    ["1234567", "abcdef", "abc123", "000000", "fake", "test", "sample", "secret", "pass"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub range: Range<usize>,
    /// Such as "a GitHub token".
    pub kind: &'static str,
    pub evidence: Evidence,
}

/// What says that a piece of text is a secret, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It has an issuer's format, or a password's place in a URL.
    Format,
    /// It looks random, and is given to a name such as `API_KEY`.
    Name,
    /// It may well be a sample: worth covering, but not worth a warning.
    Weak,
}

/// The secrets in `text`, in order, none within another.
pub fn find(text: &str) -> Vec<Secret> {
    if text.len() < SHORTEST {
        return Vec::new();
    }
    merged(
        issued::find(text).chain(url::find(text)).chain(named::find(text)).chain(account_ids(text)),
    )
}

/// Only those that a format gives away, which takes half the time.
pub fn find_by_format(text: &str) -> Vec<Secret> {
    merged(issued::find(text).chain(url::find(text)))
}

fn merged(secrets: impl Iterator<Item = Secret>) -> Vec<Secret> {
    let mut all = Vec::from_iter(secrets);
    all.sort_by_key(|secret| (secret.range.start, secret.evidence));
    all.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.evidence < kept.evidence {
                (kept.kind, kept.evidence) = (next.kind, next.evidence);
            }
        }
        overlaps
    });
    all
}

/// The ids of a claude.ai organisation and account, which name the folder of what is synced.
fn account_ids(text: &str) -> impl Iterator<Item = Secret> {
    const LENGTH: usize = 36 + "_".len() + 36;
    static FOLDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("synced"));
    FOLDER.find_iter(text.as_bytes()).filter_map(|at| {
        let start = at + "synced/".len();
        let ids = text.get(start..start + LENGTH)?;
        let is_id =
            |id: &str| id.len() == 36 && id.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-');
        let (range, kind) = (start..start + LENGTH, "an account's id");
        ids.split('_').all(is_id).then_some(Secret { range, kind, evidence: Evidence::Weak })
    })
}

/// `text` with stars for each secret, byte for byte, so that positions in it hold.
pub fn covered(text: &str) -> Cow<'_, str> {
    covered_with(text, '*')
}

/// `text` with dots for each secret, to be rendered: Markdown would read stars as emphasis.
pub fn covered_for_rendering(text: &str) -> Cow<'_, str> {
    covered_with(text, '•')
}

fn covered_with(text: &str, mask: char) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut covered, mut copied) = (String::with_capacity(text.len()), 0);
    for Secret { range, .. } in secrets {
        covered.push_str(&text[copied..range.start]);
        copied = range.end;
        let masked = |byte: u8| if byte.is_ascii_whitespace() { byte.into() } else { mask };
        covered.extend(text[range].bytes().map(masked));
    }
    Cow::Owned(covered + &text[copied..])
}

fn ascii_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

/// A long random value holds any short word by chance, so it is not searched.
fn has_mark(value: &str, marks: &[&str]) -> bool {
    value.len() < 200 && {
        let lower = value.to_ascii_lowercase();
        marks.iter().any(|mark| lower.contains(mark))
    }
}

/// Whether `value` stands for a secret that is elsewhere: `$TOKEN`, `<password>`, `your-key`.
fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:%".contains(&byte))
            && !(name.starts_with(|c: char| c.is_ascii_digit()) && name.len() > 2)
    };
    value.starts_with(['<', '{', '[', '(', '*'])
        || ["${", "$(", "{{", "%("].iter().any(|opening| value.contains(opening))
        || value.strip_prefix(['$', '%']).is_some_and(is_variable)
        || has_mark(value, &PLACEHOLDER_MARKS)
}

fn distinct_characters(value: &str) -> u32 {
    let bit = |byte: u8| 1_u128 << (byte.to_ascii_lowercase() & 0x7f);
    value.bytes().fold(0, |seen, byte| seen | bit(byte)).count_ones()
}

/// Whether `value` is long and mixes digits or capitals in as no word and no name in code does.
fn looks_random(value: &str) -> bool {
    let changes = |is_of_class: fn(&u8) -> bool| {
        let pairs = value.as_bytes().windows(2);
        pairs.filter(|pair| is_of_class(&pair[0]) != is_of_class(&pair[1])).count()
    };
    let is_mixed = changes(u8::is_ascii_digit) >= 5
        || changes(u8::is_ascii_lowercase) * 5 > value.len() * 2 && !value.contains(['_', '.']);
    value.len() >= 16 && distinct_characters(value) >= 10 && is_mixed
}

/// `evidence`, unless `value` seems made up.
fn unless_sample(value: &str, evidence: Evidence) -> Evidence {
    if has_mark(value, &SAMPLE_MARKS) { Evidence::Weak } else { evidence }
}
