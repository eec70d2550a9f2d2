//! A listing as Claude Code really sent it.

use std::path::PathBuf;
use std::time::SystemTime;

/// One skill's entry in a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentLine {
    pub name: String,
    /// The whole entry, from its dash on. A bundled skill's may hold line breaks.
    pub line: String,
}

impl SentLine {
    /// What follows the name; empty for a skill listed by name alone.
    pub fn text(&self) -> &str {
        let after_name = self.line.get("- ".len() + self.name.len()..).unwrap_or_default();
        after_name.split_once(": ").map_or("", |(_, text)| text)
    }
}

/// A listing as a session began with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SentListing {
    pub lines: Vec<SentLine>,
    pub at: Option<SystemTime>,
    pub cwd: Option<PathBuf>,
    /// The version of Claude Code.
    pub version: Option<String>,
    pub model: Option<String>,
}

/// Cuts a listing into entries. The row's `names`, where it has them, tell an entry from a bullet inside one.
pub(super) fn split(content: &str, names: Option<&[String]>) -> Vec<SentLine> {
    let mut entries: Vec<SentLine> = Vec::new();
    for line in content.lines() {
        let name = line.strip_prefix("- ").and_then(|rest| {
            let head = rest.split_once(": ").map_or(rest, |(head, _)| head);
            let name = head.split_once(" (").map_or(head, |(name, _)| name);
            let Some(names) = names else { return Some(name) };
            let expected =
                names.get(entries.len()).map(String::as_str).filter(|&expected| head == expected);
            expected.or_else(|| {
                names.iter().skip(entries.len()).any(|known| known == name).then_some(name)
            })
        });
        match (name, entries.last_mut()) {
            (Some(name), _) => entries.push(SentLine { name: name.into(), line: line.into() }),
            (None, Some(entry)) => entry.line.extend(["\n", line]),
            (None, None) => {}
        }
    }
    entries
}
