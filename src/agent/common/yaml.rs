//! YAML as the agents' parsers read it: libyaml for those written in Rust, js-yaml for the others.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use yaml_serde::Value;

use crate::base::limits::{FRONTMATTER_BYTES, YAML_BRACKETS};

/// libyaml breaks lines at these and js-yaml does not, so they are parsed as noncharacters.
const STAND_INS: [(char, &str); 3] =
    [('\u{85}', "\u{fdd1}"), ('\u{2028}', "\u{fdd2}"), ('\u{2029}', "\u{fdd3}")];

/// As libyaml, under serde, reads frontmatter. An error names a line of the whole file.
pub fn parse<T: DeserializeOwned>(frontmatter: &str) -> Result<T, String> {
    // libyaml takes quadratic time over nested brackets.
    let brackets = memchr::memchr2_iter(b'[', b'{', frontmatter.as_bytes());
    if frontmatter.len() > FRONTMATTER_BYTES || brackets.count() > YAML_BRACKETS {
        return Err("it is larger than skilltui reads".into());
    }
    yaml_serde::from_str(&["\n", frontmatter].concat()).map_err(|error| error.to_string())
}

/// As js-yaml reads it: it knows no custom tags, merges `<<`, and counts no tab as indentation.
pub fn parse_as_js(frontmatter: &str) -> Result<Value, String> {
    let lines = frontmatter.split_inclusive('\n').map(|line| line.trim_start_matches('\t'));
    let mut source: String = lines.collect();
    for (separator, stand_in) in STAND_INS {
        source = source.replace(separator, stand_in);
    }
    if !source.ends_with('\n') {
        source.push('\n');
    }
    let mut value: Value = parse(&source).or_else(|error| match source.contains("\\u") {
        true => parse(&joined_surrogates(&source)),
        false => Err(error),
    })?;
    value.apply_merge().map_err(|error| error.to_string())?;
    if has_tag(&value) { Err("a value that starts with `!` is a tag".into()) } else { Ok(value) }
}

/// The text under `key`, unless js-yaml takes it for something else.
pub fn js_text(fields: &Value, key: &str, frontmatter: &str) -> Option<String> {
    static NUMBER_OR_DATE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?:[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])*(?:\.[0-9_]*)?|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[Tt ][0-9:. Z+-]+)?)$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let text = fields.get(key)?.as_str()?;
    let is_plain = |line: &str| {
        line.split_once(':')
            .is_some_and(|(own, value)| own == key && value.trim().starts_with(text))
    };
    let is_typed = text.starts_with(|c: char| c.is_ascii_digit())
        && NUMBER_OR_DATE.is_match(text)
        && frontmatter.lines().any(is_plain);
    let restored = |text: String, (separator, stand_in): (char, &str)| {
        text.replace(stand_in, &separator.to_string())
    };
    (!is_typed).then(|| STAND_INS.into_iter().fold(text.to_owned(), restored))
}

fn has_tag(value: &Value) -> bool {
    match value {
        Value::Tagged(_) => true,
        Value::Sequence(items) => items.iter().any(has_tag),
        Value::Mapping(members) => members.values().any(has_tag),
        _ => false,
    }
}

/// JSON's `\ud83d\ude00` as the one character that JavaScript takes it for.
fn joined_surrogates(source: &str) -> String {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    let joined = PAIR.replace_all(source, |pair: &Captures| {
        String::from_utf16_lossy(&[1, 2].map(|it| u16::from_str_radix(&pair[it], 16).unwrap_or(0)))
    });
    joined.into_owned()
}
