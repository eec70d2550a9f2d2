//! One finding, as data. Its text may quote a skill, so whoever shows it escapes it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Fix, Rule, Severity};
use crate::base::secrets;
use crate::base::text::{line_start, one_line};
use crate::library::SkillId;

/// Bytes of a line that an excerpt keeps before its mark, of the mark, and after it.
const EXCERPT_BYTES: (usize, usize, usize) = (60, 90, 30);
const QUOTED_CHARACTERS: usize = 70;
/// A rule reports this many places in one file at most.
pub(super) const MOST_PER_FILE: usize = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub(crate) severity: Severity,
    /// Into `Library::entries`. A fault in the settings or a manifest has none.
    pub entry: Option<SkillId>,
    pub path: PathBuf,
    /// From 1. It is 1 when the whole file is meant.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub excerpt: Option<Excerpt>,
    /// What is wrong, and what Claude gets instead.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    pub fix: Option<Fix>,
}

/// The part of a line around a finding: printable, short, and with any secret covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// The bytes of `text` that are meant.
    pub marked: Range<usize>,
}

impl Diagnostic {
    /// That of its rule, or a hint where the fault is slight or may be meant.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A finding about a whole file.
    pub(super) fn new(
        rule: &'static Rule,
        path: &Path,
        message: impl AsRef<str>,
        remedy: impl AsRef<str>,
    ) -> Self {
        Self {
            rule,
            severity: rule.severity,
            entry: None,
            path: path.to_owned(),
            line: 1,
            column: 1,
            excerpt: None,
            message: secrets::covered(message.as_ref()).into(),
            remedy: secrets::covered(remedy.as_ref()).into(),
            fix: None,
        }
    }

    /// The same, pointing at `range` of the file's `text`.
    pub(super) fn at(self, text: &str, range: Range<usize>) -> Self {
        let start = line_start(text, range.start);
        let line = text[start..].lines().next().unwrap_or("");
        let from = (range.start - start).min(line.len());
        Self {
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
            column: line[..from].trim_start_matches('\u{feff}').chars().count() + 1,
            excerpt: Some(Excerpt::new(line, from..(range.end - start).min(line.len()))),
            ..self
        }
    }

    pub(super) fn softened(self, is_only_hint: bool) -> Self {
        Self { severity: if is_only_hint { Severity::Hint } else { self.severity }, ..self }
    }

    pub(super) fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }
}

impl Excerpt {
    fn new(line: &str, marked: Range<usize>) -> Self {
        let line = secrets::covered(line);
        let (before, within, after) = EXCERPT_BYTES;
        let start = line.floor_char_boundary(marked.start.saturating_sub(before));
        let marked = marked.start..line.floor_char_boundary(marked.end.min(marked.start + within));
        let end = line.floor_char_boundary(marked.end + after);
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let mut text = ellipsis(start > 0).to_owned() + &one_line(&line[start..marked.start]);
        let from = text.len();
        text += &one_line(&line[marked.clone()]);
        let to = text.len();
        text.extend([&one_line(&line[marked.end..end]), ellipsis(end < line.len())]);
        Self { text, marked: from..to }
    }
}

/// The start of `text`, on one line, to stand in a message.
pub(super) fn clipped(text: &str) -> String {
    let text = secrets::covered(text.trim());
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((at, _)) => one_line(&text[..at]) + "…",
        None => one_line(&text),
    }
}

/// The end of `text`, likewise.
pub(super) fn clipped_end(text: &str) -> String {
    let text = secrets::covered(text.trim());
    match text.char_indices().nth_back(QUOTED_CHARACTERS / 2) {
        Some((at, _)) if at > 0 => format!("…{}", one_line(&text[at..])),
        _ => one_line(&text),
    }
}

/// ` (and 3 more)`, for a finding that stands for `count` like it.
pub(super) fn and_more(count: usize) -> String {
    if count > 1 {
        format!(" (and {} more)", crate::base::text::thousands(count - 1))
    } else {
        "".into()
    }
}
