//! Edits to frontmatter that move nothing else. Each is read back as Claude Code would read it, and
//! refused if that differs from what was typed.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::claude::{Frontmatter, Syntax};
use crate::base::text::{line_end, next_line, spliced};
use crate::skill::splice::{attempts, cuts, fields, head_range};
use crate::skill::written::{Field, Typed, Written, differs};
use crate::skill::{Value, keys, yaml};

/// `text` with the fields of a form: changed ones set, new ones added, missing ones removed.
/// A description that Claude Code reads cut short is spelled anew, even if the form left it alone.
pub fn apply(text: &str, form: &[(String, Typed)]) -> Result<String> {
    let old = fields(text);
    let mut edited = text.to_owned();
    for (key, _) in old.iter().filter(|(key, _)| form.iter().all(|(kept, _)| kept != key)) {
        edited = remove(&edited, key)?;
    }
    let read = Frontmatter::read(text);
    let is_read = matches!(read.syntax, Syntax::Valid | Syntax::Lenient(_));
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

fn with_frontmatter(text: &str) -> Result<String> {
    match Written::find(text) {
        Some(written) if written.fence != written.head.start => {
            bail!("Claude Code ignores this frontmatter, as it does not start on line 1")
        }
        Some(written) if !written.is_closed => bail!("the frontmatter has no closing `---` line"),
        None if Frontmatter::read(text).syntax == Syntax::Absent => {
            ensure!(
                !opens_with_fields(text),
                "the file's fields are not between two `---` lines that end in LF; fix that first"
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

fn check(before: &Frontmatter, edited: &str, path: &[&str], wanted: &Value) -> Result<()> {
    let key = path.join(".");
    let after = Frontmatter::read(edited);
    if let Syntax::Lost(error) = &after.syntax {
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

/// Fixing one line can end the second try that garbled another, which is no loss.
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
    let was_lenient = matches!(before.syntax, Syntax::Lenient(_));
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
