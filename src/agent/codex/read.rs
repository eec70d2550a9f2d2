//! A SKILL.md as Codex reads it.

use serde::Deserialize;

use super::release::LONGEST_NAME;
use crate::agent::common::{frontmatter, yaml};
use crate::agent::{Fault, Reading, Rejection};

const SHORT_DESCRIPTION: &str = "metadata.short-description";

#[derive(Deserialize)]
struct Fields {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

/// Codex does not list it, but drops a skill in which it has the wrong shape.
#[derive(Default, Deserialize)]
#[serde(expecting = "a map")]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

pub fn read(bytes: &[u8], folder: &str) -> Reading {
    parse(bytes, folder).unwrap_or_else(|it| Reading::rejected(folder, it))
}

fn parse(bytes: &[u8], folder: &str) -> Result<Reading, Rejection> {
    let text = str::from_utf8(bytes)
        .map_err(|_| Fault::Encoding.because("the file is not UTF-8", "save it as UTF-8"))?;
    if text.starts_with('\u{feff}') {
        return Err(
            Fault::Bom.because("the file starts with a BOM", "save it as UTF-8 without a BOM")
        );
    }
    let (source, _) = frontmatter::split(text, |line| line.trim() == "---")?;
    let first_try = yaml::parse::<Fields>(source);
    let is_repaired = first_try.is_err();
    let fields = first_try.or_else(|error| {
        yaml::parse(&repaired(source)).map_err(|_| match error.split_once(": invalid type") {
            Some(("metadata", _)) => frontmatter::wrong_type("metadata", "a map"),
            Some(("name", _)) => frontmatter::wrong_type("name", "text"),
            Some(("description", _)) => frontmatter::wrong_type("description", "text"),
            Some((SHORT_DESCRIPTION, _)) => frontmatter::wrong_type(SHORT_DESCRIPTION, "text"),
            _ => frontmatter::invalid_yaml(&error),
        })
    })?;
    let one_line = |text: Option<String>| {
        Some(text?.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
    };
    let description = one_line(fields.description).ok_or(frontmatter::missing("description"))?;
    let reading = Reading::new(folder, one_line(fields.name), Some(description));
    if reading.name.chars().count() > LONGEST_NAME {
        let cause = format!("its name is over {LONGEST_NAME} characters long");
        return Err(Fault::Invalid("name").because(cause, "shorten its `name`"));
    }
    Ok(Reading { is_repaired, ..reading })
}

/// Outside blocks, each one-line plain value that YAML trips over is quoted.
fn repaired(source: &str) -> String {
    let mut block_indent = None;
    let lines = source.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block_indent.is_some_and(|block| line.trim().is_empty() || indent > block) {
            return line.to_owned();
        }
        let (key, rest) = line.split_once(':').unwrap_or_default();
        let value = if rest.starts_with(char::is_whitespace) { without_comment(rest) } else { "" };
        block_indent = value.starts_with(['|', '>']).then_some(indent);
        match !key.trim().is_empty() && needs_quotes(value) {
            true => format!("{key}: '{}'", value.replace('\'', "''")),
            false => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn without_comment(value: &str) -> &str {
    let mut marks = value.match_indices('#').map(|(at, _)| &value[..at]);
    marks.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(value).trim()
}

fn needs_quotes(value: &str) -> bool {
    let has_key = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let is_bad_flow = || {
        value.starts_with(['[', '{', '@', '`']) && yaml::parse::<yaml_serde::Value>(value).is_err()
    };
    !value.starts_with(['|', '>', '"', '\'']) && (has_key || is_bad_flow())
}
