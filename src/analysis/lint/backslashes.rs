//! Paths into a skill that work only on Windows.

use std::ops::Range;

use super::diagnostic::{and_more, clipped};
use super::markdown::CodeBlock;
use super::mentions::{LONGEST_PATH, Mention, has_ending};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety};
use crate::base::text::spliced_all;

rules! {
    BACKSLASH_PATH: Warning "backslash-path",
    "A path into the skill uses backslashes",
    "`scripts\\fill.py` works only on Windows, and not in its Git Bash. Forward slashes work \
     everywhere. A block of PowerShell or `cmd`, and one that is introduced as being for Windows, \
     are left alone.";
}

pub(super) fn check(
    subject: &Subject,
    mentions: &[Mention],
    has_file: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let (text, markdown) = (subject.text, &subject.markdown);
    // The backslash of `.\`, or the one after an anchor, stands before the mention.
    let whole = mentions.iter().map(|Mention { range, .. }| {
        range.start - usize::from(text[..range.start].ends_with('\\'))..range.end
    });
    let is_for_windows = |at: usize| {
        let context = [markdown.lead_up(at), markdown.introduction(at).unwrap_or("")];
        markdown.block(at).is_some_and(CodeBlock::is_windows_shell)
            || context.iter().any(|words| words.contains("Windows"))
    };
    let slanted = whole.filter(|at| text[at.clone()].replace("\\_", "_").contains('\\'));
    let slanted: Vec<_> = slanted.filter(|at| !is_for_windows(at.start)).collect();
    let first = slanted.first()?;
    let fixes: Vec<_> =
        slanted.iter().filter_map(|at| forward(text, at.clone(), &has_file)).collect();
    let is_guess = fixes.iter().any(|(_, path)| !has_file(path));
    let (safety, remedy) = (Safety::unless_guess(is_guess), "use forward slashes");
    let fix = subject.rewrite(remedy, safety, spliced_all(text, fixes));
    let shown = clipped(&text[first.clone()]);
    let message = format!("{shown}{} uses backslashes", and_more(slanted.len()));
    Some(subject.at(&BACKSLASH_PATH, first.clone(), message, remedy).fixed_by(fix))
}

/// The path at `range` with forward slashes, unless it is only part of a path, or one of its
/// backslashes may be an escape.
fn forward(
    text: &str,
    range: Range<usize>,
    has_file: &impl Fn(&str) -> bool,
) -> Option<(Range<usize>, String)> {
    let written = &text[range.clone()];
    let is_bound = |c: char| "\n`\"'()[]<>|;，。".contains(c);
    let before =
        &text[text.ceil_char_boundary(range.start.saturating_sub(LONGEST_PATH))..range.start];
    let after = &text[range.end..text.floor_char_boundary(range.end + LONGEST_PATH)];
    // A path with a space in it, as in `C:\My scripts\a.py`, goes on in the next word.
    let left = before.rsplit(is_bound).next()?.rsplit(' ').take(2);
    let right = after.split(is_bound).next()?.split(' ').next()?;
    let is_open =
        |word: &str| word.contains('\\') && !has_ending(word.trim_end_matches([',', '.', ':']));
    let path = written.replace("\\\\", "/").replace('\\', "/");
    let is_doubtful = written.contains("\\_")
        || written.contains("\\\\")
        || written.rsplit('\\').skip(1).any(has_ending);
    let is_part = { left }.any(is_open) || right.contains('\\');
    (!is_part && (!is_doubtful || has_file(&path))).then_some((range, path))
}
