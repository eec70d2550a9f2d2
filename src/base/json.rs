//! Edits a JSON file by splicing, so that every other byte stays as the user left it.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use anyhow::{Context, Result};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::base::text::{line_end, line_start, spliced, spliced_all};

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

/// [`set`] for many members of the object at `keys`, in one pass.
pub fn set_members(text: &str, keys: &[&str], values: Vec<(&str, Value)>) -> Result<String> {
    let mut values: Map<_, _> = values.into_iter().map(|(key, it)| (key.into(), it)).collect();
    let (object, []) = locate(text, keys)? else { return set(text, keys, &values.into()) };
    let members = members(text, &text[object])?;
    let old = members.iter().filter_map(|it| Some((it.value.clone(), values.get(&it.key)?)));
    let text = spliced_all(text, old.map(|(range, value)| (range, value.to_string())));
    let present: HashSet<_> = members.iter().map(|member| &member.key).collect();
    values.retain(|key, _| !present.contains(key));
    let added = values.iter().map(|(key, value)| format!("{}: {value:#}", Value::from(&**key)));
    let added = added.collect::<Vec<_>>().join(",\n");
    Ok(if added.is_empty() { text } else { append(&text, locate(&text, keys)?.0, &added) })
}

/// `text` without the member `key` of the object at `keys`.
pub fn remove(text: &str, keys: &[&str], key: &str) -> Result<String> {
    let (object, []) = locate(text, keys)? else { return Ok(text.into()) };
    let members = members(text, &text[object.clone()])?;
    let Some(at) = members.iter().rposition(|it| it.key == key) else { return Ok(text.into()) };
    let gone = match (members[..at].last(), members.get(at + 1)) {
        (Some(previous), _) => previous.value.end..members[at].value.end,
        (None, Some(next)) => members[at].key_range.start..next.key_range.start,
        (None, None) => object.start + 1..object.end - 1,
    };
    Ok(spliced(text, gone, ""))
}

/// `text` with the key `old` of the object at `keys` spelled `new`.
pub fn rename_member(text: &str, keys: &[&str], old: &str, new: &str) -> Result<String> {
    let (object, []) = locate(text, keys)? else { return Ok(text.to_owned()) };
    let named = members(text, &text[object])?.into_iter().filter(|member| member.key == old);
    Ok(spliced_all(text, named.map(|member| (member.key_range, Value::from(new).to_string()))))
}

/// A string that is a value, not a key.
pub struct JsonString {
    /// The keys and the indices that lead to it.
    pub path: Vec<String>,
    pub value: String,
    range: Range<usize>,
}

impl JsonString {
    /// The key that it, or the list that holds it, stands under.
    pub fn key(&self) -> &str {
        self.path.iter().rfind(|key| key.parse::<usize>().is_err()).map_or("", |key| key)
    }
}

/// Every string in `text`, in order.
pub fn strings(text: &str) -> Result<Vec<JsonString>> {
    // This parser's limit on depth bounds the walk.
    serde_json::from_str::<Value>(without_bom(text))?;
    let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), locate(text, &[])?.0)]);
    while let Some((path, range)) = pending.pop() {
        let source = &text[range.clone()];
        let inner: Vec<_> = match source.chars().next() {
            Some('{') => members(text, source)?.into_iter().map(|it| (it.key, it.value)).collect(),
            Some('[') => {
                let items = serde_json::from_str::<Vec<&RawValue>>(source)?.into_iter().enumerate();
                items.map(|(index, item)| (index.to_string(), range_of(text, item))).collect()
            }
            Some('"') => {
                found.push(JsonString { path, value: serde_json::from_str(source)?, range });
                continue;
            }
            _ => continue,
        };
        pending.extend(inner.into_iter().rev().map(|(key, at)| ([&*path, &[key]].concat(), at)));
    }
    Ok(found)
}

/// `text` with each string replaced for which `new` has another.
pub fn map_strings(text: &str, new: impl Fn(&JsonString) -> Option<String>) -> Result<String> {
    let strings = strings(text)?.into_iter();
    let changed = strings.filter_map(|it| Some((it.range.clone(), Value::from(new(&it)?))));
    Ok(spliced_all(text, changed.map(|(range, value)| (range, value.to_string()))))
}

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

struct Member {
    key: String,
    key_range: Range<usize>,
    value: Range<usize>,
}

/// The members of `object`, which is borrowed from `text`, in order.
fn members(text: &str, object: &str) -> Result<Vec<Member>> {
    struct Pairs;
    impl<'t> Visitor<'t> for Pairs {
        type Value = Vec<(&'t RawValue, &'t RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    let pairs = serde_json::Deserializer::from_str(object).deserialize_map(Pairs)?;
    let members = pairs.into_iter().map(|(key, value)| {
        let (key_range, value) = (range_of(text, key), range_of(text, value));
        Ok(Member { key: serde_json::from_str(key.get())?, key_range, value })
    });
    members.collect()
}

/// `text` with `item`, already spelled as JSON, at the end of the list at `keys`.
pub fn push(text: &str, keys: &[&str], item: &str) -> Result<String> {
    let (found, _) = locate(text, keys)?;
    serde_json::from_str::<Vec<&RawValue>>(&text[found.clone()]).context("not a JSON list")?;
    Ok(append(text, found, item))
}

/// Where the deepest existing value on the way to `keys` stands, and the keys that remain.
pub fn locate<'k>(text: &str, keys: &'k [&'k str]) -> Result<(Range<usize>, &'k [&'k str])> {
    let mut value: &RawValue = serde_json::from_str(without_bom(text))?;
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
    fn many_members_are_set_and_keys_and_strings_renamed() {
        let text = "{\"o\": {\n  \"a\": 1,\n  \"\\u4e2d\": [\"x\", 1.0]\n}}";
        let values = vec![("b", 3.into()), ("a", 2.into()), ("c", 4.into())];
        let grown = text.replace(": 1,", ": 2,").replace(']', "],\n  \"b\": 3,\n  \"c\": 4");
        assert_eq!(set_members(text, &["o"], values).unwrap(), grown);
        assert_eq!(rename_member(text, &["o"], "中", "z").unwrap(), text.replace("\\u4e2d", "z"));
        let mapped = map_strings(text, |string| Some(string.path.join("/")));
        assert_eq!(mapped.unwrap(), text.replace('x', "o/中/0"));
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
