//! The ways to write a text as a YAML value, best first. The editor keeps the first that reads back.

use std::fmt::Write;

use super::Value;

/// A folded block is wrapped at about this many bytes.
const FOLD_WIDTH: usize = 96;

/// Spellings of `text`, starting in the style of `old`, the source that it replaces.
/// Later lines are not indented yet. With `typed`, `true` or `3` may stand unquoted.
pub fn spellings(text: &str, old: &str, typed: bool) -> Vec<String> {
    let mut spellings = Vec::new();
    if !text.contains("---") && !text.contains(|c| c != '\n' && needs_escape(c)) {
        let chomp = if text.ends_with('\n') { "" } else { "-" };
        let lines = text.strip_suffix('\n').unwrap_or(text);
        if old.starts_with('>') && !text.is_empty() {
            spellings.push(format!(">{chomp}\n{}", folded(lines)));
        }
        if text.contains('\n') || (old.starts_with('|') && !text.is_empty()) {
            spellings.push(format!("|{chomp}\n{lines}"));
        } else if old.starts_with('\'') {
            spellings.push(format!("'{}'", text.replace('\'', "''")));
        } else if !old.starts_with('"') && is_safe_plain(text, typed) {
            spellings.push(text.to_owned());
        }
    }
    spellings.push(double_quoted(text));
    spellings
}

/// Whether other clients' YAML 1.1 parsers, and Claude Code's second try, leave it alone too.
fn is_safe_plain(text: &str, typed: bool) -> bool {
    if !matches!(Value::from_plain(text), Value::Text(_)) {
        return typed;
    }
    let is_old_flag = ["y", "n", "yes", "no", "on", "off"].contains(&&*text.to_lowercase());
    text.starts_with(char::is_alphabetic)
        && !is_old_flag
        && !text.contains(": ")
        && !text.ends_with(':')
        && !text.contains(" #")
}

fn needs_escape(c: char) -> bool {
    crate::base::text::is_control(c)
        || matches!(c, '\t' | '\u{fdd0}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' => quoted.extend(c.escape_default()),
            // Claude Code ends the frontmatter at any three hyphens, but not at an escaped one.
            '-' if quoted.ends_with("--") => quoted.push_str("\\x2D"),
            _ if needs_escape(c) => drop(write!(quoted, "\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

fn folded(text: &str) -> String {
    let mut wrapped = String::new();
    let mut width = 0;
    for word in text.replace('\n', "\n\n").split(' ') {
        if !wrapped.is_empty() {
            let is_full = width + word.len() >= FOLD_WIDTH;
            wrapped.push(if is_full { '\n' } else { ' ' });
            width = if is_full { 0 } else { width + 1 };
        }
        wrapped.push_str(word);
        width += word.len();
    }
    wrapped
}
