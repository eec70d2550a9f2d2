//! Adds to a JSON file by splicing, so that every other byte stays as the user left it.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::text::{line_end, line_start, spliced};

/// `text` with the member at `keys` set to `value`. Missing objects on the way are added.
pub fn set(text: &str, keys: &[&str], value: &Value) -> Result<String> {
    let (found, missing) = locate(text, keys)?;
    let Some((key, inner)) = missing.split_first() else {
        return Ok(spliced(text, found, &value.to_string()));
    };
    let nested =
        inner.iter().rev().fold(value.clone(), |value, key| serde_json::json!({ *key: value }));
    let member = format!("{}: {nested:#}", Value::from(*key));
    Ok(append(text, found, &member))
}

/// `text` with `item`, already spelled as JSON, at the end of the list at `keys`.
pub fn push(text: &str, keys: &[&str], item: &str) -> Result<String> {
    let (found, _) = locate(text, keys)?;
    serde_json::from_str::<Vec<&RawValue>>(&text[found.clone()]).context("not a JSON list")?;
    Ok(append(text, found, item))
}

/// Where the deepest existing value on the way to `keys` stands, and the keys that remain.
pub fn locate<'k>(text: &str, keys: &'k [&'k str]) -> Result<(Range<usize>, &'k [&'k str])> {
    let mut value: &RawValue = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let mut rest = keys;
    while let Some((key, deeper)) = rest.split_first() {
        let members: HashMap<String, &RawValue> = serde_json::from_str(value.get())?;
        let Some(member) = members.get(*key) else { break };
        (value, rest) = (member, deeper);
    }
    Ok((range_of(text, value), rest))
}

/// Where `value`, borrowed from `text`, stands in it.
pub fn range_of(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr() as usize - text.as_ptr() as usize;
    start..start + value.get().len()
}

/// Adds `item` to the object or list at `container`, laid out like its siblings.
fn append(text: &str, container: Range<usize>, item: &str) -> String {
    let inside = container.start + 1..container.end - 1;
    let content = &text[inside.clone()];
    let newline = line_end(text);
    let end = inside.start + content.trim_end().len();
    if content.trim().is_empty() {
        let line = &text[line_start(text, container.start)..];
        let outer = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let item = format!("\n{item}").replace('\n', &format!("{newline}{outer}  "));
        return spliced(text, inside, &format!("{item}{newline}{outer}"));
    }
    let lead = &content[..content.len() - content.trim_start().len()];
    let item = match lead.rsplit_once('\n') {
        Some((_, indent)) => format!("\n{item}").replace('\n', &format!("{newline}{indent}")),
        None => item.lines().flat_map(|line| [" ", line.trim_start()]).collect(),
    };
    spliced(text, end..end, &format!(",{item}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn off(text: &str) -> String {
        set(text, &["skillOverrides", "中"], &"off".into()).unwrap()
    }

    #[test]
    fn only_the_member_moves() {
        assert_eq!(off("{}"), "{\n  \"skillOverrides\": {\n    \"中\": \"off\"\n  }\n}");
        assert_eq!(off(r#"{"a":1.0}"#), r#"{"a":1.0, "skillOverrides": { "中": "off" }}"#);
        assert_eq!(
            off("\u{feff}{\r\n\t\"skillOverrides\": {\r\n\t\t\"a\": \"on\"\r\n\t}\r\n}"),
            "\u{feff}{\r\n\t\"skillOverrides\": {\r\n\t\t\"a\": \"on\",\r\n\t\t\"中\": \"off\"\r\n\t}\r\n}"
        );
        assert_eq!(
            off(r#"{"skillOverrides" : {"\u4e2d" : "on" } }"#),
            r#"{"skillOverrides" : {"\u4e2d" : "off" } }"#
        );
    }

    #[test]
    fn lists_grow_at_the_end() {
        assert_eq!(push("[\n  1\n]\n", &[], "2").unwrap(), "[\n  1,\n  2\n]\n");
        assert_eq!(push(r#"{"a": []}"#, &["a"], "2").unwrap(), "{\"a\": [\n  2\n]}");
    }

    #[test]
    fn the_wrong_shape_is_refused() {
        for text in ["{", "[]", r#"{"skillOverrides": 3}"#] {
            assert!(set(text, &["skillOverrides", "a"], &Value::Null).is_err(), "{text}");
        }
        assert!(push("{}", &[], "1").is_err());
    }
}
