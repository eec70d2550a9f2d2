//! Finds a text in every skill's file and in the files that it bundles, line by line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use regex::{Regex, RegexBuilder};

use super::Monitor;
use crate::agent::Entry;
use crate::base::secrets;
use crate::base::text::one_line;
use crate::library::Library;
use crate::skill::files::Contents;

/// The search stops at this many lines.
const MOST_HITS: usize = 2_000;
/// Skills are searched in batches, so that a common word stops the search early.
const BATCH: usize = 16;
/// An excerpt keeps about this many bytes on each side of the match.
const CONTEXT: usize = 120;

#[derive(Debug, Default)]
pub struct SearchReport {
    pub query: String,
    /// In the order of the skills, each one's own file first.
    pub files: Vec<FileHits>,
    /// Whether it stopped before the last match.
    pub is_cut: bool,
}

#[derive(Debug)]
pub struct FileHits {
    /// The skill's own file, which identifies it in any revision of the library.
    pub skill_path: PathBuf,
    pub path: PathBuf,
    /// The skill's name and, for a bundled file, its path from there.
    pub title: String,
    pub hits: Vec<Hit>,
}

#[derive(Debug)]
pub struct Hit {
    /// From 1.
    pub line: usize,
    /// Printable, and with its secrets covered.
    pub excerpt: String,
    /// The line's first match, in `excerpt`.
    pub matched: Range<usize>,
}

impl SearchReport {
    /// Letter case is ignored. Nothing is found in a secret, or in a file that holds secrets, since
    /// a match would give it away letter by letter. It gives `None` soon after a cancel.
    pub fn of(library: &Library, query: &str, monitor: Monitor) -> Option<Self> {
        let mut report = Self { query: query.to_owned(), ..Self::default() };
        let pattern = RegexBuilder::new(&regex::escape(query)).case_insensitive(true).build();
        let Some(pattern) = pattern.ok().filter(|_| !query.is_empty()) else { return Some(report) };
        let mut room = MOST_HITS;
        for batch in library.entries.chunks(BATCH) {
            let found = monitor.map(batch, |entry| in_skill(entry, &pattern, monitor))?;
            for mut file in found.into_iter().flatten() {
                report.is_cut = file.hits.len() > room;
                file.hits.truncate(room);
                room -= file.hits.len();
                report.files.extend((!file.hits.is_empty()).then_some(file));
                if report.is_cut {
                    return Some(report);
                }
            }
        }
        (!monitor.is_cancelled()).then_some(report)
    }
}

fn in_skill(entry: &Entry, pattern: &Regex, monitor: Monitor) -> Vec<FileHits> {
    let found = |path: &Path, title: String, text: &str| FileHits {
        skill_path: entry.path.clone(),
        path: path.to_owned(),
        title,
        hits: in_text(text, pattern),
    };
    let mut files = vec![found(&entry.path, entry.name.clone(), &entry.skill().text)];
    let mut count = files[0].hits.len();
    for file in entry.bundle().files.iter().filter(|file| !file.is_secret) {
        if count > MOST_HITS || monitor.is_cancelled() {
            break;
        }
        if let Ok(Contents::Text(text)) = file.read() {
            let file = found(&file.path, format!("{}/{}", entry.name, file.relative), &text);
            count += file.hits.len();
            files.push(file);
        }
    }
    files
}

fn in_text(text: &str, pattern: &Regex) -> Vec<Hit> {
    if !pattern.is_match(text) {
        return Vec::new();
    }
    let hit = |(text, line): (&str, usize)| {
        let found = pattern.find(text)?;
        let start = text.floor_char_boundary(found.start().saturating_sub(CONTEXT));
        let end = text.floor_char_boundary(found.end() + CONTEXT);
        let [before, matched, after] =
            [text[start..found.start()].trim_start(), found.as_str(), &text[found.end()..end]]
                .map(one_line);
        let range = before.len()..before.len() + matched.len();
        Some(Hit { line, excerpt: before + &matched + &after, matched: range })
    };
    secrets::covered(text).lines().zip(1..).filter_map(hit).take(MOST_HITS + 1).collect()
}
