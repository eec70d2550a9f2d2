//! YAML 1.2 to a [`Value`], within limits. Claude Code's parser follows 1.2, and libyaml does not:
//! they differ on real files, so this reads events from a 1.2 parser.

use std::borrow::Cow;
use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};

use super::Value;
use crate::base::limits::{YAML_DEPTH, YAML_EXPANDED_BYTES};
use crate::base::text::has_unusual;

/// What a node costs beside its text, towards [`YAML_EXPANDED_BYTES`].
const NODE_BYTES: usize = 16;
const BOM: &str = "\u{feff}";
/// Claude Code takes a stray BOM as text and YAML does not, so it is parsed as this noncharacter.
const BOM_STAND_IN: &str = "\u{fdd0}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YamlError {
    /// From 1. In a frontmatter, a line of the file.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub message: String,
    /// Whether it is skilltui that gave up, on one of its limits.
    pub over_limit: bool,
}

pub fn parse(source: &str) -> Result<Value, YamlError> {
    parse_after_simple_lines(source).map_or_else(|| parse_events(source), Ok)
}

/// Most frontmatter opens with long one-line values, on which the parser spends most of a scan.
/// Those that hold nothing special are taken as they stand, and the parser gets the rest.
fn parse_after_simple_lines(source: &str) -> Option<Value> {
    let (mut members, mut rest) = (Vec::new(), source);
    while let Some((line, after)) = rest.split_once('\n')
        && (after.is_empty() || after.starts_with(|c: char| c.is_ascii_lowercase()))
        && let Some(member) = simple_member(line.strip_suffix('\r').unwrap_or(line))
    {
        members.push(member);
        rest = after;
    }
    if members.is_empty() || rest.contains("<<") {
        return None;
    }
    if !rest.is_empty() {
        let Value::Map(others) = parse_events(rest).ok()? else { return None };
        members.extend(others);
    }
    Some(Value::Map(members))
}

fn simple_member(line: &str) -> Option<(String, Value)> {
    let (key, value) = line.split_once(':')?;
    let value = value.strip_prefix(' ')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.len() < 100
        && key.bytes().all(|b| b.is_ascii_lowercase() || b == b'-' || b == b'_');
    if !is_key
        || has_unusual(value, |c| {
            c.is_control() || matches!(c, '\u{fdd0}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        })
    {
        return None;
    }
    let value = match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) => memchr::memchr2(b'"', b'\\', text.as_bytes())
            .is_none()
            .then(|| Value::Text(text.into())),
        None => {
            let is_plain = value.starts_with(char::is_alphanumeric)
                && !value.ends_with([' ', ':'])
                && !value.contains(": ")
                && !value.contains(" #");
            is_plain.then(|| Value::from_plain(value))
        }
    }?;
    Some((Value::from_plain(key).to_string(), value))
}

fn parse_events(source: &str) -> Result<Value, YamlError> {
    let source = swapped(source.trim_start_matches(BOM).into(), BOM, BOM_STAND_IN);
    let source = joined_surrogates(&source);
    let mut reader = Reader {
        parser: Parser::new_from_str(&source),
        span: Span::default(),
        anchors: HashMap::new(),
        size: 0,
        deepest: 0,
    };
    if source.contains('\0') {
        return Err(reader.error("a NUL character", false));
    }
    let mut document = None;
    loop {
        match reader.next()? {
            Event::StreamEnd => return Ok(document.unwrap_or(Value::Null)),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            _ if document.is_some() => return Err(reader.error("text after `...`", false)),
            event => document = Some(reader.node(event, 0)?),
        }
    }
}

fn swapped<'t>(text: Cow<'t, str>, from: &str, to: &str) -> Cow<'t, str> {
    if text.contains(from) { text.replace(from, to).into() } else { text }
}

/// Claude Code takes JSON's `\ud83d\ude00` for one character, where YAML wants `\U0001F600`.
fn joined_surrogates(source: &str) -> Cow<'_, str> {
    let pair_at = |start: usize| {
        let unit =
            |at: usize| u16::from_str_radix(source.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
        let c = char::decode_utf16([unit(start)?, unit(start + 6)?]).next()?.ok()?;
        let line = &source[crate::base::text::line_start(source, start)..start];
        let quoted = line.split_once(':').is_some_and(|(_, v)| v.trim_start().starts_with('"'));
        (c.len_utf16() == 2 && quoted && !line.ends_with('\\')).then_some((start, c))
    };
    let mut joined = Cow::Borrowed(source);
    for (start, c) in memchr::memrchr_iter(b'\\', source.as_bytes()).filter_map(pair_at) {
        joined.to_mut().replace_range(start..start + 12, &format!("\\U{:08X}", u32::from(c)));
    }
    joined
}

struct Anchored {
    value: Value,
    size: usize,
    height: usize,
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    span: Span,
    anchors: HashMap<usize, Anchored>,
    size: usize,
    deepest: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, message: &str, over_limit: bool) -> YamlError {
        let (line, column) = (self.span.start.line().max(1), self.span.start.col() + 1);
        YamlError { line, column, message: message.to_owned(), over_limit }
    }

    fn next(&mut self) -> Result<Event<'a>, YamlError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.span = span;
                Ok(event)
            }
            Some(Err(error)) => {
                self.span = Span::empty(*error.marker());
                Err(self.error(error.info(), error.info().contains("limit")))
            }
            None => Ok(Event::StreamEnd),
        }
    }

    fn spend(&mut self, bytes: usize, depth: usize) -> Result<(), YamlError> {
        self.size += bytes;
        self.deepest = self.deepest.max(depth);
        if depth > YAML_DEPTH {
            return Err(self.error(&format!("it nests deeper than {YAML_DEPTH} levels"), true));
        }
        if self.size > YAML_EXPANDED_BYTES {
            return Err(self.error("its aliases expand to more than 1 MB", true));
        }
        Ok(())
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Value, YamlError> {
        let (size_before, deepest_before) = (self.size, std::mem::take(&mut self.deepest));
        self.spend(NODE_BYTES, depth)?;
        let (value, anchor) = match event {
            Event::Alias(anchor) => (self.alias(anchor, depth)?, 0),
            Event::Scalar(text, style, anchor, tag) => {
                self.spend(text.len(), depth)?;
                if tag.as_ref().is_some_and(|tag| tag.suffix.contains(['(', ')'])) {
                    return Err(self.error("a value that starts with `!` is a tag", false));
                }
                let text = swapped(text, BOM_STAND_IN, BOM);
                let is_text = tag.is_some_and(|tag| tag.suffix == "str");
                let plain = style == ScalarStyle::Plain && !is_text;
                (if plain { Value::from_plain(&text) } else { Value::Text(text.into()) }, anchor)
            }
            Event::SequenceStart(anchor, _) => (Value::List(self.children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (mapping(self.children(depth)?), anchor),
            _ => return Err(self.error("the text ends inside a value", false)),
        };
        if anchor != 0 {
            let (size, height) = (self.size - size_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchored { value: value.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Value, YamlError> {
        let Some(&Anchored { size, height, .. }) = self.anchors.get(&anchor) else {
            return Err(self.error("an alias stands for itself", true));
        };
        self.spend(size, depth + height)?;
        Ok(self.anchors[&anchor].value.clone())
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Value>, YamlError> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd | Event::MappingEnd => return Ok(children),
                event => children.push(self.node(event, depth + 1)?),
            }
        }
    }
}

/// Pairs keys with values. Members merged in with `<<` go first, so that written ones win.
fn mapping(children: Vec<Value>) -> Value {
    let (mut merged, mut members) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match (key.to_string(), value) {
            (key, Value::Map(inherited)) if key == "<<" => merged.extend(inherited),
            (key, Value::List(maps)) if key == "<<" => {
                merged.extend(maps.iter().rev().flat_map(Value::members).cloned());
            }
            member => members.push(member),
        }
    }
    merged.append(&mut members);
    Value::Map(merged)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
            #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

            #[test]
            fn the_shortcut_agrees_with_the_parser(
                source in "((a|b-c|null|<<): (w|中|1|\"|')(w| |中|：|1|[-:#\"'\\\\,\\[{&*\t\r\u{3000}\u{2028}]){0,4}\"?\r?\n(  x\n|\n|- y\n|z\n|[.]{3}\n|||||)){1,3}",
            ) {
                prop_assert_eq!(format!("{:?}", parse(&source)), format!("{:?}", parse_events(&source)));
            }
    }

    #[test]
    fn alias_expansion_and_nesting_are_bounded() {
        let mut laughs = String::from("a0: &a0 [x, x, x, x, x, x, x, x]\n");
        let mut tower = String::from("a0: &a0 x\n");
        for n in 1..100 {
            laughs += &format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(8));
            tower += &format!("a{n}: &a{n} [*a{}]\n", n - 1);
        }
        let nested = format!("a: {}{}", "[".repeat(20_000), "]".repeat(20_000));
        for source in [&laughs, &tower, &nested, &"- ".repeat(20_000), "a: &a [*a]"] {
            assert!(parse(source).unwrap_err().over_limit, "{source:.40}");
        }
    }
}
