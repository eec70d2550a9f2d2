//! A SKILL.md as OpenCode reads it.

use crate::agent::common::{frontmatter, yaml};
use crate::agent::{Reading, Rejection};
use crate::base::text::{is_js_space, is_js_word};

pub fn read(bytes: &[u8], folder: &str) -> Reading {
    parse(bytes, folder).unwrap_or_else(|it| Reading::rejected(folder, it))
}

/// The YAML and the body. The frontmatter ends at a line that starts with `---`, or with the file.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('\u{feff}').unwrap_or(text).strip_prefix("---")?;
    let (language, _) = rest.split_once('\n')?;
    let (source, body) =
        rest[language.len()..].split_once("\n---").unwrap_or((&rest[language.len()..], ""));
    let body = body.strip_prefix('\r').unwrap_or(body);
    let parts =
        (source.strip_prefix('\n').unwrap_or(source), body.strip_prefix('\n').unwrap_or(body));
    matches!(language.trim(), "" | "yaml" | "yml").then_some(parts)
}

fn parse(bytes: &[u8], folder: &str) -> Result<Reading, Rejection> {
    let (text, is_malformed) = encoding_rs::UTF_8.decode_without_bom_handling(bytes);
    let (source, _) = split(&text).ok_or_else(frontmatter::unopened)?;
    let first_try = yaml::parse_as_js(source);
    let is_repaired = first_try.is_err();
    // The repair looks for bare fences from the first byte on, so a BOM defeats it.
    let is_repairable = text.lines().next() == Some("---") && text.contains("\n---");
    let fields = first_try.or_else(|error| {
        let second_try = is_repairable.then(|| yaml::parse_as_js(&repaired(source)).ok());
        second_try.flatten().ok_or_else(|| frontmatter::invalid_yaml(&error))
    })?;
    let text_of = |key| {
        let text = |_| {
            yaml::js_text(&fields, key, source).ok_or_else(|| frontmatter::wrong_type(key, "text"))
        };
        fields.get(key).map(text).transpose()
    };
    let name = text_of("name")?.ok_or_else(|| frontmatter::missing("name"))?;
    let reading = Reading::new(folder, Some(name), text_of("description")?);
    Ok(Reading { is_repaired, misreading: frontmatter::garbling(is_malformed), ..reading })
}

/// Each unindented, unquoted value with a colon becomes a block, unless its key has a hyphen.
fn repaired(source: &str) -> String {
    let lines = source.lines().map(|line| {
        let (key, value) = line.split_once(':').unwrap_or_default();
        let (key, value) = (key.trim_end_matches(is_js_space), value.trim_matches(is_js_space));
        let is_key = key.chars().all(is_js_word) && key.starts_with(|c: char| !c.is_ascii_digit());
        match is_key && value.contains(':') && !value.starts_with(['"', '\'']) {
            true => format!("{key}: |-\n  {value}"),
            false => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
