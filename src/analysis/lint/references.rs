//! A skill's Markdown references: whether Claude can find them, and take them in.

use super::bundle::{Bundle, Bundled};
use super::diagnostic::MOST_PER_FILE;
use super::fences::NOT_UTF8;
use super::links::Finder;
use super::reach::{Reach, reach};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, workflow};
use crate::agent::claude::release::{READ_LINES, READ_TOKENS};
use crate::base::disk::Misencoding;
use crate::base::text::{counted, is_among, thousands};
use crate::skill::files::Kind;

/// From this many lines on, a reference should open with its contents.
const LONG_LINES: usize = 300;
const CONTENTS_WORDS: [&str; 9] =
    ["contents", "toc", "index", "in this", "navigation", "目录", "目錄", "索引", "导航"];
/// Files and folders that are for people or for tools, not for Claude to read.
const NOT_REFERENCES: &str = "readme license licence changelog changes history contributing notice \
    skill evals eval tests test assets templates examples";

rules! {
    LARGE_REFERENCE: Warning "large-reference",
    "A reference is too large for one Read",
    "One Read returns at most 25,000 tokens or 2,000 lines. Claude gets only the start, or an \
     error, and has to page through the rest. Up to a tenth over is a hint.";

    UNLINKED_REFERENCE: Hint "unlinked-reference",
    "Nothing leads to a reference",
    "Claude reads a bundled file only when the skill tells it to. Naming the file or its folder is \
     enough. Files for people, such as a README, and tests, templates and assets are left alone.";

    NESTED_REFERENCE: Hint "nested-reference",
    "A reference is reached only through another",
    "Claude tends to skim a file that a reference points to, so SKILL.md should name each one \
     itself.";

    NO_CONTENTS: Hint "no-contents",
    "A long reference has no table of contents",
    "Claude often reads only the start of a file. In one of more than 300 lines, a list of its \
     sections shows what else is there.";
}

fn is_reference(document: &Bundled) -> bool {
    let path = document.file.relative.to_lowercase();
    let is_other = |part: &str| {
        let word = part.split(['.', '-', '_']).next().unwrap_or("");
        word.is_empty() || is_among(NOT_REFERENCES, word)
    };
    !path.split('/').any(is_other) && !workflow::is_step(&path)
}

/// Whether it is named as a repository's papers are, such as BENCHMARK.md beside SKILL.md.
fn is_paper(document: &Bundled) -> bool {
    let path = &document.file.relative;
    let is_shouted = path.bytes().take(4).all(|byte| byte.is_ascii_uppercase());
    is_shouted && !path.contains('/') && !path.starts_with("REFERENCE")
}

pub(super) fn check(subject: &Subject, bundle: &Bundle, finder: &Finder) -> Vec<Diagnostic> {
    let documents: Vec<_> = bundle.documents().collect();
    let reach = reach(subject.text, &documents);
    let (mut found, mut unlinked, mut gateways) = (Vec::new(), 0, Vec::new());
    for (document, reach) in documents.iter().zip(reach) {
        let is_reference = is_reference(document);
        match reach {
            Reach::Never
                if is_reference
                    && !is_paper(document)
                    && unlinked < MOST_PER_FILE
                    && !finder.has_found_miscased(&document.file.relative) =>
            {
                unlinked += 1;
                let (message, remedy) =
                    ("nothing leads to this file", "say in SKILL.md when to read it");
                found.push(Diagnostic::new(
                    &UNLINKED_REFERENCE,
                    &document.file.path,
                    message,
                    remedy,
                ));
            }
            Reach::Never => {}
            _ => {
                found.extend(size(subject, document, is_reference));
                let path = &document.file.relative;
                // A template's links are for the document that is made from it.
                if workflow::is_step(path) || (is_reference && !path.contains("template")) {
                    found.extend(finder.check_document(document));
                }
            }
        }
        if let (Reach::Through(gateway), true) = (reach, is_reference) {
            gateways.push((gateway, &document.file));
        }
    }
    let misencoded = bundle.files.iter().filter_map(|file| misencoded(subject, file));
    found.extend(misencoded.take(MOST_PER_FILE));
    gateways.sort_by_key(|(gateway, _)| *gateway);
    found.extend(gateways.chunk_by(|a, b| a.0 == b.0).take(MOST_PER_FILE).map(|behind| {
        let (gateway, first) = (&documents[behind[0].0].file.relative, behind[0].1);
        let message = match behind.len() - 1 {
            0 => format!("this file is reached only through {gateway}"),
            more => format!(
                "this and {} are reached only through {gateway}",
                counted(more, "other file")
            ),
        };
        Diagnostic::new(&NESTED_REFERENCE, &first.path, message, "name it in SKILL.md too")
    }));
    found
}

/// Data that a script reads may be in any encoding, so only what Claude reads is judged.
fn misencoded(subject: &Subject, bundled: &Bundled) -> Option<Diagnostic> {
    let (fault, file) = (bundled.misencoding?, &bundled.file);
    let is_named = subject.text.contains(bundled.name());
    let is_read = match file.is_prose() {
        true => is_named || is_reference(bundled) || workflow::is_step(&file.relative),
        false => file.kind == Kind::Document && file.relative.starts_with("reference"),
    };
    let effect = match subject.is_viewed_as_claude() {
        true => "Claude gets",
        false => "the model may get",
    };
    let message = format!("the file {fault}, so {effect} garbled text");
    let found = Diagnostic::new(&NOT_UTF8, &file.path, message, "save it as UTF-8");
    let line = if let Misencoding::Legacy { line } = fault { line } else { 1 };
    is_read.then_some(Diagnostic { line, ..found })
}

fn size(subject: &Subject, document: &Bundled, is_reference: bool) -> Option<Diagnostic> {
    if document.misencoding.is_some() {
        return None;
    }
    let (text, path) = (document.text.trim_end(), &document.file.path);
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    let count = || subject.library.model.count(text);
    let (size, limit, unit) = if lines > READ_LINES {
        (lines, READ_LINES, "lines")
    } else {
        // A token has at least one byte.
        (if text.len() > READ_TOKENS { count() } else { 0 }, READ_TOKENS, "tokens")
    };
    if size > limit {
        let is_slight = size <= limit + limit / 10;
        let (size, limit) = (thousands(size), thousands(limit));
        let message = format!("the file has {size} {unit}, and one Read takes {limit}");
        return Some(
            Diagnostic::new(&LARGE_REFERENCE, path, message, "split it by topic")
                .softened(is_slight),
        );
    }
    (is_reference && lines > LONG_LINES && !has_contents(text)).then(|| {
        let message = format!("the file has {} lines and no table of contents", thousands(lines));
        Diagnostic::new(&NO_CONTENTS, path, message, "list its sections at the top")
    })
}

fn has_contents(text: &str) -> bool {
    let top = || text.lines().take(60);
    let is_title = |line: &str| {
        let title = line.trim_start_matches(['#', '*', '>', ' ', '<', '!', '-', '[']);
        let title = title[..title.floor_char_boundary(32)].to_lowercase();
        let is_short = title.len() < 32 || title.contains([':', '：']);
        is_short
            && CONTENTS_WORDS.iter().any(|word| title.contains(word) && !title.contains("toco"))
    };
    top().any(is_title) || top().map(|line| line.matches("](#").count()).sum::<usize>() >= 3
}
