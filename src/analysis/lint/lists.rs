//! List fields that were typed with a Chinese keyboard's punctuation, or a word processor's.

use super::diagnostic::clipped;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Fix, Safety};
use crate::agent::claude::Frontmatter;
use crate::agent::edit;
use crate::base::text::spliced;
use crate::skill::Value;
use crate::skill::keys::{self, Holds};
use crate::skill::written::{Typed, Written};

const SEPARATORS: [char; 4] = ['，', '、', '；', '､'];
const QUOTES: [char; 8] = ['“', '”', '‘', '’', '「', '」', '＂', '＇'];
const BRACKETS: [char; 4] = ['【', '】', '［', '］'];
const PARENTHESES: [char; 2] = ['（', '）'];

rules! {
    LIST_PUNCTUATION: Error "list-punctuation",
    "A list has full-width commas or smart quotes",
    "Only ASCII punctuation shapes `paths`, `allowed-tools`, `disallowed-tools` and `arguments`. \
     `src/**，lib/**` is one pattern, and `“*.md”` has the quotes in it, so neither matches a file \
     and the skill is never listed. Marks inside a Chinese file name, or inside a tool's \
     parentheses, are left alone.";
}

pub(super) fn check(subject: &Subject, written: &Written) -> Vec<Diagnostic> {
    let lists = keys::KNOWN.iter().filter(|key| key.holds == Holds::List);
    lists.filter_map(|key| check_list(subject, written, key.name)).collect()
}

fn check_list(subject: &Subject, written: &Written, key: &str) -> Option<Diagnostic> {
    let texts = subject.read.get(key)?.texts();
    let (text, mark) = texts.iter().find_map(|text| Some((text, items(key, text).1?)))?;
    let cause = match mark {
        _ if SEPARATORS.contains(&mark) => "is a full-width mark, which separates nothing",
        _ if QUOTES.contains(&mark) => "is a smart quote, which stays part of the text",
        _ => "is a full-width bracket, which stays part of the text",
    };
    let effect = match key {
        "paths" => "matches no file",
        "arguments" => "is not the name of an argument",
        _ => "names no tool",
    };
    let message = format!("`{mark}` in `{key}` {cause}, so \"{}\" {effect}", clipped(text));
    let remedy = match key {
        "arguments" => "separate the names with spaces, and use ASCII punctuation",
        _ => "use ASCII commas, quotes and brackets",
    };
    let meant: Vec<_> = texts.iter().flat_map(|text| items(key, text).0).collect();
    let found = subject.at_part(&LIST_PUNCTUATION, (key, &mark.to_string()), message, remedy);
    Some(found.fixed_by(fix(subject, written, key, &meant)))
}

/// The items that `text` was meant to hold, and the first mark that Claude Code takes otherwise.
fn items(key: &str, text: &str) -> (Vec<String>, Option<char>) {
    let is_tools = key.ends_with("tools");
    let is_chinese = |c: Option<char>| c.is_some_and(|c| c.is_alphabetic() && !c.is_ascii());
    let (mut parts, mut marks, mut depth) = (vec![String::new()], Vec::new(), 0_usize);
    for (at, c) in text.char_indices() {
        // A file's name may hold any mark between its words.
        let is_in_name = key == "paths"
            && is_chinese(text[..at].chars().next_back())
            && is_chinese(text[at + c.len_utf8()..].chars().next());
        let opens = c == '{' || (is_tools && matches!(c, '(' | '（'));
        let closes = c == '}' || (is_tools && matches!(c, ')' | '）'));
        depth = depth.saturating_sub(usize::from(closes));
        let is_outer = depth == 0;
        depth += usize::from(opens);
        let ascii = match c {
            _ if SEPARATORS.contains(&c) && !is_in_name && (is_outer || !is_tools) => ',',
            _ if PARENTHESES.contains(&c) && is_tools && is_outer => {
                if opens {
                    '('
                } else {
                    ')'
                }
            }
            _ => c,
        };
        marks.extend((ascii != c).then_some(c));
        match parts.last_mut() {
            Some(part) if !is_outer || !(ascii == ',' || (key != "paths" && c == ' ')) => {
                part.push(ascii)
            }
            _ => parts.push(String::new()),
        }
    }
    let is_edge = |c: char| QUOTES.contains(&c) || BRACKETS.contains(&c);
    // `【草稿】/**` is a folder, but `【a，b】` is a list.
    let is_wrapped = text.trim().starts_with(is_edge) && text.trim().ends_with(is_edge);
    let bare = parts.iter().map(|part| {
        let part = part.trim();
        let has_inner_mark = part.trim_matches(is_edge).contains(is_edge);
        let is_name =
            has_inner_mark || !(is_wrapped || part.starts_with(QUOTES) || part.ends_with(QUOTES));
        if is_name && key == "paths" {
            return part.to_owned();
        }
        marks.extend(
            [part.chars().next(), part.chars().next_back()]
                .into_iter()
                .flatten()
                .filter(|c| is_edge(*c)),
        );
        part.trim_matches(is_edge).to_owned()
    });
    let bare = bare.filter(|item| !item.is_empty()).collect();
    (bare, marks.first().copied())
}

/// Swaps the marks where they stand if that gives the list that was meant, or else spells it anew.
fn fix(subject: &Subject, written: &Written, key: &str, meant: &[String]) -> Option<Fix> {
    let field = written.field(key).filter(|_| subject.is_editable())?;
    let source = &subject.text[field.value.clone()];
    let separator = if key == "arguments" && !source.starts_with('[') { " " } else { ", " };
    let swapped = SEPARATORS.iter().fold(source.to_owned(), |source, mark| {
        source.replace(&format!("{mark} "), separator).replace(*mark, separator)
    });
    let swapped = swapped.replace(QUOTES, "\"").replace('（', "(").replace('）', ")");
    let list = Typed::Yaml(serde_json::Value::from(meant).to_string().replace("\",\"", "\", \""));
    let respelled = (!source.contains(" #")).then(|| edit::set(subject.text, key, &list).ok());
    let is_right = |after: &String| {
        let read = Frontmatter::read(after);
        let texts = read.get(key).map(Value::texts).unwrap_or_default();
        let (lists, marks): (Vec<_>, Vec<_>) = texts.iter().map(|text| items(key, text)).unzip();
        let is_split =
            !matches!(read.get(key), Some(Value::List(_)) if key == "arguments" && texts != meant);
        let mut others = subject.read.fields.members().iter().filter(|(other, _)| other != key);
        lists.concat() == meant
            && is_split
            && marks.iter().all(Option::is_none)
            && others.all(|(other, _)| read.get(other) == subject.read.get(other))
    };
    let attempts =
        [Some(spliced(subject.text, field.value.clone(), &swapped)), respelled.flatten()];
    let after = attempts.into_iter().flatten().find(is_right)?;
    // It may grant tools that were not granted before.
    subject.rewrite(format!("use ASCII punctuation in `{key}`"), Safety::Unsafe, after)
}
