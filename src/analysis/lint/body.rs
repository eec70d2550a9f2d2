//! The body: its size, and the text in it that Claude Code rewrites or runs by accident.

use std::ops::Range;

use super::diagnostic::{and_more, clipped};
use super::markdown::Markdown;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Fix, Safety};
use crate::agent::claude::expand::{Slot, inline_commands, placeholders};
use crate::analysis::cost::ADVISED_TIER2;
use crate::base::text::thousands;

const ADVISED_LINES: usize = 500;
/// In these languages `$1` is a parameter, a field or a group of the code's own.
const OWN_DOLLARS: [&str; 12] = [
    "awk", "sed ", "perl", "replace", "rewrite", "regex", "SELECT", "WHERE", "VALUES", "local ",
    "${1", "case ",
];
const PRICE_WORDS: &str =
    "cost price pay fee budget spend worth revenue expensive usd dollar 美元 美金 价 费 收入";

rules! {
    LONG_BODY: Warning "long-body",
    "The body is over 500 lines or 5,000 tokens",
    "All of it is paid for whenever the skill fires, and after compaction only its first 5,000 \
     tokens are kept. The specification advises moving details into files that Claude reads when \
     it needs them.";

    ACCIDENTAL_PLACEHOLDER: Warning "accidental-placeholder",
    "Claude Code will put an argument in place of `$1`",
    "`$0` to `$9` stand for the skill's arguments anywhere in the body, so `awk '{s += $1}'` and \
     a price of `$5` change once the skill gets enough of them. `\\$1` is safe, and so are `$10`, \
     `$2.50` and `US$1`. A placeholder that looks meant is left alone.";

    ACCIDENTAL_COMMAND: Warning "accidental-command",
    "Claude Code will run an example as a shell command",
    "A `!` after a space and before a backtick starts a command that runs when the skill loads, \
     even inside a code span or a code block that only shows the syntax.";
}

pub(super) fn check(subject: &Subject) -> Vec<Diagnostic> {
    let markdown = Markdown::new(subject.text);
    let found = [length(subject), placeholder(subject, &markdown), command(subject, &markdown)];
    found.into_iter().flatten().collect()
}

fn length(subject: &Subject) -> Option<Diagnostic> {
    let body = subject.body().trim_end();
    let lines = memchr::memchr_iter(b'\n', body.as_bytes()).count() + 1;
    // A token has at least one byte.
    let count = || subject.library.model.count(body);
    let size = if lines > ADVISED_LINES {
        format!("{} lines, over the advised {ADVISED_LINES}", thousands(lines))
    } else {
        let tokens = (body.len() > ADVISED_TIER2).then(count).filter(|n| *n > ADVISED_TIER2)?;
        format!("{} tokens, over the advised {}", thousands(tokens), thousands(ADVISED_TIER2))
    };
    let remedy = "move details into reference files; `skilltui cost` shows the heaviest sections";
    Some(subject.whole(&LONG_BODY, format!("the body has {size}"), remedy))
}

fn in_file(subject: &Subject, range: Range<usize>) -> Range<usize> {
    subject.read.body_start + range.start..subject.read.body_start + range.end
}

fn placeholder(subject: &Subject, markdown: &Markdown) -> Option<Diagnostic> {
    let slots = placeholders(subject.body(), &subject.read);
    let takes_arguments = !subject.is_skill()
        || ["argument-hint", "arguments"].iter().any(|key| subject.read.get(key).is_some());
    let digits =
        slots.into_iter().filter(|(at, slot)| matches!(slot, Slot::Position(_)) && at.len() == 2);
    let accidents: Vec<_> = (digits.map(|(range, _)| in_file(subject, range)))
        .filter(|range| is_own_dollar(markdown, range, takes_arguments))
        .collect();
    let first = accidents.first()?;
    let (shown, more) = (&subject.text[first.clone()], and_more(accidents.len()));
    let message = format!("`{shown}`{more} is replaced when the skill is given arguments");
    let fix = inserted(subject, "escape each such `$`", accidents.iter().map(|at| at.start), "\\");
    let found =
        subject.at(&ACCIDENTAL_PLACEHOLDER, first.clone(), message, format!("write `\\{shown}`"));
    Some(found.fixed_by(fix))
}

/// Whether a `$1` belongs to a price or to code, rather than standing for an argument.
fn is_own_dollar(markdown: &Markdown, range: &Range<usize>, takes_arguments: bool) -> bool {
    let (before, after) = markdown.around(range);
    let has = |word: &&str| before.contains(word) || after.contains(word);
    if markdown.is_code(range.start) && OWN_DOLLARS.iter().any(has) {
        return true;
    }
    let line = [before, after].concat().to_lowercase();
    let unit = after.trim_start_matches(['/', ' ']);
    let units = ["mo", "per ", "year", "day", "hour", "user", "million", "billion", "月", "年"];
    let is_amount = |rest: &str| {
        rest.starts_with(char::is_numeric)
            || rest.get(2..3).is_some_and(|c| rest.starts_with('$') && c.parse::<u8>().is_ok())
    };
    let is_price = (unit.len() < after.len() && units.iter().any(|name| unit.starts_with(name)))
        || after.strip_prefix(['-', '–']).is_some_and(is_amount)
        || after.starts_with('+')
        || before.ends_with(['~', '≈']);
    if takes_arguments {
        return is_price;
    }
    let is_about_arguments = line.contains("argument") || line.contains("参数");
    let is_late = markdown.text[range.clone()] > *"$3";
    let is_money = is_price || is_late || PRICE_WORDS.split(' ').any(|word| line.contains(word));
    !is_about_arguments
        && (is_money || before.contains('|') || markdown.block(range.start).is_some_and(is_program))
}

/// Whether a fenced block is a program with parameters of its own, not a command to fill in.
fn is_program(block: &str) -> bool {
    let start = &block[..block.floor_char_boundary(2_000)];
    let language = start.lines().next().unwrap_or("").trim_matches(['`', '~', ' ']);
    let is_shell = matches!(language, "" | "bash" | "sh" | "shell" | "zsh" | "text" | "markdown");
    !is_shell || ["#!/", "() {", "(){", "awk ", "function "].iter().any(|mark| start.contains(mark))
}

/// Whether an inline command is only shown, or is no command at all.
pub(super) fn is_accident(markdown: &Markdown, command: &Range<usize>) -> bool {
    let source = &markdown.text[command.clone()];
    if source.starts_with("```") {
        return !markdown.around(command).0.trim().is_empty();
    }
    let is_sample = |block: &str| {
        ["markdown", "md", "yaml"].iter().any(|l| block.trim_start_matches('`').starts_with(l))
    };
    match markdown.block(command.start) {
        Some(block) => is_sample(block),
        None => markdown.is_in_span(command.start) || source.contains('\n'),
    }
}

fn command(subject: &Subject, markdown: &Markdown) -> Option<Diagnostic> {
    let commands = inline_commands(subject.body()).into_iter();
    let commands = commands.map(|range| in_file(subject, range));
    let accidents: Vec<_> = commands.filter(|range| is_accident(markdown, range)).collect();
    let first = accidents.first()?;
    let shown = clipped(subject.text[first.clone()].trim_matches(['`', '!']));
    let more = and_more(accidents.len());
    let message = format!("\"{shown}\"{more} is run as a shell command when the skill loads");
    let marks =
        accidents.iter().filter_map(|at| Some(at.start + subject.text[at.clone()].find('!')?));
    let fix = inserted(subject, "escape each such `!`", marks, "\\");
    let remedy = "put a backslash before the `!`, or move the example into a reference file";
    Some(subject.at(&ACCIDENTAL_COMMAND, first.clone(), message, remedy).fixed_by(fix))
}

fn inserted(
    subject: &Subject,
    title: &str,
    places: impl Iterator<Item = usize>,
    mark: &str,
) -> Option<Fix> {
    let after = crate::base::text::spliced_all(subject.text, places.map(|at| (at..at, mark)));
    subject.rewrite(title, Safety::Unsafe, after)
}
