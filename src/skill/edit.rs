//! Edits to frontmatter that move nothing else. Each is read back as Claude Code would read it, and
//! refused if that differs from what was typed.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::keys::{self, Holds};
use super::spelling::spellings;
use super::written::{Field, Typed, Written, differs, fields_in};
use super::{Frontmatter, Reading, Value, yaml};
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

/// `text` with the fields of a form: changed ones set, new ones added, missing ones removed.
/// A description that Claude Code reads cut short is spelled anew, even if the form left it alone.
pub fn apply(text: &str, form: &[(String, Typed)]) -> Result<String> {
    let old = fields(text);
    let mut edited = text.to_owned();
    for (key, _) in old.iter().filter(|(key, _)| form.iter().all(|(kept, _)| kept != key)) {
        edited = remove(&edited, key)?;
    }
    let read = Frontmatter::read(text);
    let is_read = matches!(read.reading, Reading::Valid | Reading::Lenient(_));
    let is_misread = |(key, typed): &(String, Typed)| {
        let read = read.text(key).unwrap_or_default();
        is_read
            && keys::is_prose(key)
            && matches!(typed, Typed::Text(meant) if differs(meant, &read))
    };
    for (key, typed) in form.iter().filter(|field| !old.contains(field) || is_misread(field)) {
        edited = set(&edited, key, typed)?;
    }
    Ok(edited)
}

/// `text` with `key` set. `metadata.version` names a key inside a map.
pub fn set(text: &str, key: &str, typed: &Typed) -> Result<String> {
    let text = &with_frontmatter(text)?;
    let written = Written::find(text).context("the frontmatter has no closing `---` line")?;
    let path: Vec<&str> = match written.field(key) {
        Some(_) => vec![key],
        None => key.split('.').collect(),
    };
    let is_word = |key: &&str| {
        key.starts_with(char::is_alphanumeric)
            && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    ensure!(
        written.field(key).is_some() || path.iter().all(is_word),
        "`{key}` can't be a key: use letters, digits, `-` and `_`"
    );
    let wanted = match typed {
        Typed::Text(value) => Value::Text(value.clone()),
        Typed::Yaml(source) => yaml::parse(source)
            .map_err(|error| anyhow!("the value of `{key}` is not YAML: {}", error.message))?,
    };
    let before = Frontmatter::read(text);
    written.field(path[0]).map_or(Ok(()), |field| holds_no_body(text, field))?;
    let mut refusal = anyhow!("`{key}` has no spelling");
    for edited in attempts(text, written.yaml, &path, typed) {
        match check(&before, &edited, &path, &wanted) {
            Ok(()) => return Ok(edited),
            Err(error) => refusal = error,
        }
    }
    Err(refusal)
}

/// `text` without any field named `key`. `metadata.version` names a key inside a map, and a map
/// that it leaves empty goes too.
pub fn remove(text: &str, key: &str) -> Result<String> {
    let fields = Written::find(text).map(|written| written.fields).unwrap_or_default();
    let doomed = fields.iter().rev().filter(|field| field.key == key);
    doomed.clone().try_for_each(|field| holds_no_body(text, field))?;
    let edited =
        doomed.fold(text.to_owned(), |text, field| spliced(&text, field.lines.clone(), ""));
    if edited == text {
        return remove_nested(text, &fields, key);
    }
    others_unchanged(&Frontmatter::read(text), &edited, key)?;
    Ok(edited)
}

fn remove_nested(text: &str, fields: &[Field], key: &str) -> Result<String> {
    let (before, path) = (Frontmatter::read(text), key.split('.').collect::<Vec<_>>());
    let missing = || format!("there is no field `{key}`");
    let top = fields.iter().rfind(|field| field.key == path[0]).with_context(missing)?;
    let wanted = without(before.get(path[0]).with_context(missing)?, &path[1..]);
    let wanted = wanted.with_context(missing)?;
    holds_no_body(text, top)?;
    let is_right = |edited: &String| {
        let read = Frontmatter::read(edited).get(path[0]).cloned().unwrap_or(Value::Null);
        // Compared as text, so that NaN equals itself.
        format!("{read:?}") == format!("{wanted:?}")
            && others_unchanged(&before, edited, path[0]).is_ok()
    };
    let edited = cuts(text, top, &path[1..]).into_iter().map(|cut| spliced(text, cut, ""));
    { edited }.find(is_right).with_context(|| {
        format!("`{key}` can't be removed alone; set `{}` as a whole, as YAML", path[0])
    })
}

/// `map` without the member at `path`, if it has one. A map that is left empty is null, or gone.
fn without(map: &Value, path: &[&str]) -> Option<Value> {
    let (key, deeper) = path.split_first()?;
    let inner = map.get(key)?;
    let rest = if deeper.is_empty() { Value::Null } else { without(inner, deeper)? };
    let members = map.members().iter().filter_map(|(own, value)| match own == key {
        true => (rest != Value::Null).then(|| (own.clone(), rest.clone())),
        false => Some((own.clone(), value.clone())),
    });
    let members: Vec<_> = members.collect();
    Some(if members.is_empty() { Value::Null } else { Value::Map(members) })
}

/// The ranges whose removal may take the member at `path` out of `field`, likeliest first.
fn cuts(text: &str, field: &Field, path: &[&str]) -> Vec<Range<usize>> {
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

/// After a misplaced closing `---`, the body looks like more of the last field.
fn holds_no_body(text: &str, field: &Field) -> Result<()> {
    let dashes = Frontmatter::read(text).range.end;
    if !field.lines.contains(&dashes) {
        return Ok(());
    }
    let is_block = text[field.value.clone()].starts_with(['|', '>']);
    let is_value = |line: &str| line.starts_with(' ') || (is_block && line.trim().is_empty());
    ensure!(
        text[next_line(text, dashes)..field.lines.end].lines().all(is_value),
        "it is not clear where `{}` ends and the body begins; put the closing `---` at the start of a line of its own",
        field.key
    );
    Ok(())
}

pub(super) fn head_range(text: &str) -> Range<usize> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    Written::find(text).map_or(start..start, |written| written.head)
}

fn with_frontmatter(text: &str) -> Result<String> {
    match Written::find(text) {
        Some(written) if written.fence != written.head.start => {
            bail!("Claude Code ignores this frontmatter, as it does not start on line 1")
        }
        Some(written) if !written.is_closed => bail!("the frontmatter has no closing `---` line"),
        None if Frontmatter::read(text).reading == Reading::Absent => {
            ensure!(
                !opens_with_fields(text),
                "the file's fields are not between two `---` lines that end in LF; mend that first"
            );
            Ok(spliced(text, head_range(text), &["---", line_end(text)].concat().repeat(2)))
        }
        _ => Ok(text.to_owned()),
    }
}

/// Whether a file without frontmatter starts with what was meant as one.
fn opens_with_fields(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
    let first = lines.next().unwrap_or("").trim_start_matches('\u{feff}');
    first.split_once([':', '：']).is_some_and(|(key, _)| keys::known(key.trim()).is_some())
}

/// The file with the value in each of its spellings, inside the block mapping at `block`.
fn attempts(text: &str, block: Range<usize>, path: &[&str], typed: &Typed) -> Vec<String> {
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

fn check(before: &Frontmatter, edited: &str, path: &[&str], wanted: &Value) -> Result<()> {
    let key = path.join(".");
    let after = Frontmatter::read(edited);
    if let Reading::Lost(error) = &after.reading {
        bail!(
            "Claude Code would not read `{key}`, as the frontmatter breaks on line {}: {}",
            error.line,
            error.message
        );
    }
    let read = path.iter().try_fold(&after.fields, |value, key| value.get(key));
    let is_equal = read.is_some_and(|read| match (read, wanted) {
        (Value::Bool(_) | Value::Number(_), Value::Text(text)) => read.to_string() == *text,
        _ => read == wanted,
    });
    let cut_early = Written::find(edited).is_none_or(|written| after.range.end < written.yaml.end);
    ensure!(
        is_equal || !cut_early,
        "Claude Code ends the frontmatter at a `---` inside it, before it has read `{key}`"
    );
    ensure!(is_equal, "no spelling makes Claude Code read `{key}` as typed");
    others_unchanged(before, edited, path[0])
}

/// Mending one line can end the second try that garbled another, which is no loss.
fn others_unchanged(before: &Frontmatter, edited: &str, key: &str) -> Result<()> {
    let after = Frontmatter::read(edited);
    let is_as_meant = |other: &str| {
        let meant =
            Written::find(edited).and_then(|written| Some(written.field(other)?.meant(edited)));
        match (meant, after.get(other)) {
            (Some(Typed::Text(meant)), Some(read)) => {
                read.is_collection() || !differs(&meant, &read.to_string())
            }
            (_, read) => read.is_some_and(Value::is_collection),
        }
    };
    // Compared as text, so that NaN equals itself.
    let read = |fields: &Frontmatter, key| format!("{:?}", fields.get(key));
    let was_lenient = matches!(before.reading, Reading::Lenient(_));
    let mut others =
        before.fields.members().iter().map(|(other, _)| other).filter(|other| *other != key);
    match others.find(|other| {
        read(before, other) != read(&after, other) && !(was_lenient && is_as_meant(other))
    }) {
        Some(other) => bail!(
            "changing `{key}` would change how Claude Code reads `{other}`; quote that value first"
        ),
        None => Ok(()),
    }
}
