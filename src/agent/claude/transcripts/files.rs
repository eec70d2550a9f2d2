//! Cuts the transcripts into parts that threads can read at once, in little memory.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::Skipped;
use super::row::{self, Event, Unread};

pub const PART_BYTES: u64 = 2 << 20;
/// A longer row is skipped. Only pasted images make one.
const ROW_LIMIT: u64 = 16 << 20;

/// The rows of one file that begin in `start..start + length`.
pub struct Part {
    pub path: PathBuf,
    pub modified: SystemTime,
    pub start: u64,
    pub length: u64,
}

/// Every part under `projects`, subagents' transcripts too: the newest file first, and each file in order.
pub fn parts(projects: &Path, skipped: &mut Skipped) -> Vec<Part> {
    let mut parts = Vec::new();
    let entries = projects.exists().then(|| WalkDir::new(projects).follow_links(true).max_depth(6));
    for entry in entries.into_iter().flatten() {
        let (path, metadata) = match entry {
            Ok(entry) if !super::is_transcript(entry.path()) => continue,
            Ok(entry) => (entry.path().to_owned(), entry.metadata()),
            Err(error) => (PathBuf::new(), Err(error)),
        };
        let Some(metadata) = metadata.ok().filter(|metadata| metadata.is_file()) else {
            skipped.unreadable_files += 1;
            continue;
        };
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        for start in (0..metadata.len()).step_by(PART_BYTES as usize) {
            parts.push(Part {
                path: path.clone(),
                modified,
                start,
                length: PART_BYTES.min(metadata.len() - start),
            });
        }
    }
    parts.sort_by(|a, b| {
        (Reverse(a.modified), &a.path, a.start).cmp(&(Reverse(b.modified), &b.path, b.start))
    });
    parts
}

impl Part {
    pub fn read(&self) -> io::Result<(Vec<Event>, Skipped)> {
        let mut file = File::open(&self.path)?;
        let mut at = file.seek(SeekFrom::Start(self.start.saturating_sub(1)))?;
        let mut reader = BufReader::with_capacity(128 << 10, file);
        if self.start > 0 {
            // The row that is under way belongs to an earlier part.
            at += reader.by_ref().take(self.length + 1).skip_until(b'\n')? as u64;
        }
        let (mut events, mut skipped, mut line) = (Vec::new(), Skipped::default(), Vec::new());
        while at < self.start + self.length {
            line.clear();
            let length = reader.by_ref().take(ROW_LIMIT).read_until(b'\n', &mut line)?;
            if length == 0 {
                break;
            }
            at += length as u64;
            let text = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
            match (!text.is_empty()).then(|| row::read(text, &mut events)) {
                Some(Err(Unread::Unknown)) => skipped.unknown_rows += 1,
                Some(Err(Unread::Damaged)) => skipped.damaged_rows += 1,
                Some(Ok(())) | None => {}
            }
        }
        Ok((events, skipped))
    }
}
