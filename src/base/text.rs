//! Small text operations that every layer shares, among them keeping a skill's text as text.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::LazyLock;

use icu_collator::{Collator, CollatorBorrowed};

/// Whether a terminal would obey `c` rather than show it: controls, and the marks that reorder text.
pub fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `text` has a character that `is_sought`, which must not seek printable ASCII.
/// Most text is nothing else, and a test of whole blocks of bytes passes over it quickly.
pub fn has_unusual(text: &str, is_sought: impl Fn(char) -> bool) -> bool {
    const BLOCK: usize = 32;
    text.as_bytes().chunks(BLOCK).enumerate().any(|(index, block)| {
        let is_plain = block.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
        let [start, end] = [index, index + 1].map(|edge| text.floor_char_boundary(edge * BLOCK));
        !is_plain && text[start..end].contains(&is_sought)
    })
}

/// `text` with every control but newline and tab spelled out. The CR of a CRLF is dropped.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !has_unusual(text, is_control) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 16);
    for c in text.replace("\r\n", "\n").chars() {
        if is_control(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// `text` as one printable line, so that it can't break a table or forge a row.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// `12345` as `12,345`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `0.4` as `40%`. An empty sum of floats is -0, which must not show its sign.
pub fn percent(share: impl Into<f64>) -> String {
    format!("{:.0}%", 100.0 * share.into().abs())
}

/// `1 skill`, `2 skills`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `A, B and C`.
pub fn names_of(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// `text` with `range` replaced.
pub fn spliced(text: &str, range: Range<usize>, replacement: &str) -> String {
    [&text[..range.start], replacement, &text[range.end..]].concat()
}

/// `text` with each range replaced. The ranges are in order, and don't overlap.
pub fn spliced_all(
    text: &str,
    replacements: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in replacements {
        result.extend([&text[copied..range.start], replacement.as_ref()]);
        copied = range.end;
    }
    result + &text[copied..]
}

/// The line end that `text` uses.
pub fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

/// The number, from 1, of the line that holds `offset`.
pub fn line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// A parser's `complaint` about the byte at `offset`, with its place. A mark that an editor or an
/// input method put there looks right to its author, so it is named.
pub fn parse_fault(text: &str, offset: usize, complaint: &str) -> String {
    let offset = text.floor_char_boundary(offset);
    let cause = match text[offset..].chars().next() {
        Some(mark @ ('“' | '”' | '‘' | '’' | '：' | '，' | '＝' | '【' | '】' | '｛' | '｝')) =>
        {
            format!("`{mark}` is not an ASCII mark")
        }
        Some('\u{a0}' | '\u{3000}') => "a no-break or full-width space is not white space".into(),
        _ if text[offset..].starts_with("//") => "`//` can't start a comment".into(),
        _ => complaint.to_owned(),
    };
    let column = text[line_start(text, offset)..offset].chars().count() + 1;
    format!("{cause} at line {} column {column}", line_number(text, offset))
}

/// The values in a TOML text, or its [`parse_fault`].
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| match error.span() {
        Some(span) => parse_fault(text, span.start, error.message()),
        None => error.message().to_owned(),
    })
}

/// Where the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line after the one that holds `offset` starts.
pub fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |newline| offset + newline + 1)
}

/// Each line of `text[range]`, without its line end, and the offset in `text` at which it starts.
pub fn lines_at(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line.trim_end_matches(['\n', '\r'])))
    })
}

/// White space as JavaScript, and so Claude Code, understands it.
pub fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

/// What JavaScript, and so Claude Code, takes for a word character.
pub fn is_js_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&c)
}

/// Whether `word` is one of the space-separated words of `list`.
pub fn is_among(list: &str, word: &str) -> bool {
    // A search is many times quicker than a split, and most words are in no list.
    list.contains(word) && list.split(' ').any(|listed| listed == word)
}

/// Compares as JavaScript's `localeCompare` does, by ICU's root collation.
pub fn collate(a: &str, b: &str) -> Ordering {
    static COLLATOR: LazyLock<CollatorBorrowed<'static>> = LazyLock::new(|| {
        Collator::try_new(Default::default(), Default::default())
            .expect("the root collation is built in")
    });
    COLLATOR.compare(a, b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out() {
        assert_eq!(printable("a\x1b[31m\u{202e}\r\n\t中\r"), "a\\u{1b}[31m\\u{202e}\n\t中\\r");
        assert_eq!(one_line("a\nb"), "a b");
        for before in 28..34 {
            assert!(has_unusual(&("a".repeat(before) + "\u{202e}b"), is_control));
        }
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0, 999, 1000, 1234567].map(thousands), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([counted(1, "skill"), counted(2, "skill")], ["1 skill", "2 skills"]);
    }
}
