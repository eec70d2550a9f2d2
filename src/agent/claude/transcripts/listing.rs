//! Finds the listings that Claude Code really sent, newest first. Every command asks at start-up, so it reads little.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memchr::memmem;
use serde_json::Value;

use super::row;

/// How many of the newest projects, and of their newest transcripts, are looked at.
const NEWEST_PROJECTS: usize = 4;
const NEWEST_FILES: usize = 8;
/// A session's first listing comes within this many bytes, unless its first prompt held images.
const OPENING_BYTES: u64 = 512 << 10;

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

impl SentListing {
    pub(super) fn into_names(self) -> Vec<String> {
        self.lines.into_iter().map(|line| line.name).collect()
    }
}

/// The opening listings of the newest sessions in any project. A file is read only when the iterator reaches it.
pub fn newest_listings(projects: &Path) -> impl Iterator<Item = SentListing> + use<> {
    // A folder's time moves when a session begins in it, which is also when the listing is written.
    let folders =
        newest(entries(projects).filter(|(_, metadata)| metadata.is_dir()), NEWEST_PROJECTS);
    listings_in(&folders)
}

/// The opening listing of the newest session that began in `cwd`.
pub fn newest_listing_in(projects: &Path, cwd: &Path) -> Option<SentListing> {
    let units = cwd.to_string_lossy().encode_utf16().collect::<Vec<_>>();
    let plain = |unit: u16| {
        u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from)
    };
    let folder: String = units.into_iter().map(plain).collect();
    listings_in(&[projects.join(folder)]).find(|sent| sent.cwd.as_deref() == Some(cwd))
}

fn listings_in(folders: &[PathBuf]) -> impl Iterator<Item = SentListing> + use<> {
    let files = folders.iter().flat_map(|folder| entries(folder));
    let transcripts =
        files.filter(|(path, metadata)| metadata.is_file() && super::is_transcript(path));
    newest(transcripts, NEWEST_FILES).into_iter().filter_map(|path| opening_listing(&path))
}

fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
}

fn newest(entries: impl Iterator<Item = (PathBuf, fs::Metadata)>, count: usize) -> Vec<PathBuf> {
    let mut dated: Vec<_> =
        entries.map(|(path, metadata)| (Reverse(metadata.modified().ok()), path)).collect();
    dated.sort_unstable();
    dated.into_iter().take(count).map(|(_, path)| path).collect()
}

fn opening_listing(path: &Path) -> Option<SentListing> {
    let mut model = None;
    for line in BufReader::new(File::open(path).ok()?.take(OPENING_BYTES))
        .split(b'\n')
        .map_while(Result::ok)
    {
        if memmem::find(&line, b"\"skill_listing\"").is_some() {
            if let Some(sent) = row::whole_listing(&line) {
                return Some(SentListing { model, ..sent });
            }
        } else if memmem::find(&line, b"\"modelId\"").is_some() {
            let row: Value = serde_json::from_slice(&line).unwrap_or_default();
            model = row
                .pointer("/attachment/identity/modelId")
                .and_then(Value::as_str)
                .map(String::from)
                .or(model);
        }
    }
    None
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
