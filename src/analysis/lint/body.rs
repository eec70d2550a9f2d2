//! The body: its size, and the text in it that Claude Code runs by accident.

use std::ops::Range;

use super::Diagnostic;
use super::diagnostic::{and_more, clipped};
use super::markdown::Markdown;
use super::rule::rules;
use super::subject::Subject;
use crate::agent::claude::expand::inline_commands;
use crate::analysis::cost::ADVISED_TIER2;
use crate::base::text::thousands;

const ADVISED_LINES: usize = 500;

rules! {
    LONG_BODY: Warning "long-body",
    "The body is over 500 lines or 5,000 tokens",
    "All of it is paid for whenever the skill fires, and after compaction only its first 5,000 \
     tokens are kept. The specification advises moving details into files that Claude reads when \
     it needs them. A body within 500 lines that keeps at least half through compaction gets a hint.";

    ACCIDENTAL_COMMAND: Warning "accidental-command",
    "Claude Code will run an example as a shell command",
    "A `!` after a space and before a backtick starts a command that runs when the skill loads, \
     even inside a code span or a code block that only shows the syntax.";
}

pub(super) fn check(subject: &Subject) -> impl Iterator<Item = Diagnostic> {
    length(subject).into_iter().chain(command(subject))
}

fn length(subject: &Subject) -> Option<Diagnostic> {
    let body = subject.body().trim_end();
    let lines = memchr::memchr_iter(b'\n', body.as_bytes()).count() + 1;
    // A token has at least one byte.
    let count = || subject.library.model.count(body);
    let (size, is_slight) = if lines > ADVISED_LINES {
        (format!("{} lines, over the advised {ADVISED_LINES}", thousands(lines)), false)
    } else {
        let tokens = (body.len() > ADVISED_TIER2).then(count).filter(|n| *n > ADVISED_TIER2)?;
        let (all, kept) = (thousands(tokens), thousands(ADVISED_TIER2));
        (
            format!("{all} tokens, and compaction keeps the first {kept}"),
            tokens <= 2 * ADVISED_TIER2,
        )
    };
    let remedy = "move details into reference files; `skilltui cost` shows the heaviest sections";
    Some(subject.whole(&LONG_BODY, format!("the body has {size}"), remedy).softened(is_slight))
}

/// Whether an inline command is only shown, or is no command at all.
pub(super) fn is_accident(markdown: &Markdown, command: &Range<usize>) -> bool {
    let source = &markdown.text[command.clone()];
    if source.starts_with("```") {
        return !markdown.around(command).0.trim().is_empty();
    }
    match markdown.block(command.start) {
        Some(block) => block.is_document(),
        None => markdown.is_in_span(command.start) || source.contains('\n'),
    }
}

fn command(subject: &Subject) -> Option<Diagnostic> {
    let commands = inline_commands(subject.body()).into_iter();
    let commands = commands.map(|range| subject.in_file(range));
    let accidents: Vec<_> =
        commands.filter(|range| is_accident(&subject.markdown, range)).collect();
    let first = accidents.first()?;
    let shown = clipped(subject.text[first.clone()].trim_matches(['`', '!']));
    let more = and_more(accidents.len());
    let message = format!("\"{shown}\"{more} is run as a shell command when the skill loads");
    let marks =
        accidents.iter().filter_map(|at| Some(at.start + subject.text[at.clone()].find('!')?));
    let fix = subject.escape("escape each such `!`", marks);
    let remedy = "put a backslash before the `!`, or move the example into a reference file";
    Some(subject.at(&ACCIDENTAL_COMMAND, first.clone(), message, remedy).fixed_by(fix))
}
