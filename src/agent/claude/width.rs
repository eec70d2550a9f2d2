//! The unit of the budget: display columns, so that a Chinese character costs 2.

use unicode_width::UnicodeWidthStr;

pub fn width(text: &str) -> usize {
    // Claude Code counts both letters of Arabic's lam-alef ligature.
    if text.is_ascii() { text.len() } else { text.split_inclusive('\u{644}').map(str::width).sum() }
}
