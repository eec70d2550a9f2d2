//! A SKILL.md or a command as Copilot CLI reads it. It is the strictest, and repairs nothing.

use yaml_serde::Value;

use super::release::{LONGEST_DESCRIPTION, LONGEST_NAME, STAND_IN_LINES};
use crate::agent::common::{frontmatter, yaml};
use crate::agent::{Fault, Reading, Rejection};
use crate::base::text::thousands;

type Fits = fn(&Value) -> bool;

/// The keys that it knows, by the values that they take.
const TYPES: [(&str, &str, Fits); 6] = [
    ("name", "text", Value::is_string),
    ("description", "text", Value::is_string),
    ("argument-hint", "text", |value| value.is_string() || value.is_null()),
    ("allowed-tools", "text or a list of texts", |value| {
        value.as_sequence().map_or(value.is_string(), |tools| tools.iter().all(Value::is_string))
    }),
    ("disable-model-invocation", "true or false", Value::is_bool),
    ("user-invocable", "true or false", Value::is_bool),
];

pub fn skill(bytes: &[u8], folder: &str) -> Reading {
    parse(bytes, folder, true).unwrap_or_else(|it| Reading::rejected(folder, it))
}

/// A command needs no frontmatter.
pub fn command(bytes: &[u8], stem: &str) -> Reading {
    parse(bytes, stem, false).unwrap_or_else(|it| Reading::rejected(stem, it))
}

pub fn split(text: &str) -> Result<(&str, &str), Rejection> {
    frontmatter::split(text.strip_prefix('\u{feff}').unwrap_or(text), frontmatter::is_plain_fence)
}

fn parse(bytes: &[u8], folder: &str, needs_frontmatter: bool) -> Result<Reading, Rejection> {
    let (text, is_malformed) = encoding_rs::UTF_8.decode_without_bom_handling(bytes);
    let (source, body) = match split(&text) {
        Err(_) if !needs_frontmatter => ("", &*text),
        parts => parts?,
    };
    let fields: Value = yaml::parse(source).map_err(|error| frontmatter::invalid_yaml(&error))?;
    let is_misfit =
        |(key, _, fits): &(&str, &str, Fits)| fields.get(key).is_some_and(|it| !fits(it));
    if let Some((key, expected, _)) = TYPES.into_iter().find(is_misfit) {
        return Err(frontmatter::wrong_type(key, expected));
    }
    let text_of = |key| fields.get(key).and_then(Value::as_str).map(str::to_owned);
    let flag = |key| fields.get(key).and_then(Value::as_bool);
    let mut reading = Reading {
        is_manual_only: flag("disable-model-invocation") == Some(true),
        is_user_invocable: flag("user-invocable") != Some(false),
        argument_hint: text_of("argument-hint"),
        misreading: frontmatter::garbling(is_malformed),
        ..Reading::new(folder, text_of("name"), text_of("description"))
    };
    reading.name = checked_name(reading.name.trim())?;
    let units = reading.description.encode_utf16().count();
    if units > LONGEST_DESCRIPTION {
        let [units, most] = [units, LONGEST_DESCRIPTION].map(thousands);
        let cause = format!("its description has {units} characters, over the limit of {most}");
        return Err(Fault::Invalid("description").because(cause, "shorten it"));
    }
    if !reading.is_described {
        reading.description = stand_in(body);
    }
    Ok(reading)
}

fn checked_name(name: &str) -> Result<String, Rejection> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-: ".contains(c);
    let cause = if !name.chars().all(is_allowed) {
        "its name has a character other than ASCII letters, digits, spaces and . _ - :".into()
    } else if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        "its name does not start with a letter or a digit".into()
    } else if name.len() > LONGEST_NAME {
        format!("its name is over {LONGEST_NAME} characters long")
    } else {
        return Ok(name.split_whitespace().collect::<Vec<_>>().join("-"));
    };
    Err(Fault::Invalid("name")
        .because(cause, "give it a short `name` of lowercase letters, digits and hyphens"))
}

fn stand_in(body: &str) -> String {
    let lines =
        body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = lines.take(STAND_IN_LINES).collect::<Vec<_>>().join(" ");
    String::from_utf16_lossy(&text.encode_utf16().take(LONGEST_DESCRIPTION).collect::<Vec<_>>())
}
