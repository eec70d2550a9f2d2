//! Finds the listings that Claude Code really sent, newest first. Every command asks at start-up, so it reads little.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde_json::Value;

use super::row;
use super::sent::SentListing;

/// How many of the newest projects, and of their newest transcripts, are looked at.
const NEWEST_PROJECTS: usize = 4;
const NEWEST_FILES: usize = 8;
/// A session's first listing comes within this many bytes, unless its first prompt held images.
const OPENING_BYTES: u64 = 512 << 10;

impl SentListing {
    pub(super) fn into_names(self) -> Vec<String> {
        self.lines.into_iter().map(|line| line.name).collect()
    }
}

/// The opening listings of the newest sessions in any project. A file is read only when the iterator reaches it.
pub fn newest_listings(projects: &Path) -> impl Iterator<Item = SentListing> + use<> {
    listings_in(&newest_projects(projects))
}

/// The version of Claude Code that began the newest session in any project.
pub fn newest_version(projects: &Path) -> Option<String> {
    newest_files(&newest_projects(projects)).iter().find_map(|path| {
        opening_rows(path).filter(|line| memmem::find(line, b"\"version\"").is_some()).find_map(
            |line| {
                Some(serde_json::from_slice::<Value>(&line).ok()?["version"].as_str()?.to_owned())
            },
        )
    })
}

/// A folder's time moves when a session begins in it, which is also when the listing is written.
fn newest_projects(projects: &Path) -> Vec<PathBuf> {
    newest(entries(projects).filter(|(_, metadata)| metadata.is_dir()), NEWEST_PROJECTS)
}

/// The opening listing of the newest session that began in `cwd`.
pub fn newest_listing_in(projects: &Path, cwd: &Path) -> Option<SentListing> {
    let units = cwd.to_string_lossy().encode_utf16().collect::<Vec<_>>();
    let plain = |unit: u16| {
        u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from)
    };
    let folder: String = units.into_iter().map(plain).collect();
    // The name of a long path's folder is cut and hashed.
    let own = Some(vec![projects.join(folder)]).filter(|own| own[0].is_dir());
    listings_in(&own.unwrap_or_else(|| newest_projects(projects)))
        .find(|sent| sent.cwd.as_deref() == Some(cwd))
}

fn listings_in(folders: &[PathBuf]) -> impl Iterator<Item = SentListing> + use<> {
    newest_files(folders).into_iter().filter_map(|path| opening_listing(&path))
}

fn newest_files(folders: &[PathBuf]) -> Vec<PathBuf> {
    let files = folders.iter().flat_map(|folder| entries(folder));
    let transcripts =
        files.filter(|(path, metadata)| metadata.is_file() && super::is_transcript(path));
    newest(transcripts, NEWEST_FILES)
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

fn opening_rows(path: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    let rows =
        |file: File| BufReader::new(file.take(OPENING_BYTES)).split(b'\n').map_while(Result::ok);
    File::open(path).into_iter().flat_map(rows)
}

fn opening_listing(path: &Path) -> Option<SentListing> {
    let mut model = None;
    for line in opening_rows(path) {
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
