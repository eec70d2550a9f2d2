//! A fix that skilltui can make itself, as data. `ops` shows it, makes it and undoes it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

use crate::base::text::{line_start, next_line, spliced_all};
use crate::skill::Skill;

/// After this the edits are merely larger than they need be.
const LONGEST_DIFF: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The text can mean only one thing.
    Safe,
    /// It guesses at what the author meant.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as an order: "quote the description".
    pub title: String,
    pub safety: Safety,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Edit(Patch),
    /// Of a file or a folder, never over another.
    Move {
        from: PathBuf,
        to: PathBuf,
    },
}

/// Small edits to one skill's file, whose text all of its patches share.
#[derive(Clone, Debug)]
pub struct Patch {
    pub base: Arc<Skill>,
    /// Runs of whole lines, in order, and what replaces each.
    edits: Vec<(Range<usize>, String)>,
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        (&self.base.path, &self.edits) == (&other.base.path, &other.edits)
            && self.base.text == other.base.text
    }
}

impl Eq for Patch {}

impl Safety {
    pub(super) fn unless_guess(is_guess: bool) -> Self {
        if is_guess { Self::Unsafe } else { Self::Safe }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

impl Fix {
    /// The file or folder that it changes.
    pub fn path(&self) -> &Path {
        match &self.action {
            Action::Edit(patch) => &patch.base.path,
            Action::Move { from, .. } => from,
        }
    }
}

impl Patch {
    /// The lines in which `after` differs from the file.
    pub(super) fn to(base: &Arc<Skill>, after: &str) -> Self {
        let before = &*base.text;
        // Most of a file is the same at both ends, and need not be split into lines.
        let same = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
        let start = line_start(before, before.floor_char_boundary(same));
        let ends = before[start..].bytes().rev().zip(after[start..].bytes().rev());
        let same = ends.take_while(|(a, b)| a == b).count();
        let tail = before.len() - next_line(before, before.ceil_char_boundary(before.len() - same));
        let [old, new] = [before, after]
            .map(|text| text[start..text.len() - tail].split_inclusive('\n').collect::<Vec<_>>());
        let mut offsets = vec![start];
        old.iter().for_each(|line| offsets.push(offsets[offsets.len() - 1] + line.len()));
        let diff = TextDiff::configure().timeout(LONGEST_DIFF).diff_slices(&old, &new);
        let changes = diff.ops().iter().map(|op| op.as_tag_tuple());
        let edits = changes
            .filter(|(tag, ..)| *tag != DiffTag::Equal)
            .map(|(_, gone, come)| (offsets[gone.start]..offsets[gone.end], new[come].concat()));
        Self { base: base.clone(), edits: edits.collect() }
    }

    /// The file's text once it is fixed.
    pub fn applied(&self) -> String {
        spliced_all(&self.base.text, self.edits.iter().map(|(range, new)| (range.clone(), new)))
    }

    /// Whether each letter and digit that it takes out comes back, but for those of `replaced`.
    pub(super) fn keeps_words(&self, replaced: &str) -> bool {
        let mut balance = rustc_hash::FxHashMap::<char, isize>::default();
        let old = self.edits.iter().map(|(range, _)| (&self.base.text[range.clone()], -1));
        let new = self.edits.iter().map(|(_, new)| (&**new, 1));
        for (text, sign) in old.chain(new).chain([(replaced, 1)]) {
            for letter in text.chars().filter(|c| c.is_alphanumeric()) {
                *balance.entry(letter).or_default() += sign;
            }
        }
        balance.values().all(|count| *count >= 0)
    }
}
