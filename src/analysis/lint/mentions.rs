//! The places where a text names a file: by a link, by a path, or by its bare name.

use std::ops::Range;

use memchr::memmem::find_iter;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::markdown::Markdown;

pub(super) const LONGEST_PATH: usize = 250;
/// What authors write for the skill's own folder.
const ANCHORS: [&str; 4] = ["${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR", "{baseDir}", "$SKILL_DIR"];

/// A path as it is written.
pub(super) struct Mention<'t> {
    pub range: Range<usize>,
    pub path: &'t str,
    /// Whether it can only mean a file of the skill's: a link, or a path from the skill's folder.
    pub is_certain: bool,
}

/// The file that a link's destination names, if it is a local one, without any `#section`.
fn local_file(destination: &str) -> Option<&str> {
    let path = destination.split(['#', '?']).next()?;
    let is_local = !path.contains([':', '\n', '(']) && !path.starts_with(['/', '~', '\\']);
    let is_file = path.ends_with('/') || has_ending(path);
    (is_local && is_file && path.len() <= LONGEST_PATH).then_some(path)
}

/// The local files that links and images lead to.
pub(super) fn links<'t>(markdown: &Markdown<'t>) -> impl Iterator<Item = Mention<'t>> {
    markdown.links().iter().filter_map(|link| {
        let path = local_file(&markdown.text[link.destination.clone()])?;
        let start = link.destination.start;
        Some(Mention { range: start..start + path.len(), path, is_certain: true })
    })
}

/// What may be the files of [`links`], at a glance. If all of these exist, nothing need be parsed.
pub(super) fn likely_links(text: &str) -> impl Iterator<Item = &str> {
    let marks = find_iter(text.as_bytes(), "](").chain(find_iter(text.as_bytes(), "]:"));
    marks.filter_map(|at| {
        let rest = text[at + 2..text.floor_char_boundary(at + 2 + LONGEST_PATH)].trim_start();
        local_file(match rest.strip_prefix('<') {
            Some(inside) => inside.split('>').next()?,
            None => rest.split([')', ' ', '\r', '\n']).next()?,
        })
    })
}

pub(super) fn has_ending(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty()
            && (1..=5).contains(&ending.len())
            && ending.starts_with(|c: char| c.is_ascii_alphabetic())
            && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !matches!(ending, "com" | "org" | "net" | "io")
    })
}

/// Paths to files, from `from` on, that start at the skill's folder or with one of `folders`.
pub(super) fn paths<'t>(text: &'t str, from: usize, folders: &FxHashSet<&str>) -> Vec<Mention<'t>> {
    let is_ascii_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let (mut mentions, mut next) = (Vec::new(), from);
    while let Some(slash) =
        memchr::memchr2(b'/', b'\\', &text.as_bytes()[next..]).map(|at| next + at)
    {
        let start = next + text[next..slash].trim_end_matches(is_ascii_part).len();
        let is_part = |c: char| c.is_alphanumeric() || "-_./\\".contains(c);
        next = text.len() - text[slash..].trim_start_matches(is_part).len();
        // Chinese text follows a path without a space.
        let written = text[start..next].trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let (before, after) = (&text[..start], &text[next..]);
        let anchored = ANCHORS.iter().any(|anchor| text[..slash].ends_with(anchor));
        let path = match written.get(slash + 1 - start..) {
            Some(inside) if anchored => inside,
            _ => written.strip_prefix("./").or(written.strip_prefix(".\\")).unwrap_or(written),
        };
        let is_own = anchored
            || (path.split(['/', '\\']).next().is_some_and(|first| folders.contains(first))
                && !before.ends_with(['}', '>', '$', '~', ':', '@', '*', '(']));
        if is_own
            && path.len() <= LONGEST_PATH
            && has_ending(path)
            && !after.starts_with(['{', '<'])
        {
            let end = start + written.len();
            mentions.push(Mention { range: end - path.len()..end, path, is_certain: anchored });
        }
    }
    mentions
}

/// Each word from `from` on that ends in `.md`, with any folders before it.
pub(super) fn documents(text: &str, from: usize) -> impl Iterator<Item = Mention<'_>> {
    let ends = find_iter(&text.as_bytes()[from..], ".md").map(move |at| from + at + ".md".len());
    ends.map(|end| {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./".contains(byte);
        let length = text[..end].bytes().rev().take(LONGEST_PATH).take_while(is_part).count();
        Mention { range: end - length..end, path: &text[end - length..end], is_certain: false }
    })
}

/// The path that a mention stands for, without the escapes of Markdown and of URLs.
pub(super) fn unescaped(path: &str) -> String {
    percent_decode_str(&path.replace("\\_", "_").replace('\\', "/")).decode_utf8_lossy().into()
}
