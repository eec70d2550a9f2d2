//! Reads what Claude Code recorded of past sessions. Prompts are private: nothing here writes anywhere.

mod files;
mod listing;
mod row;
mod sent;
mod session;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::base::text::counted;
pub use listing::{newest_listing_in, newest_listings, newest_version};
pub use row::SkillCall;
pub use sent::{SentLine, SentListing};

/// About this much is parsed between two looks at the result, which bounds the memory in use.
const BATCH_BYTES: u64 = 16 * files::PART_BYTES;

/// Everything that the transcripts say about skills.
#[derive(Debug, Default)]
pub struct Transcripts {
    pub uses: Vec<Use>,
    /// The prompts of the newest sessions, each session's in order. Past a limit of memory, older ones are only counted.
    pub turns: Vec<Turn>,
    pub sessions: Vec<Session>,
    /// How many prompts and commands the user sent.
    pub prompts: usize,
    /// The times of the first and the last of them.
    pub period: Option<(SystemTime, SystemTime)>,
    pub files: usize,
    pub bytes: u64,
    pub skipped: Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    Model,
    User,
}

/// A call of the Skill tool, or a typed command.
#[derive(Debug)]
pub struct Use {
    pub name: Arc<str>,
    pub by: By,
    pub at: SystemTime,
    /// The prompt that led to it, as a position in `turns`. A subagent's use has none.
    pub turn: Option<usize>,
    /// Whether the transcript shows that this was a skill, and not a built-in command or a name that Claude made up.
    pub is_confirmed: bool,
}

/// One prompt or command that the user sent.
#[derive(Debug)]
pub struct Turn {
    pub text: String,
    /// Whether `text` is only the start of a long prompt.
    pub is_cut: bool,
    /// Whether it was `/name`.
    pub is_command: bool,
    pub at: SystemTime,
    /// A position in `sessions`.
    pub session: usize,
    /// Whether Claude answered before the next prompt.
    pub is_answered: bool,
}

#[derive(Debug, Default)]
pub struct Session {
    /// The sorted names in its listings. Sessions that had the same skills share one list.
    listed: Option<Arc<[String]>>,
}

impl Session {
    /// Whether Claude was told of the skill, if the transcript says.
    pub fn listed(&self, name: &str) -> Option<bool> {
        Some(self.listed.as_ref()?.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    /// Rows of a type or shape that skilltui does not read. Every transcript has many.
    pub unknown_rows: usize,
    /// Rows that are not JSON, such as a half-written last line.
    pub damaged_rows: usize,
    pub unreadable_files: usize,
}

impl Transcripts {
    /// Reads the transcripts under `projects`, newest first, up to about `most_bytes`.
    /// It gives `None` soon after `cancel` is set.
    pub fn read(projects: &Path, most_bytes: u64, cancel: &AtomicBool) -> Option<Self> {
        let mut skipped = Skipped::default();
        let (mut parts, mut taken) = (files::parts(projects, &mut skipped), 0);
        parts.retain(|part| {
            taken += part.length;
            taken - part.length < most_bytes
        });
        let mut collector = session::Collector::new(skipped);
        let mut bytes = 0;
        for batch in parts.chunk_by(|part, _| {
            bytes = if bytes >= BATCH_BYTES { 0 } else { bytes + part.length };
            bytes > 0
        }) {
            let read = |part: &files::Part| (!cancel.load(Ordering::Relaxed)).then(|| part.read());
            let results: Vec<_> =
                batch.par_iter().with_max_len(1).map(read).collect::<Option<_>>()?;
            batch.iter().zip(results).for_each(|(part, result)| collector.add(part, result));
        }
        Some(collector.finish())
    }

    /// Whether Claude may have been told of the skill. Transcripts that hold no listing rule nothing out.
    pub fn was_offered(&self, name: &str) -> bool {
        let mut known = self.sessions.iter().filter_map(|session| session.listed(name)).peekable();
        self.prompts > 0 && (known.peek().is_none() || known.any(|is_listed| is_listed))
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unknown, damaged) =
            (counted(self.unknown_rows, "row"), counted(self.damaged_rows, "damaged row"));
        write!(
            f,
            "skipped {unknown} of unknown kinds, {damaged} and {}",
            counted(self.unreadable_files, "unreadable file")
        )
    }
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

#[cfg(test)]
mod tests;
