//! Makes `**注意：**中文` bold, as its author meant.
//!
//! CommonMark lets no emphasis end between punctuation and a letter, expecting a space there, and
//! Chinese has no spaces. So an invisible letter goes between the punctuation and the asterisks
//! before parsing, and is taken out of everything that is shown.

use std::borrow::Cow;

use super::wrap::is_cjk;

/// A noncharacter: neither space nor punctuation to the parser, and not found in text.
pub(super) const FILLER: char = '\u{fdd0}';

pub(super) fn loosen(source: &str) -> Cow<'_, str> {
    if !source.contains(is_cjk) {
        return Cow::Borrowed(source);
    }
    let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && c != '\\';
    let mut loosened = String::with_capacity(source.len() + 64);
    let mut rest = source;
    while let Some(start) = rest.find(['*', '~']) {
        loosened.push_str(&rest[..start]);
        let after_run = rest[start..].trim_start_matches(['*', '~']);
        let run = &rest[start..rest.len() - after_run.len()];
        let before = loosened.chars().next_back().unwrap_or(' ');
        let after = after_run.chars().next().unwrap_or(' ');
        let applies = (is_cjk(before) || is_cjk(after)) && run != "~";
        if applies && is_punctuation(before) && after.is_alphanumeric() {
            loosened.push(FILLER);
        }
        loosened.push_str(run);
        if applies && before.is_alphanumeric() && is_punctuation(after) {
            loosened.push(FILLER);
        }
        rest = after_run;
    }
    Cow::Owned(loosened + rest)
}
