//! Where the author meant the frontmatter to end, which Claude Code's reading helps to tell.

use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::{line_start, next_line};
use crate::skill::written::Written;

/// The author's frontmatter. A `---` that is indented or ends a line closes it, if body follows.
pub(super) fn written(text: &str, read: &Frontmatter) -> Option<Written> {
    let written = Written::find(text)?;
    let dashes = read.range.end;
    let is_read = matches!(read.syntax, Syntax::Valid | Syntax::Lenient(_));
    if !is_read || (written.is_closed && dashes >= written.yaml.end) {
        return Some(written);
    }
    let (before, after) = (&text[line_start(text, dashes)..dashes], &text[dashes..]);
    let is_alone = before.trim().is_empty();
    let ends_line = after.lines().next().is_some_and(|rest| rest.trim_end() == "---");
    let is_yaml =
        |line: &str| line.is_empty() || line.starts_with([' ', '\t', '#', '-']) || is_keyed(line);
    let mut rest = text[dashes..written.yaml.end.max(dashes)].lines().skip(1);
    let is_inside = written.is_closed && (!(is_alone || ends_line) || rest.all(is_yaml));
    if is_inside || dashes > next_line(text, written.yaml.end) || !(is_alone || ends_line) {
        return Some(written);
    }
    Written::find(&text[..dashes]).map(|short| Written { is_closed: true, ..short })
}

pub(super) fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once([':', '：', '='])?.0.trim_end();
    let is_word = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    (key.starts_with(char::is_alphabetic) && key.chars().all(is_word)).then_some(key)
}

pub(super) fn is_keyed(line: &str) -> bool {
    key_of(line).is_some()
}
