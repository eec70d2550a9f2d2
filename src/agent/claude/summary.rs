//! The text after a skill's name in the listing: what Claude Code makes of the description.

use std::borrow::Cow;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_segmentation::UnicodeSegmentation;

use super::frontmatter::Frontmatter;
use super::release::LONGEST_STAND_IN;
use crate::base::text::{has_unusual, is_js_space};

/// The description, or else the body's first line or `last_resort`, and `when_to_use`, uncut.
pub fn of(frontmatter: &Frontmatter, body: &str, last_resort: &str) -> String {
    let description = frontmatter.description().or_else(|| first_line(body));
    let description = description.unwrap_or_else(|| last_resort.to_owned());
    match frontmatter.text("when_to_use") {
        Some(when) => cleaned(&description) + " - " + &cleaned(&when),
        None => cleaned(&description),
    }
}

fn first_line(body: &str) -> Option<String> {
    let line = body
        .split('\n')
        .map(|line| line.trim_matches(is_js_space))
        .find(|line| !line.is_empty())?;
    let heading = line
        .strip_prefix('#')
        .and_then(|rest| rest.trim_start_matches('#').strip_prefix(is_js_space));
    let text = heading.map_or(line, |heading| heading.trim_start_matches(is_js_space));
    Some(shortened(text, LONGEST_STAND_IN, ' ', "...").into_owned())
}

/// `summary` as it is listed when the longest allowed has `limit` UTF-16 units.
pub fn cut(summary: &str, limit: usize) -> Cow<'_, str> {
    shortened(summary, limit, char::REPLACEMENT_CHARACTER, "…")
}

/// `half` stands for a character that the cut goes through.
fn shortened<'t>(text: &'t str, limit: usize, half: char, ellipsis: &str) -> Cow<'t, str> {
    if text.len() <= limit || text.encode_utf16().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    let kept = text.encode_utf16().take(limit.saturating_sub(ellipsis.chars().count()));
    char::decode_utf16(kept).map(|c| c.unwrap_or(half)).chain(ellipsis.chars()).collect()
}

/// Whether Claude Code blanks this character: controls, format marks and others that show nothing.
pub fn is_invisible(c: char) -> bool {
    use GeneralCategory as G;
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    matches!(
        category,
        G::Control
            | G::Format
            | G::PrivateUse
            | G::Unassigned
            | G::LineSeparator
            | G::ParagraphSeparator
    ) || c == '\u{2800}'
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// Escape sequences go, each run of invisible characters becomes a space, and `<` `>` are escaped.
fn cleaned(text: &str) -> String {
    if memchr::memchr2(b'<', b'>', text.as_bytes()).is_none() && !has_unusual(text, is_invisible) {
        return text.to_owned();
    }
    let text = without_escapes(text);
    let mut clean = String::with_capacity(text.len());
    let (mut in_run, mut kept_to) = (false, 0);
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        if at >= kept_to && chars.peek().is_some_and(|&(_, next)| may_continue_emoji(next)) {
            kept_to = at + emoji_length(&text[at..]);
        }
        let is_blanked = at >= kept_to && is_invisible(c) && !joins_letters(&text, at, c);
        match c {
            _ if is_blanked && in_run => {}
            _ if is_blanked => clean.push(' '),
            '<' => clean.push_str("&lt;"),
            '>' => clean.push_str("&gt;"),
            _ => clean.push(c),
        }
        in_run = is_blanked;
    }
    clean
}

fn may_continue_emoji(c: char) -> bool {
    matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}')
}

/// The bytes of the longest well-formed emoji that `text` starts with. Its joiners are kept.
fn emoji_length(text: &str) -> usize {
    let window = &text[..text.floor_char_boundary(48)];
    let cluster = window.graphemes(true).next().unwrap_or("");
    let is_emoji = |part: &str| emojis::get(part).is_some_and(|emoji| emoji.as_str() == part);
    (1..=cluster.len()).rfind(|&end| cluster.get(..end).is_some_and(is_emoji)).unwrap_or(0)
}

/// Persian and the Indic scripts spell words with joiners.
fn joins_letters(text: &str, at: usize, c: char) -> bool {
    let is_joining = |c: Option<char>| {
        let script = |c| CodePointMapData::<Script>::new().get(c);
        c.is_some_and(|c| script(c) == Script::Arabic || ('\u{900}'..='\u{dff}').contains(&c))
    };
    matches!(c, '\u{200c}' | '\u{200d}')
        && is_joining(text[..at].chars().next_back())
        && is_joining(text[at + c.len_utf8()..].chars().next())
}

fn without_escapes(text: &str) -> Cow<'_, str> {
    const SEQUENCE: &str = r"(?x)
        (?: \x1b\[ | \x9b ) [^@-~]* [@-~]?
      | (?: \x1b[\]PX^_] | [\x90\x98\x9d-\x9f] ) [^\x07\x1b\x9c]* (?: [\x07\x9c] | \x1b\\ )?
      | \x1b (?: [\x20-/] .? | [0-~] )?";
    static PATTERN: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| regex::Regex::new(SEQUENCE).expect("the pattern is valid"));
    if has_unusual(text, |c| matches!(c, '\x1b' | '\u{90}'..='\u{9f}')) {
        PATTERN.replace_all(text, "")
    } else {
        Cow::Borrowed(text)
    }
}
