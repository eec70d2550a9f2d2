//! Changes to the text of a frontmatter that move nothing else. They go by its lines, since much
//! real frontmatter is not YAML at all. `agent::edit` keeps those that an agent reads as meant.

use std::ops::Range;

use super::keys::{self, Holds};
use super::spelling::spellings;
use super::written::{Field, Typed, Written, fields_in};
use crate::base::text::{line_end, line_start, next_line, spliced};

const MOST_FLOW_MARKS: usize = 200;

/// The fields for a form, in the order written, each key once.
pub fn fields(text: &str) -> Vec<(String, Typed)> {
    let Some(written) = Written::find(text) else { return Vec::new() };
    let mut seen = std::collections::HashSet::new();
    let counted: Vec<_> =
        written.fields.iter().rev().filter(|field| seen.insert(&field.key)).collect();
    counted.into_iter().rev().map(|field| (field.key.clone(), field.meant(text))).collect()
}

/// The top of the file for editing as raw text: the frontmatter, its fences, and any line above.
pub fn head(text: &str) -> String {
    match head_range(text) {
        range if range.is_empty() => "---\n---".into(),
        range => text[range].lines().collect::<Vec<_>>().join("\n"),
    }
}

/// `text` under an edited [`head`]. It is written as typed, even if it doesn't parse.
pub fn with_head(text: &str, edited: &str) -> String {
    if edited == head(text) {
        return text.to_owned();
    }
    let range = head_range(text);
    // A line that was there keeps its own line end, even in a file that mixes them.
    let lines = edited.lines().map(|line| {
        let old = text[range.clone()].split_inclusive('\n').filter(|old| old.ends_with('\n'));
        let mut same = old.filter(|old| old.trim_end_matches(['\r', '\n']) == line);
        same.next().map_or_else(|| [line, line_end(text)].concat(), str::to_owned)
    });
    spliced(text, range.clone(), &lines.collect::<String>())
}

pub fn head_range(text: &str) -> Range<usize> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    Written::find(text).map_or(start..start, |written| written.head)
}

/// The ranges whose removal may take the member at `path` out of `field`, likeliest first.
pub fn cuts(text: &str, field: &Field, path: &[&str]) -> Vec<Range<usize>> {
    let mut found = vec![field.lines.clone()];
    let Some((key, deeper)) = path.split_first() else { return found };
    let inner = fields_in(text, next_line(text, field.lines.start)..field.lines.end);
    let source = &text[field.value.clone()];
    if source.trim_start().starts_with('{') {
        // In `{a: 1, b: 2}` a member runs from a mark to a later one. Reading back tells which.
        let marks = source.match_indices(['{', ',', '}']).map(|(at, _)| field.value.start + at);
        let marks: Vec<_> = marks.take(MOST_FLOW_MARKS).collect();
        for (index, &start) in marks.iter().enumerate() {
            let member = text[start + 1..].trim_start();
            if member.trim_start_matches(['"', '\'']).starts_with(path[path.len() - 1]) {
                found.extend(marks[index + 1..].iter().map(|&end| match &text[end..=end] {
                    "," => {
                        text.len() - member.len()..text.len() - text[end + 1..].trim_start().len()
                    }
                    _ => start..text[..end].trim_end().len().max(start),
                }));
            }
        }
    } else if let Some(member) = inner.iter().rfind(|member| member.key == *key) {
        found.extend(cuts(text, member, deeper));
    }
    found
}

/// The file with the value in each of its spellings, inside the block mapping at `block`.
pub fn attempts(text: &str, block: Range<usize>, path: &[&str], typed: &Typed) -> Vec<String> {
    let fields = fields_in(text, block.clone());
    let newline = line_end(text);
    let Some(field) = fields.iter().rfind(|field| field.key == path[0]) else {
        let indent = fields.first().map_or("", |first| indent_of(text, first));
        let lines = path
            .iter()
            .enumerate()
            .map(|(depth, key)| format!("{indent}{}{key}:{newline}", "  ".repeat(depth)));
        let added: String = lines.collect();
        let grown = spliced(text, block.end..block.end, &added);
        return attempts(&grown, block.start..block.end + added.len(), path, typed);
    };
    if let [_, inner @ ..] = path
        && !inner.is_empty()
    {
        let below = text[field.lines.clone()].split_inclusive('\n').next().map_or(0, str::len);
        let block = field.lines.start + below..field.lines.end;
        if block.is_empty() {
            let added = format!("{}  {}:{newline}", indent_of(text, field), inner[0]);
            let grown = spliced(text, block.clone(), &added);
            return attempts(&grown, block.start..block.end + added.len(), inner, typed);
        }
        return attempts(text, block, inner, typed);
    }
    let old = &text[field.value.clone()];
    let spelled = match typed {
        Typed::Text(value) => {
            let holds = keys::known(path[0]).map(|key| key.holds);
            let old = if holds == Some(Holds::Flag) { "" } else { old };
            spellings(value, old, holds != Some(Holds::Text))
        }
        Typed::Yaml(source) => vec![source.trim().to_owned(), format!("\n{}", source.trim_end())],
    };
    spelled.iter().map(|spelling| with_value(text, field, spelling, typed)).collect()
}

fn indent_of<'t>(text: &'t str, field: &Field) -> &'t str {
    &text[line_start(text, field.key_range.start)..field.key_range.start]
}

fn with_value(text: &str, field: &Field, spelling: &str, typed: &Typed) -> String {
    let gap = |range: Range<usize>| Some(&text[range]).filter(|gap| !gap.is_empty()).unwrap_or(" ");
    let mut lines = spelling.split('\n');
    let first = lines.next().unwrap_or("");
    let mut value = if first.is_empty() {
        String::new()
    } else {
        [gap(field.after_colon..field.value.start), first].concat()
    };
    // A comment that the new value takes in was the value's lost end, not a comment.
    let comment = field.comment.clone().filter(|at| !typed.as_str().contains(&text[at.clone()]));
    if let Some(at) = comment {
        let spaces = text[..at.start].trim_end_matches([' ', '\t']).len();
        value += &[gap(spaces..at.start), &text[at]].concat();
    }
    let own = indent_of(text, field);
    let old_second = text[field.value.clone()].lines().nth(1).unwrap_or("");
    let old_indent = old_second.len() - old_second.trim_start_matches(' ').len();
    let indent = " ".repeat(if old_indent > own.len() { old_indent } else { own.len() + 2 });
    for line in lines {
        value += &[line_end(text), if line.is_empty() { "" } else { &indent }, line].concat();
    }
    let end = field.value.end.max(field.comment.as_ref().map_or(0, |comment| comment.end));
    let colon = text[field.key_range.end..field.after_colon].replace('：', ":");
    spliced(text, field.key_range.end..end, &(colon + &value))
}
