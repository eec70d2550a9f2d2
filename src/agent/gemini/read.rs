//! A SKILL.md as Gemini CLI reads it: as YAML, or failing that line by line.

use std::borrow::Cow;

use crate::agent::common::{frontmatter, yaml};
use crate::agent::{Reading, Rejection};
use crate::base::text::is_js_space;

/// UTF-8, or the UTF-16 that a BOM announces, and whether bytes were lost.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

fn split(text: &str) -> Result<(&str, &str), Rejection> {
    frontmatter::split(text.strip_prefix('\u{feff}').unwrap_or(text), frontmatter::is_plain_fence)
}

pub fn read(bytes: &[u8], folder: &str) -> Reading {
    parse(bytes, folder).unwrap_or_else(|it| Reading::rejected(folder, it))
}

pub fn body(bytes: &[u8]) -> String {
    split(&decode(bytes).0).map_or("", |(_, body)| body.trim_matches(is_js_space)).to_owned()
}

fn parse(bytes: &[u8], folder: &str) -> Result<Reading, Rejection> {
    let (text, is_malformed) = decode(bytes);
    let (source, _) = split(&text)?;
    let as_yaml = yaml::parse_as_js(source).ok().and_then(|fields| {
        yaml::js_text(&fields, "name", source).zip(yaml::js_text(&fields, "description", source))
    });
    let is_repaired = as_yaml.is_none();
    let (name, description) = as_yaml.map_or_else(|| by_lines(source), Ok)?;
    let name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
    let reading = Reading::new(folder, Some(name), Some(description));
    Ok(Reading { is_repaired, misreading: frontmatter::garbling(is_malformed), ..reading })
}

/// The last `name:` and the last `description:`, in any case and at any indent.
fn by_lines(source: &str) -> Result<(String, String), Rejection> {
    let (mut name, mut description) = (None, None);
    let mut lines = source.lines().map(Line::new).peekable();
    while let Some(line) = lines.next() {
        if line.has_key("name") {
            name = Some(unquoted(line.value).to_owned());
        } else if line.has_key("description") {
            let is_block_mark = ["|", ">", "|-", ">-", "|+", ">+"].contains(&line.value);
            let mut parts = vec![if is_block_mark { "" } else { line.value }];
            while let Some(next) = lines.next_if(|next| next.continues(&line)) {
                parts.push(next.text.trim_matches(is_js_space));
            }
            parts.retain(|part| !part.is_empty());
            description = Some(unquoted(&parts.join(" ")).to_owned());
        }
    }
    let name = name.ok_or_else(|| frontmatter::missing("name"))?;
    Ok((name, description.ok_or_else(|| frontmatter::missing("description"))?))
}

struct Line<'s> {
    indent: usize,
    /// Without its indent.
    text: &'s str,
    key: Option<&'s str>,
    value: &'s str,
}

impl<'s> Line<'s> {
    fn new(line: &'s str) -> Self {
        let text = line.trim_start_matches([' ', '\t']);
        let (key, value) = text.split_once(':').unwrap_or_default();
        let is_key = |key: &&str| {
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        let key = Some(key.trim_end_matches([' ', '\t'])).filter(is_key);
        Self { indent: line.len() - text.len(), text, key, value: value.trim_matches(is_js_space) }
    }

    fn has_key(&self, key: &str) -> bool {
        self.key.is_some_and(|own| own.eq_ignore_ascii_case(key))
    }

    fn continues(&self, description: &Line) -> bool {
        let is_other_field = self.has_key("name")
            || self.has_key("description")
            || (self.key.is_some() && self.indent <= description.indent);
        !self.text.is_empty() && !self.text.starts_with('#') && !is_other_field
    }
}

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(text)
}
