//! `$0` to `$9` in a body: those that are no placeholders, and those that count from the wrong end.

use std::ops::Range;

use super::diagnostic::and_more;
use super::markdown::{CodeBlock, Markdown};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Safety};
use crate::agent::claude::expand::{Slot, placeholders};
use crate::base::text::{is_among, spliced_all};

/// In these languages `$1` is a parameter, a field or a group of the code's own.
const OWN_DOLLARS: [&str; 12] = [
    "awk", "sed ", "perl", "replace", "rewrite", "regex", "SELECT", "WHERE", "VALUES", "local ",
    "${1", "case ",
];
/// Tools whose program, in single quotes, has a `$1` of its own.
const QUOTING_TOOLS: [&str; 3] = ["awk ", "perl ", "sh -c "];
const PRICE_WORDS: &str = "cost costs price prices priced pricing pay pays fee fees budget spend \
    worth revenue expensive usd dollar dollars";
const CHINESE_PRICE_WORDS: [&str; 5] = ["美元", "美金", "价", "费", "收入"];
const UNITS: &str = "mo month year yr day hour hr user seat";

rules! {
    ACCIDENTAL_PLACEHOLDER: Warning "accidental-placeholder",
    "Claude Code will put an argument in place of `$1`",
    "`$0` to `$9` stand for the skill's arguments anywhere in the body, so `awk '{s += $1}'` and \
     a price of `$5` change once the skill gets enough of them. `\\$1` is safe, and so are `$10`, \
     `$2.50` and `US$1`. A placeholder that looks meant is left alone.";

    COUNTS_FROM_ONE: Warning "counts-from-one",
    "The body takes `$1` for the first argument",
    "The first argument is `$0`, or `$ARGUMENTS[0]`. So `$1` gets the second, and with too few \
     arguments it stays as written. A body that also uses `$0`, or whose `argument-hint` shows \
     that it skips the first on purpose, is left alone.";
}

pub(super) fn check(subject: &Subject) -> impl Iterator<Item = Diagnostic> {
    let slots = placeholders(subject.body(), &subject.read);
    let is_digit = |at: &Range<usize>, slot| matches!(slot, Slot::Position(_)) && at.len() == 2;
    let takes_arguments = !subject.is_skill()
        || ["argument-hint", "arguments"].iter().any(|key| subject.read.get(key).is_some())
        || slots.iter().any(|(_, slot)| *slot == Slot::All);
    let slots = slots.into_iter().map(|(range, slot)| (subject.in_file(range), slot));
    let (accidents, meant): (Vec<_>, Vec<_>) = slots.partition(|(range, slot)| {
        is_digit(range, *slot) && is_own_dollar(&subject.markdown, range, takes_arguments)
    });
    accidental(subject, &accidents).into_iter().chain(miscounted(subject, &meant, takes_arguments))
}

fn accidental(subject: &Subject, accidents: &[(Range<usize>, Slot)]) -> Option<Diagnostic> {
    let (first, Slot::Position(position)) = accidents.first()? else { return None };
    let (shown, more) = (&subject.text[first.clone()], and_more(accidents.len()));
    let given = match position {
        0 => "any argument".into(),
        _ => format!("{} words of arguments", position + 1),
    };
    let message = format!("`{shown}`{more} is replaced when the skill is given {given}");
    let fix = subject.escape("escape each such `$`", accidents.iter().map(|(at, _)| at.start));
    let remedy = format!("write `\\{shown}`");
    Some(subject.at(&ACCIDENTAL_PLACEHOLDER, first.clone(), message, remedy).fixed_by(fix))
}

fn miscounted(
    subject: &Subject,
    meant: &[(Range<usize>, Slot)],
    takes_arguments: bool,
) -> Option<Diagnostic> {
    let numbered = meant.iter().filter_map(|(range, slot)| match slot {
        Slot::Position(position) | Slot::Named(position) => Some((range, *position)),
        Slot::All | Slot::Escape => None,
    });
    let numbered: Vec<_> = numbered.collect();
    let (first, _) = numbered.iter().min_by_key(|it| it.1).filter(|it| it.1 == 1)?;
    let last = numbered.iter().map(|(_, position)| *position).max()?;
    // `argument-hint: [issue] [priority]` is no YAML, so the source is counted.
    let hint = subject.written.as_ref().and_then(|written| written.field("argument-hint"));
    let hinted = hint.map_or(0, |it| subject.text[it.value.clone()].matches(['[', '<']).count());
    let takes_the_whole = meant.iter().any(|(_, slot)| *slot == Slot::All);
    // In code, or beside a shell script, it may be the script's own parameter.
    let is_scripts = || {
        let has_script = ["#!/", ".sh"].iter().any(|mark| subject.body().contains(mark));
        subject.markdown.block(first.start).is_some()
            || (has_script && subject.markdown.is_in_span(first.start))
    };
    if (hinted > last && takes_the_whole)
        || meant.iter().any(|(_, slot)| matches!(slot, Slot::Named(_)))
        || (!takes_arguments && is_scripts())
    {
        return None;
    }
    let lowered = numbered.iter().map(|&(range, position)| {
        let written = &subject.text[range.clone()];
        (range.clone(), written.replace(&position.to_string(), &(position - 1).to_string()))
    });
    let digits: String = numbered.iter().map(|(_, position)| position.to_string()).collect();
    let after = spliced_all(subject.text, lowered);
    let fix = subject.replace(&digits, "count the arguments from 0", Safety::Unsafe, after);
    let shown = &subject.text[(*first).clone()];
    let message = format!("`{shown}` is the second argument, and nothing takes the first, `$0`");
    let remedy = "count from 0: write `$0` for `$1`, `$1` for `$2`, and so on";
    Some(subject.at(&COUNTS_FROM_ONE, (*first).clone(), message, remedy).fixed_by(fix))
}

/// Whether a `$1` belongs to a price or to code, rather than standing for an argument.
fn is_own_dollar(markdown: &Markdown, range: &Range<usize>, takes_arguments: bool) -> bool {
    let (before, after) = markdown.around(range);
    let block = || markdown.block(range.start);
    if takes_arguments {
        let mut programs = QUOTING_TOOLS.iter().filter_map(|tool| before.rsplit_once(tool));
        let is_quoted = programs.any(|(_, program)| program.matches('\'').count() % 2 == 1);
        return is_quoted || is_price(before, after) || block().is_some_and(has_parameters);
    }
    let has = |word: &&str| before.contains(word) || after.contains(word);
    if OWN_DOLLARS.iter().any(has) && markdown.is_code(range.start) {
        return true;
    }
    let line = [before, " ", after].concat().to_lowercase();
    if ["argument", "placeholder", "参数"].iter().any(|word| line.contains(word)) {
        return false;
    }
    let is_price_word = |word| is_among(PRICE_WORDS, word);
    let is_program = |block: CodeBlock| {
        has_parameters(block)
            || block.opening.contains("awk ")
            || !(block.is_shell() || block.is_document() || block.language == "text")
    };
    is_price(before, after)
        || markdown.text[range.clone()] > *"$3"
        || line.split(|c: char| !c.is_ascii_alphabetic()).any(is_price_word)
        || CHINESE_PRICE_WORDS.iter().any(|word| line.contains(word))
        || (before.starts_with('|') && !markdown.is_code(range.start))
        || block().is_some_and(is_program)
}

/// Whether its shape alone makes it one: `$5/month`, `$3-8`, `~$2`.
fn is_price(before: &str, after: &str) -> bool {
    let unit = ["/", " / ", " per ", " a "].iter().find_map(|mark| after.strip_prefix(mark));
    let is_unit = |unit: &str| {
        let word = unit.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
        unit.starts_with(['月', '年', '天']) || is_among(UNITS, word)
    };
    // `$0-$1` is a range of two arguments, and `$3-$300` one of prices.
    let is_amount = |rest: &str| match rest.strip_prefix('$') {
        Some(amount) => amount.chars().take(2).filter(char::is_ascii_alphanumeric).count() == 2,
        None => rest.starts_with(|c: char| c.is_ascii_digit()),
    };
    let is_rough = |lead: &str| !lead.ends_with(char::is_alphanumeric);
    unit.is_some_and(is_unit)
        || [" million", " billion", "+ "].iter().any(|mark| after.starts_with(mark))
        || after.strip_prefix(['-', '–']).is_some_and(is_amount)
        || before.strip_suffix(['~', '≈']).is_some_and(is_rough)
}

/// Whether a block is a script or defines a function, and so is no command to fill in.
fn has_parameters(block: CodeBlock) -> bool {
    ["#!/", "() {", "(){", "function "].iter().any(|mark| block.opening.contains(mark))
}
