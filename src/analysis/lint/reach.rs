//! Which of a skill's documents Claude is led to, and by way of which other.

use std::collections::VecDeque;

use memchr::memmem::find_iter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundled;
use super::workflow;

/// A loose mention takes another pass over a text, so no more texts, or names, are tried.
const MOST_SEARCHES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Never,
    Direct,
    /// Only through the document at this position.
    Through(usize),
}

/// The documents whose file name has not been met yet.
struct Unnamed<'d> {
    by_name: FxHashMap<&'d [u8], Vec<usize>>,
    /// Of the names. A name is looked up by its end, as Chinese has no space before it.
    lengths: FxHashSet<usize>,
}

impl<'d> Unnamed<'d> {
    fn new(documents: &[&'d Bundled]) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (position, document) in documents.iter().enumerate() {
            by_name.entry(document.name().as_bytes()).or_default().push(position);
        }
        Self { lengths: by_name.keys().map(|name| name.len()).collect(), by_name }
    }

    fn take_named_in(&mut self, text: &'d str) -> Vec<usize> {
        let ends = find_iter(text.as_bytes(), ".md").map(|at| &text.as_bytes()[..at + ".md".len()]);
        let names = ends.flat_map(|until| {
            self.lengths.iter().filter_map(|length| until.get(until.len().checked_sub(*length)?..))
        });
        names.filter_map(|name| self.by_name.remove(name)).flatten().collect()
    }
}

/// How each document is reached from SKILL.md's text. A workflow's steps count as part of that.
pub(super) fn reach(skill: &str, documents: &[&Bundled]) -> Vec<Reach> {
    let (mut unnamed, mut reach) = (Unnamed::new(documents), vec![Reach::Never; documents.len()]);
    let mut queue = VecDeque::from([(skill, Reach::Direct)]);
    let (mut left, mut texts, mut stems) = (documents.len(), 0..MOST_SEARCHES, 0..MOST_SEARCHES);
    while let Some((text, how)) = queue.pop_front().filter(|_| left > 0) {
        let mut named = unnamed.take_named_in(text);
        named.retain(|&position| reach[position] == Reach::Never);
        named.iter().for_each(|&position| reach[position] = how);
        if named.len() < left && texts.next().is_some() {
            let folders = named_folders(text);
            let others = (0..documents.len()).filter(|&position| reach[position] == Reach::Never);
            named.extend(others.filter(|&position| {
                let document = documents[position];
                document.file.relative.rsplit('/').skip(1).any(|folder| folders.contains(folder))
                    || (stems.next().is_some() && names_stem(text, document.name()))
            }));
        }
        left -= named.len();
        for position in named {
            let document = documents[position];
            reach[position] = how;
            if how == Reach::Direct && workflow::is_step(&document.file.relative) {
                queue.push_front((&document.text, Reach::Direct));
            } else {
                queue.push_back((&document.text, Reach::Through(position)));
            }
        }
    }
    reach
}

/// The folders that `text` points at as a whole: `rules/`, or `rules/<name>.md`.
fn named_folders(text: &str) -> FxHashSet<&str> {
    let is_part = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let folders = memchr::memchr_iter(b'/', text.as_bytes()).filter_map(|at| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_whole = !after.starts_with(is_part)
            || after.trim_start_matches(is_part).starts_with(['*', '{', '<', '[', '$']);
        let is_ascii = before.ends_with(|c: char| c.is_ascii());
        let outside = || before.trim_end_matches(|c| is_part(c) && c.is_ascii() == is_ascii).len();
        is_whole.then(|| &before[outside()..])
    });
    folders.collect()
}

/// Whether `text` names a file without its `.md`: in backticks, or by a name of several words.
fn names_stem(text: &str, name: &str) -> bool {
    let stem = name.trim_end_matches(".md");
    let is_telling = stem.contains(['-', '_']) || !stem.is_ascii();
    !stem.is_empty()
        && find_iter(text.as_bytes(), stem).any(|at| is_telling || text[..at].ends_with(['`', '/']))
}
