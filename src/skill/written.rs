//! Frontmatter as the author wrote it: found by its lines, so that it works on YAML that doesn't
//! parse, and with every position, so that an edit moves nothing else.

use std::ops::Range;

use super::{Value, keys, yaml};
use crate::base::text::{lines_at, next_line};

/// A line above the frontmatter is a slip; more than this many make it a rule in the body.
const MOST_LINES_ABOVE: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// From the start of the file, less any BOM, to the end of the closing fence's line.
    pub head: Range<usize>,
    /// Where the opening fence starts. Claude Code needs that to be `head.start`.
    pub fence: usize,
    /// The lines between the fences.
    pub yaml: Range<usize>,
    pub is_closed: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub key: String,
    pub key_range: Range<usize>,
    /// Just past the colon, which may be a full-width one.
    pub after_colon: usize,
    /// The value's source over all its lines, without a trailing comment. It may be empty.
    pub value: Range<usize>,
    /// The comment that ends the key's line or follows the value, from its `#`.
    pub comment: Option<Range<usize>>,
    /// The field's whole lines, with the last line end.
    pub lines: Range<usize>,
}

/// A value as a person types it into a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typed {
    Text(String),
    /// A list or map, as YAML source without its common indentation.
    Yaml(String),
}

impl Written {
    /// `None` when the file has nothing that was meant as frontmatter.
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let is_fence =
            |line: &str| line.trim().len() >= 3 && line.trim().bytes().all(|b| b == b'-');
        let (fence, _) = lines_at(text, start..text.len())
            .filter(|(_, line)| !line.trim().is_empty())
            .take(MOST_LINES_ABOVE + 1)
            .find(|(_, line)| is_fence(line))?;
        let inside = next_line(text, fence);
        let close = lines_at(text, inside..text.len())
            .find(|(_, line)| line.starts_with('-') && is_fence(line));
        let end = close.map_or_else(|| unclosed_end(text, inside), |(at, _)| at);
        let fields = fields_in(text, inside..end);
        let has_known_key = fields.iter().any(|f| keys::known(&f.key.to_lowercase()).is_some());
        (has_known_key || (fence == start && close.is_some())).then(|| Self {
            head: start..close.map_or(end, |(at, _)| next_line(text, at)),
            fence,
            yaml: inside..end,
            is_closed: close.is_some(),
            fields,
        })
    }

    /// The field that counts: the last with this key.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }
}

/// Where fields that no fence closes end. A blank line or a comment is among them only if a known
/// key follows, as it may as well be the body's first heading.
fn unclosed_end(text: &str, start: usize) -> usize {
    let mut gap = None;
    for (at, line) in lines_at(text, start..text.len()) {
        let key = split_key(line).map(|(key, _)| key);
        match gap {
            _ if line.is_empty() || line.starts_with('#') => gap = gap.or(Some(at)),
            Some(_) if key.and_then(keys::known).is_some() => gap = None,
            None if key.is_some() || line.starts_with([' ', '\t']) => {}
            _ => return gap.unwrap_or(at),
        }
    }
    gap.unwrap_or(text.len())
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// The key that an unindented line opens with, and the offset just past its colon.
fn split_key(line: &str) -> Option<(&str, usize)> {
    let (at, colon) = line.match_indices([':', '：']).next()?;
    let (key, after) = (line[..at].trim_end(), at + colon.len());
    let bare = key.trim_matches(['"', '\'']);
    let is_word = !bare.is_empty() && !bare.starts_with(['#', '-']) && !bare.contains(' ');
    let is_spaced = colon == ":" && line[after..].chars().next().is_none_or(char::is_whitespace);
    (is_word && (is_spaced || keys::known(&bare.to_lowercase()).is_some())).then_some((key, after))
}

/// The fields of the block mapping at `range`. A line that opens no field continues the last.
pub(super) fn fields_in(text: &str, range: Range<usize>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut level = None;
    for (at, line) in lines_at(text, range) {
        let indent = indent_of(line);
        if is_blank_or_comment(line) {
            // Inside a block scalar, `#` is text.
            let in_block = |f: &Field| text[f.value.clone()].starts_with(['|', '>']);
            if line.trim().is_empty()
                || Some(indent) <= level
                || !fields.last().is_some_and(in_block)
            {
                continue;
            }
        }
        let end = at + line.trim_end_matches([' ', '\t']).len();
        let level = *level.get_or_insert(indent);
        let opened = split_key(&line[indent..]).filter(|_| indent <= level);
        if let Some((key, after)) = opened {
            let (key_start, after_colon) = (at + indent, at + indent + after);
            fields.push(Field {
                key: key.trim_matches(['"', '\'']).to_owned(),
                key_range: key_start..key_start + key.len(),
                after_colon,
                value: after_colon + indent_of(&text[after_colon..end])..end,
                comment: None,
                lines: at..next_line(text, at),
            });
        } else if let Some(field) = fields.last_mut() {
            (field.value.end, field.lines.end) = (end, next_line(text, at));
        }
    }
    fields.iter_mut().for_each(|field| field.part_comment(text));
    fields
}

impl Field {
    /// Moves a comment out of `value`. In `Fix issue #12` the author meant no comment, so it stays.
    fn part_comment(&mut self, text: &str) {
        let source = &text[self.value.clone()];
        let first_line = source.lines().next().unwrap_or("");
        let opens_below = source.starts_with(['|', '>', '#']) && first_line.len() < source.len();
        let searched = if opens_below { first_line } else { source };
        let is_comment = |&at: &usize| {
            let (before, comment) = source.split_at(at);
            let is_meant = !keys::is_prose(&self.key)
                || comment[1..].chars().next().is_none_or(char::is_whitespace)
                || before.ends_with("  ")
                || before.starts_with(['"', '\'', '|', '>']);
            (before.is_empty() || before.ends_with([' ', '\t']))
                && is_meant
                && (opens_below || !comment.contains('\n'))
                && yaml::parse(&format!("k: {before}\n")).is_ok()
        };
        let mut hashes = searched.match_indices('#').map(|(at, _)| at).take(16);
        let Some(at) = hashes.find(is_comment) else { return };
        let start = self.value.start;
        self.comment = Some(start + at..start + searched.len());
        if !opens_below {
            self.value.end = start + source[..at].trim_end().len();
        }
    }

    /// What this field alone stands for as YAML, if it is YAML.
    pub fn parsed(&self, text: &str) -> Option<Value> {
        let source = format!("k: {}\n", &text[self.value.clone()]);
        yaml::parse(&source).ok().filter(|map| map.members().len() == 1)?.get("k").cloned()
    }

    /// The value that the author meant, which may be more than Claude Code reads.
    pub fn meant(&self, text: &str) -> Typed {
        let source = &text[self.value.clone()];
        let is_text_key = keys::known(&self.key).is_some_and(|key| key.holds == keys::Holds::Text);
        let is_marked = source.trim_start().starts_with(['"', '\'', '|', '>', '#']);
        let is_one_line = !source.contains('\n');
        match self.parsed(text) {
            Some(Value::Text(value)) if is_marked => {
                let is_block = source.starts_with(['|', '>']);
                Typed::Text(if is_block { value.trim_end().to_owned() } else { value })
            }
            Some(value) if value.is_collection() && !(is_text_key && is_one_line) => {
                Typed::Yaml(dedented(source))
            }
            None if !is_text_key && !is_one_line => Typed::Yaml(dedented(source)),
            _ => Typed::Text(unquoted(source)),
        }
    }
}

/// Whether Claude Code reads other words than the author meant, white space aside.
pub fn differs(meant: &str, read: &str) -> bool {
    let [meant_letters, read_letters] =
        [meant, read].map(|it| it.chars().filter(|c| !c.is_whitespace()));
    meant != read && meant_letters.ne(read_letters)
}

fn dedented(source: &str) -> String {
    let mut lines = source.lines();
    let first = lines.next().filter(|first| !first.is_empty() && !first.starts_with('#'));
    let filled = lines.clone().filter(|line| !line.trim().is_empty());
    let common = filled.map(indent_of).min().unwrap_or(0);
    let rest = lines.map(|line| &line[common.min(indent_of(line))..]);
    first.into_iter().chain(rest).collect::<Vec<_>>().join("\n")
}

/// A plain or broken scalar, folded into one line, without the marks meant to wrap it.
fn unquoted(source: &str) -> String {
    let is_header = |line: &str| line.len() <= 3 && line.starts_with(['|', '>']);
    let lines = source.lines().map(str::trim).skip_while(|line| is_header(line));
    let folded = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let inside = |quote| folded.strip_prefix(quote)?.strip_suffix(quote);
    let unclosed = |quote| folded.strip_prefix(quote).filter(|rest| !rest.contains(quote));
    let mut quotes = ['"', '\''].into_iter();
    quotes.find_map(|quote| inside(quote).or(unclosed(quote))).unwrap_or(&folded).to_owned()
}

impl Typed {
    pub fn as_str(&self) -> &str {
        let (Self::Text(text) | Self::Yaml(text)) = self;
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(yaml: &str) -> Typed {
        let text = format!("---\n{yaml}\n---\nBody");
        Written::find(&text).unwrap().fields[0].meant(&text)
    }

    #[test]
    fn what_the_author_meant_outlasts_a_misreading() {
        for (yaml, text) in [
            ("description: Fix issue #12 in C# code", "Fix issue #12 in C# code"),
            ("description: Plain # a note", "Plain"),
            ("description: Use when: x # y", "Use when: x # y"),
            ("description: \"a # b\" #note", "a # b"),
            ("description: 'It's broken'", "It's broken"),
            ("description: \"Quoted\" then more", "\"Quoted\" then more"),
            ("description: Starts: here\nand goes on", "Starts: here and goes on"),
            ("description：全角", "全角"),
            ("description: > # note\n  a\n  # b\n# c", "a # b"),
            ("description: Before --- after", "Before --- after"),
            ("description: 1.10", "1.10"),
            ("argument-hint: [file]", "[file]"),
        ] {
            assert_eq!(meant(yaml), Typed::Text(text.into()));
        }
        assert_eq!(meant("paths:\n  - a # x\n  - b"), Typed::Yaml("- a # x\n- b".into()));
    }

    #[test]
    fn misplaced_and_unclosed_frontmatter_is_found_but_a_rule_is_not() {
        assert_eq!(Written::find("\n---\nname: a\n---\n").unwrap().fence, 1);
        let unclosed = Written::find("---\nname: a\nBody\n").unwrap();
        assert_eq!((unclosed.is_closed, unclosed.head), (false, 0..12));
        assert_eq!(Written::find("# Title\n---\nNote: prose\n---\n"), None);
    }
}
