//! Names what breaks a frontmatter, and rewrites those lines alone so that every client reads it.

use std::ops::Range;

use super::isolated::{IsolatedField, lines_of};
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::{lines_at, spliced_all};
use crate::skill::keys;
use crate::skill::written::{Field, Written, differs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    FullWidthColon,
    NoSpace,
    /// Either of those two, on a line that may as well go on with the sentence above.
    DoubtfulColon,
    Tab,
    IndentedKey,
    Dashes,
    Unindented,
    Escape,
    Quotes,
    Colon,
    WrappedColon,
    Indicator,
    Bracket,
    Hash,
    Nested,
}

impl Cause {
    /// What is wrong, and what to do.
    pub fn words(self) -> (&'static str, &'static str) {
        let quote = "put the whole value in double quotes";
        match self {
            Self::FullWidthColon => ("the colon is a full-width one", "type `: ` in its place"),
            Self::NoSpace => ("no plain space follows the colon", "put a space after the colon"),
            Self::DoubtfulColon => {
                ("no `: ` follows this key", "type that, or indent the line if it is no key")
            }
            Self::Tab => ("the line is indented with a tab", "indent it with spaces"),
            Self::IndentedKey => ("this key is indented", "start it at the margin"),
            Self::Dashes => ("it holds `---`", "use fewer hyphens, or a dash"),
            Self::Unindented => ("the value goes on without indentation", "indent its later lines"),
            Self::Escape => (
                "a backslash in double quotes starts an escape",
                "double each backslash, or use single quotes",
            ),
            Self::Quotes => (
                "the value's quotes don't pair up",
                "put one pair around the whole value, and escape those inside",
            ),
            Self::Colon | Self::WrappedColon => ("the unquoted value holds `: `", quote),
            Self::Indicator | Self::Bracket => {
                ("the unquoted value starts with a YAML mark", quote)
            }
            Self::Hash => ("` #` starts a comment inside the value", quote),
            Self::Nested => (
                "the lines below this key are not YAML",
                "indent them alike, and quote values that hold punctuation",
            ),
        }
    }

    fn is_guess(self) -> bool {
        use Cause::*;
        !matches!(self, FullWidthColon | NoSpace | Tab | Dashes | Colon | Indicator)
    }
}

pub(super) struct Fault {
    pub cause: Cause,
    /// What the diagnostic points at.
    pub range: Range<usize>,
    replaced: Range<usize>,
    replacement: Option<String>,
}

pub(super) struct Repair {
    /// In the order of the file.
    pub faults: Vec<Fault>,
    /// The file with all of them fixed, if Claude Code then reads every field.
    pub fixed: Option<String>,
    pub is_guess: bool,
}

pub(super) fn repair(text: &str, written: &Written) -> Repair {
    let slips = slips(text, written);
    let tidy = replaced(text, &slips).unwrap_or_else(|| text.to_owned());
    let broken = Written::find(&tidy).map_or(Vec::new(), |tidied| broken_fields(&tidy, &tidied));
    let is_whole = |fixed: &String| {
        let (read, body) = (Frontmatter::read(fixed), &text[written.yaml.end..]);
        read.syntax == Syntax::Valid && fixed[read.range.end..] == *body
    };
    Repair {
        fixed: replaced(&tidy, &broken).filter(is_whole),
        is_guess: slips.iter().chain(&broken).any(|fault| fault.cause.is_guess()),
        faults: if slips.is_empty() { broken } else { slips },
    }
}

fn replaced(text: &str, faults: &[Fault]) -> Option<String> {
    let (mut fixed, mut copied) = (String::with_capacity(text.len()), 0);
    for fault in faults {
        fixed.extend([text.get(copied..fault.replaced.start)?, fault.replacement.as_ref()?]);
        copied = fault.replaced.end;
    }
    Some(fixed + &text[copied..])
}

/// Faults in how a line opens, which decide where one field ends and the next begins.
fn slips(text: &str, written: &Written) -> Vec<Fault> {
    let is_space = |c: char| c.is_whitespace();
    let indent_of = |field: &Field| field.key_range.start - field.lines.start;
    let is_uneven = written.fields.iter().any(|field| indent_of(field) > 0);
    let (mut slips, mut fields) = (Vec::new(), written.fields.iter().peekable());
    let mut owner: Option<&Field> = None;
    for (at, line) in lines_at(text, written.yaml.clone()) {
        let mut slip = |cause, range: Range<usize>, replacement: &str| {
            let (range, replacement) = (at + range.start..at + range.end, Some(replacement.into()));
            slips.push(Fault { cause, replaced: range.clone(), range, replacement });
        };
        let opened = fields.next_if(|field| field.lines.start == at);
        owner = opened.or(owner);
        let source = owner.map_or("", |field| &text[field.value.clone()]);
        let rest = line.trim_start_matches(is_space);
        let indent = line.len() - rest.len();
        if rest.starts_with('#') && (indent == 0 || !source.starts_with(['|', '>'])) {
            if line.contains("---") {
                let range = at..at + line.len();
                let (cause, replacement) = (Cause::Dashes, without_rules(line));
                slips.push(Fault { cause, replaced: range.clone(), range, replacement });
            }
            continue;
        }
        let (key, colon) = rest.split_at(rest.find([':', '：']).unwrap_or(0));
        let is_known = keys::known(key).is_some();
        let is_swallowed = is_known && !source.starts_with(['\r', '\n', '|', '>', '#', '{', '&']);
        if indent > 0 && (is_swallowed || (is_uneven && opened.is_some())) {
            slip(Cause::IndentedKey, 0..indent, "");
        } else if !rest.is_empty() && line[..indent].contains('\t') {
            slip(Cause::Tab, 0..indent, &line[..indent].replace('\t', "  "));
        }
        let is_word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        let is_sure = opened.is_some() || (is_swallowed && indent > 0);
        let is_in_prose = owner.is_some_and(|field| keys::is_prose(&field.key));
        let is_likely = indent == 0
            && key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| is_word(c) || (!is_in_prose && c.is_alphabetic()));
        let Some(mark) = colon.chars().next().filter(|_| (is_sure || is_likely) && !key.is_empty())
        else {
            continue;
        };
        let after = &colon[mark.len_utf8()..];
        let gap = line.len() - colon.len()..line.len() - after.trim_start_matches(is_space).len();
        let cause = match mark {
            ':' if after.is_empty() || after.starts_with([' ', '\t']) => continue,
            _ if after.starts_with("//") => continue,
            _ if !is_sure && is_in_prose => Cause::DoubtfulColon,
            ':' => Cause::NoSpace,
            _ => Cause::FullWidthColon,
        };
        slip(cause, gap, if after.trim().is_empty() { ":" } else { ": " });
    }
    slips
}

/// A comment with `===` for each `---` that is decoration. One that is part of a word has no fix.
fn without_rules(comment: &str) -> Option<String> {
    let (mut rules, mut next) = (Vec::new(), 0);
    while let Some(start) = comment[next..].find("---").map(|at| next + at) {
        next = comment.len() - comment[start..].trim_start_matches('-').len();
        let (before, after) = (&comment[..start], &comment[next..]);
        let is_apart = before.ends_with([' ', '#']) && after.starts_with(' ');
        let is_frame = (before.trim_matches([' ', '#']).is_empty()
            && comment.trim_end().ends_with("---"))
            || (after.trim().is_empty() && (before.ends_with(' ') || !rules.is_empty()));
        (is_apart || is_frame).then(|| rules.push((start..next, "=".repeat(next - start))))?;
    }
    Some(spliced_all(comment, rules))
}

fn broken_fields(text: &str, written: &Written) -> Vec<Fault> {
    let yaml = &text[written.yaml.clone()];
    let broken = written.fields.iter().filter_map(|field| {
        let replaced = lines_of(text, field);
        let lines = &text[replaced.clone()];
        let isolated = IsolatedField::new(lines)?;
        let cause = cause_of(&isolated, yaml)?;
        let replacement = match isolated.meant() {
            _ if cause == Cause::Unindented && isolated.is_flow() => {
                Some(lines.split_inclusive('\n').collect::<Vec<_>>().join("  "))
            }
            // Folding a stray line into a name or a flag would spoil a good value.
            Some(_) if cause == Cause::Unindented && !takes_sentences(isolated.key()) => None,
            Some(meant) => isolated.respelled(&meant),
            None => nested(lines),
        };
        let range = match cause {
            Cause::Unindented => lines_at(text, replaced.clone())
                .skip(1)
                .find(|(_, line)| line.starts_with(|c| !" \t#".contains(c)))
                .map(|(at, line)| at..at + line.len()),
            Cause::Colon | Cause::WrappedColon => {
                let mut colons = text[field.value.clone()].match_indices(": ");
                colons.next().map(|(at, _)| field.value.start + at..field.value.start + at + 1)
            }
            _ if isolated.starts_below() => Some(field.key_range.clone()),
            _ => None,
        };
        Some(Fault { cause, range: range.unwrap_or(field.value.clone()), replaced, replacement })
    });
    broken.collect()
}

fn takes_sentences(key: &str) -> bool {
    keys::is_prose(key) || key == "compatibility" || keys::known(key).is_none()
}

/// Whether `source` is an alias or an anchor that the other end of is in `yaml`.
pub(super) fn is_linked(source: &str, yaml: &str) -> bool {
    let name = source.split_whitespace().next().unwrap_or("");
    let other = match name.split_at_checked(1) {
        Some(("*", name)) if !name.is_empty() => format!("&{name}"),
        Some(("&", name)) if !name.is_empty() => format!("*{name}"),
        _ => return false,
    };
    yaml.contains(&other)
}

fn cause_of(isolated: &IsolatedField, yaml: &str) -> Option<Cause> {
    let source = isolated.source();
    if let Some(value) = isolated.value() {
        let is_cut_short = |meant: String| {
            let rest = meant.strip_prefix(&value.to_string()).unwrap_or("");
            rest.trim_start().starts_with('#') && differs(&meant, &value.to_string())
        };
        return isolated.meant().is_some_and(is_cut_short).then_some(Cause::Hash);
    }
    let is_text = keys::known(isolated.key()).is_some_and(|key| key.holds == keys::Holds::Text);
    Some(match source.chars().next() {
        _ if is_linked(source, yaml) => return None,
        _ if isolated.is_cut()
            && (isolated.is_one_line() || source.starts_with(['|', '>', '"'])) =>
        {
            Cause::Dashes
        }
        _ if isolated.has_unindented_line() => Cause::Unindented,
        _ if isolated.starts_below() && !is_text => Cause::Nested,
        Some('"') if source.contains('\\') && source.matches('"').count() == 2 => Cause::Escape,
        Some('"' | '\'') => Cause::Quotes,
        Some('|' | '>') if !isolated.is_one_line() => Cause::Nested,
        Some('[' | '{') if !is_text => Cause::Bracket,
        Some(first) if "[]{}*&!|>%@`,-?".contains(first) => Cause::Indicator,
        _ if source.contains(" #") && !source.contains(": ") => Cause::Hash,
        _ if isolated.is_one_line() => Cause::Colon,
        _ => Cause::WrappedColon,
    })
}

/// A list's or a map's lines, with each value that is not YAML by itself quoted.
fn nested(lines: &str) -> Option<String> {
    let mut block_indent = None;
    let fixed = lines.split_inclusive('\n').map(|line| {
        let inner = line.trim_start_matches([' ', '-']);
        let indent = line.len() - inner.len();
        if block_indent.is_some_and(|block| indent > block) || inner.trim().is_empty() {
            return Some(line.to_owned());
        }
        let key =
            inner.split_once(": ").map(|(key, _)| key).filter(|key| !key.contains([' ', '"']));
        let (opening, value) = line.split_at(indent + key.map_or(0, |key| key.len() + 2));
        block_indent = value.starts_with(['|', '>']).then_some(indent);
        let isolated = IsolatedField::new(&format!("compatibility: {value}"))?;
        let is_branch = key.is_none() && value.trim_end().ends_with(':');
        if isolated.value().is_some() || is_branch {
            return Some(line.to_owned());
        }
        Some(opening.to_owned() + isolated.respelled(&isolated.meant()?)?.split_once(": ")?.1)
    });
    fixed.collect()
}
