//! Fills a body's `$ARGUMENTS`, `$0` and `$name` placeholders as Claude Code does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::frontmatter::Frontmatter;
use crate::base::text::{is_js_space, is_js_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `$ARGUMENTS`.
    All,
    /// `$0` or `$ARGUMENTS[0]`. It stays as written when there is no such argument.
    Position(usize),
    /// A name from the `arguments` field, by its position. It is emptied when there is none.
    Named(usize),
    /// The backslash of `\$0`, which goes.
    Escape,
}

fn names(frontmatter: &Frontmatter) -> Vec<&str> {
    let names = match frontmatter.get("arguments") {
        Some(crate::skill::Value::Text(text)) => text.split_whitespace().collect(),
        other => other.map(|list| list.texts()).unwrap_or_default(),
    };
    names
        .into_iter()
        .filter(|name| !name.trim().bytes().all(|b| b.is_ascii_digit()))
        .take(super::release::MOST_NAMED_ARGUMENTS)
        .collect()
}

/// Every place in `body` that Claude Code rewrites from the arguments.
pub fn placeholders(body: &str, frontmatter: &Frontmatter) -> Vec<(Range<usize>, Slot)> {
    let (names, programs) = (names(frontmatter), awk_programs(body));
    let found = memchr::memchr_iter(b'$', body.as_bytes()).filter_map(|at| {
        let (before, rest) = (&body[..at], &body[at + 1..]);
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        let program = programs.get(programs.partition_point(|program| program.end <= at));
        if program.is_some_and(|program| program.contains(&at)) {
            return None;
        }
        let slot = slot_at(before, rest, &names);
        if backslashes == 1 && (slot.is_some() || rest.starts_with(|c: char| c.is_ascii_digit())) {
            return Some((at - 1..at, Slot::Escape));
        }
        slot.filter(|_| backslashes % 2 == 0).map(|(length, slot)| (at..at + 1 + length, slot))
    });
    found.collect()
}

/// Each `awk '{print $1, $2}'`, which Claude Code leaves alone. Any other program is filled.
fn awk_programs(body: &str) -> Vec<Range<usize>> {
    static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"(?:-F *(?:'[^'\n]*'|"[^"\n]*"|[^\s'"]+) +)?"#;
        let pattern = format!(r"(?-u:\b)[gmn]?awk +{separator}'\{{ *print *(?:\$[0-9]+[, ]*)+\}}'");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let programs = body.contains("awk ").then(|| PROGRAM.find_iter(body));
    programs.into_iter().flatten().map(|program| program.range()).collect()
}

/// The placeholder whose `$` stands between `before` and `rest`, and its length in `rest`.
fn slot_at(before: &str, rest: &str, names: &[&str]) -> Option<(usize, Slot)> {
    let is_whole = |name: &str| {
        rest.strip_prefix(name)
            .is_some_and(|after| !after.starts_with(|c| is_js_word(c) || c == '['))
    };
    let named = names
        .iter()
        .enumerate()
        .filter(|(_, name)| is_whole(name))
        .max_by_key(|(_, name)| name.len());
    if let Some((position, name)) = named {
        return Some((name.len(), Slot::Named(position)));
    }
    if let Some(after) = rest.strip_prefix("ARGUMENTS") {
        let digits = after.strip_prefix('[').map(|inside| &inside[..leading_digits(inside)]);
        let index = digits.filter(|digits| after[digits.len() + 1..].starts_with(']'));
        return Some(match index.and_then(|digits| Some((digits.len(), digits.parse().ok()?))) {
            Some((length, position)) => ("ARGUMENTS[]".len() + length, Slot::Position(position)),
            None => ("ARGUMENTS".len(), Slot::All),
        });
    }
    // One digit, unless it looks like money: `$10`, `$2.50`, `$1,000`, `$5k`, `US$1`.
    let position = rest.chars().next()?.to_digit(10)? as usize;
    let digits_after = |mark| rest[1..].strip_prefix(mark).map_or(0, leading_digits);
    let prefix = before.bytes().rev().take(3).take_while(|&b| is_js_word(b.into()));
    let is_money = matches!(prefix.clone().count(), 1 | 2)
        && prefix.clone().all(|b| b.is_ascii_uppercase())
        || rest[1..].starts_with(is_js_word)
        || digits_after('.') > 0
        || digits_after(',') == 3;
    (!is_money).then_some((1, Slot::Position(position)))
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// `body` with its placeholders filled. Arguments that none of them takes are appended.
pub fn fill(body: &str, frontmatter: &Frontmatter, arguments: &str) -> String {
    let words = split(arguments);
    let (mut filled, mut copied, mut is_taken) = (String::with_capacity(body.len()), 0, false);
    for (range, slot) in placeholders(body, frontmatter) {
        let value = match slot {
            _ if range.start < copied => continue,
            Slot::Escape => "",
            Slot::All => arguments,
            Slot::Named(position) => words.get(position).map_or("", String::as_str),
            Slot::Position(position) if position < words.len() => &words[position],
            Slot::Position(_) => continue,
        };
        is_taken |= slot != Slot::Escape;
        filled.extend([&body[copied..range.start], &defused(value)]);
        copied = range.end;
    }
    filled += &body[copied..];
    if !is_taken && !arguments.is_empty() {
        filled.extend(["\n\nARGUMENTS: ", &defused(arguments)]);
    }
    filled
}

/// An argument can't become an inline shell command.
fn defused(value: &str) -> String {
    let parted = value.replace("`!", "` !").replace("!`", "! `");
    let pieces = parted.split_inclusive(is_js_space);
    pieces.flat_map(|piece| [if piece.starts_with('!') { "\\" } else { "" }, piece]).collect()
}

/// Words as a shell groups them, with nothing expanded and a lone quote kept.
fn split(arguments: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut rest = arguments;
    while let Some(c) = rest.chars().next() {
        let mut taken = c.len_utf8();
        match (c, rest[taken..].chars().next()) {
            (' ' | '\t' | '\n' | '\r', _) => words.extend(word.take()),
            ('\\', Some('\n')) => taken = 2,
            // A backslash before a letter or digit stays, as in a Windows path.
            ('\\', Some(escaped)) if !escaped.is_ascii_alphanumeric() => {
                word.get_or_insert_default().push(escaped);
                taken += escaped.len_utf8();
            }
            ('"' | '\'', _) => {
                let (kept, length) = match closing_quote(rest, c) {
                    Some(close) => (&rest[1..close], close + 1),
                    None if word.is_none() => (rest, rest.len()),
                    None => (&rest[..1], 1),
                };
                word.get_or_insert_default().push_str(kept);
                taken = length;
            }
            _ => word.get_or_insert_default().push(c),
        }
        rest = &rest[taken..];
    }
    words.extend(word);
    words
}

fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let closes = |&(_, c): &(usize, char)| {
        let closes = c == quote && !is_escaped;
        is_escaped = quote == '"' && c == '\\' && !is_escaped;
        closes
    };
    text.char_indices().skip(1).find(closes).map(|(at, _)| at)
}
