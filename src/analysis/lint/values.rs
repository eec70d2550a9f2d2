//! Values that are YAML, but do not say what their author meant.

use std::ops::Range;

use super::diagnostic::{clipped, clipped_end};
use super::isolated::{IsolatedField, lines_of};
use super::repair::is_linked;
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Fix, Safety, fields, syntax};
use crate::agent::claude::summary;
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::text::{lines_at, spliced, thousands};
use crate::skill::written::{Written, differs};
use crate::skill::{Value, keys};

/// How a line opens that goes on with a description, though its colon makes it a field.
const SENTENCE_OPENINGS: [&str; 7] = ["use ", "trigger", "also ", "do not ", "not ", "for ", "it "];

rules! {
    CUT_AT_HASH: Error "cut-at-hash",
    "A description is cut at ` #`",
    "In an unquoted value a `#` after a space starts a comment, so `Fix issue #12 in C# code` is \
     listed as `Fix issue`. A comment that looks meant, such as `Formats code. # keep it short`, \
     is left alone.";

    MISREAD_VALUE: Error "misread-value",
    "YAML reads a value as something other than its text",
    "A leading `!` or `&` swallows the first word, `[TODO]` is a list, an indented `Use when: x` \
     is a map, `1.10` is a number, and in double quotes `C:\\new` holds a line break. Claude Code \
     ignores a description that is a list or a map.";

    DESCRIPTION_CUT: Error "description-cut",
    "The description is too long for the listing",
    "The listing holds the first 1,536 characters of `description` and `when_to_use` together, \
     unless `skillListingMaxDescChars` says otherwise. Claude never sees the rest, where the words \
     that should trigger the skill often stand.";
}

pub(super) fn check(subject: &Subject, written: &Written) -> Vec<Diagnostic> {
    let keys = ["description", "when_to_use", "argument-hint"];
    let mut found: Vec<_> = keys.iter().filter_map(|key| misread(subject, written, key)).collect();
    found.extend(nested_description(subject));
    found
}

fn misread(subject: &Subject, written: &Written, key: &str) -> Option<Diagnostic> {
    let (text, field, value) = (subject.text, written.field(key)?, subject.read.get(key)?);
    let lines = own_lines(subject, lines_of(text, field));
    if let Some(swallowed) = swallowed_key(subject, &lines).filter(|_| keys::is_prose(key)) {
        return Some(swallowed);
    }
    // Most values are read letter for letter, which spares parsing them again.
    let letters = text[field.value.clone()].trim_start_matches(['|', '>', '-']).trim_matches('"');
    let is_verbatim = matches!(value, Value::Text(read) if !differs(letters, read));
    if is_verbatim && field.comment.is_none() && lines == field.lines {
        return None;
    }
    let isolated = IsolatedField::new(&text[lines.clone()])?;
    let source = isolated.source();
    let is_deliberate = source.starts_with("!!") || is_linked(source, &text[written.yaml.clone()]);
    if is_deliberate || matches!(source, "" | "~" | "null" | "|" | ">") && field.comment.is_none() {
        return None;
    }
    let (meant, read) = (isolated.meant()?, value.to_string());
    let is_cut = meant.strip_prefix(&read).is_some_and(|rest| rest.trim_start().starts_with('#'));
    let is_misread = match value {
        _ if key == "argument-hint" => is_cut,
        Value::List(_) if key == "when_to_use" => read.contains("[object Object]"),
        Value::Null => !matches!(&*meant, "" | "~" | "null"),
        Value::Bool(_) => false,
        _ => value.is_collection() || differs(&meant, &read),
    };
    if !is_misread {
        return None;
    }
    let gets = match key {
        "argument-hint" => format!("the user sees \"{}\"", clipped(&read)),
        _ => subject.gets(),
    };
    let fix = match subject.read.syntax {
        Syntax::Lenient(_) if meant.len() < read.len() => syntax::whole_fix(subject, written),
        _ => respelled(subject, &isolated, lines.clone(), &meant),
    };
    let remedy = "put the whole value in double quotes";
    if is_cut {
        let rest = meant[read.len()..].trim_start();
        let message = format!(
            "`{key}` is cut at ` #`, which starts a comment: {}",
            match key {
                "description" if !read.is_empty() =>
                    format!("{} gets \"{}\"", subject.reader(), clipped_end(&read)),
                _ => gets,
            }
        );
        let start = text[lines.clone()].find(rest.split(' ').next()?).map(|at| lines.start + at);
        let range = start.map_or(field.value.clone(), |start| start..lines.end);
        return Some(subject.at(&CUT_AT_HASH, range, message, remedy).fixed_by(fix));
    }
    let (cause, remedy) = match value {
        Value::List(_) if key == "description" => {
            ("is a list, which is ignored", "write it as text")
        }
        Value::List(_) | Value::Map(_) => ("is read as `key: value` pairs, not as text", remedy),
        Value::Number(_) => ("is read as a number", remedy),
        _ if isolated.has_unindented_line() => ("loses a line that is not indented", "indent it"),
        _ if meant.len() < read.len() => ("takes in its comment", "fix the other fields' YAML"),
        _ if source.starts_with('"') => ("has a backslash that starts an escape", "use `/`"),
        _ => ("loses its first word, which YAML takes for a tag or an anchor", remedy),
    };
    Some(
        subject
            .at_field(&MISREAD_VALUE, key, format!("`{key}` {cause}: {gets}"), remedy)
            .fixed_by(fix),
    )
}

/// `lines` without any field that follows under a key with a space, such as `Created by:`.
fn own_lines(subject: &Subject, lines: Range<usize>) -> Range<usize> {
    let is_field = |line: &str| {
        let key = line.split_once(':').map_or(line, |(key, _)| key).to_lowercase();
        let is_sentence = key.split(' ').count() > 3
            || (key.contains(' ') && SENTENCE_OPENINGS.iter().any(|word| key.starts_with(word)));
        line.starts_with(|c| !" \t#-".contains(c)) && (!is_sentence || fields::is_key_like(&key))
    };
    let next = lines_at(subject.text, lines.clone()).skip(1).find(|(_, line)| is_field(line));
    lines.start..next.map_or(lines.end, |(at, _)| at)
}

/// A field that is indented into the last line of a block of text.
fn swallowed_key(subject: &Subject, lines: &Range<usize>) -> Option<Diagnostic> {
    let (at, last) = lines_at(subject.text, lines.clone()).skip(2).last()?;
    let key = keys::known(last.trim_start().split_once(": ")?.0)?.name;
    if !key.contains('-') || subject.read.get(key).is_some() {
        return None;
    }
    let start = at + last.len() - last.trim_start().len();
    let after = spliced(subject.text, at..start, "");
    let is_read = Frontmatter::read(&after).get(key).is_some();
    let fix = subject.rewrite(format!("move `{key}` to the margin"), Safety::Unsafe, after);
    let message = format!("`{key}` is indented, so it is read as part of the text above");
    let found =
        subject.at(&MISREAD_VALUE, start..start + key.len(), message, "start it at the margin");
    Some(found.fixed_by(fix.filter(|_| is_read)))
}

fn respelled(
    subject: &Subject,
    isolated: &IsolatedField,
    lines: Range<usize>,
    meant: &str,
) -> Option<Fix> {
    let key = isolated.key();
    let after = spliced(subject.text, lines, &isolated.respelled(meant)?);
    let read = Frontmatter::read(&after);
    let mut others = subject.read.fields.members().iter().map(|(other, _)| other);
    let is_kept = |other: &String| {
        other == key || other.contains(' ') || read.get(other) == subject.read.get(other)
    };
    if !subject.is_editable() || read.text(key)? != meant || !others.all(is_kept) {
        return None;
    }
    subject.rewrite(format!("quote `{key}`"), Safety::Unsafe, after)
}

/// A description that is indented under another key, while the skill has none.
fn nested_description(subject: &Subject) -> Option<Diagnostic> {
    let members = subject.read.fields.members();
    let (holder, _) = members.iter().find(|(_, value)| value.get("description").is_some())?;
    let is_wrapper = matches!(&**holder, "metadata" | "name" | "skill");
    (is_wrapper && subject.read.get("description").is_none()).then(|| {
        let message = format!("`description` is inside `{holder}`: {}", subject.gets());
        subject.at_part(&MISREAD_VALUE, (holder, "description"), message, "start it at the margin")
    })
}

pub(super) fn check_length(subject: &Subject) -> Option<Diagnostic> {
    let session = subject.library.claude("the cut").ok()?;
    let (whole, limit) =
        (&subject.claude.description, session.setup.settings.longest_description());
    let listed = summary::cut(whole, limit);
    if listed == *whole || !subject.claude.is_described || subject.read.is_hidden_from_model() {
        return None;
    }
    let over = whole.encode_utf16().count() - limit;
    let message = format!(
        "the listing cuts the description after {} characters, at \"{}\"",
        thousands(limit),
        clipped_end(&listed)
    );
    let remedy =
        format!("shorten it by {} characters; details belong in the body", thousands(over));
    let is_long =
        subject.read.description().is_some_and(|text| text.encode_utf16().count() > limit);
    let is_joined = !is_long && subject.read.get("when_to_use").is_some();
    let key = if is_joined { "when_to_use" } else { "description" };
    let lost = &whole[whole.floor_char_boundary(listed.len() - "…".len())..];
    let lost = &lost[..lost.floor_char_boundary(30)];
    Some(subject.at_part(&DESCRIPTION_CUT, (key, lost), message, remedy))
}
