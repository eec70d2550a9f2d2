//! Frontmatter as Claude Code reads it, quirks included. `skill::written` has the author's view.

use std::ops::Range;

use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::text::is_js_space;
use crate::skill::Value;
use crate::skill::yaml::{self, YamlError};

/// How far Claude Code gets with the frontmatter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// None opens on line 1 and closes, so the whole file is body.
    Absent,
    Valid,
    /// It is not YAML, for this reason, but the second try with values quoted read it.
    Lenient(YamlError),
    /// Both tries failed, and every field is lost. The error is the first try's.
    Lost(YamlError),
}

#[derive(Clone, Debug)]
pub struct Frontmatter {
    pub syntax: Syntax,
    /// Always a map.
    pub fields: Value,
    /// The text that Claude Code takes for YAML. It ends at the first `---`, wherever that stands.
    pub range: Range<usize>,
    pub body_start: usize,
}

impl Frontmatter {
    pub fn read(text: &str) -> Self {
        let none = Value::Map(Vec::new());
        let Some(range) = yaml_range(text) else {
            return Self { syntax: Syntax::Absent, fields: none, range: 0..0, body_start: 0 };
        };
        let body_start = text.len() - text[range.end + 3..].trim_start_matches(is_js_space).len();
        let source = &text[range.clone()];
        let in_file = |error: YamlError| YamlError {
            line: error.line + text[..range.start].matches('\n').count(),
            ..error
        };
        let (syntax, fields) = match parse_fields(source) {
            Ok(fields) => (Syntax::Valid, fields),
            Err(error) if error.over_limit => (Syntax::Lost(in_file(error)), none),
            Err(error) => match second_try(source) {
                Some(fields) => (Syntax::Lenient(in_file(error)), fields),
                None => (Syntax::Lost(in_file(error)), none),
            },
        };
        Self { syntax, fields, range, body_start }
    }

    /// What Claude Code sends on invocation, before placeholders are filled.
    pub fn body<'t>(&self, text: &'t str) -> &'t str {
        &text[self.body_start..]
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    /// A field as text, unless that is empty.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(Value::to_string).filter(|text| !text.is_empty())
    }

    /// The description, if it is one that Claude Code uses: a scalar that is not blank.
    pub fn description(&self) -> Option<String> {
        let text = self.get("description").filter(|value| !value.is_collection())?.to_string();
        Some(text.trim_matches(is_js_space).to_owned()).filter(|text| !text.is_empty())
    }

    pub fn is_hidden_from_model(&self) -> bool {
        self.get("disable-model-invocation").is_some_and(Value::is_true)
    }

    pub fn is_user_invocable(&self) -> bool {
        self.get("user-invocable").is_none_or(Value::is_true)
    }

    /// Whether the body goes to a subagent rather than into the conversation.
    pub fn is_forked(&self) -> bool {
        self.text("context").is_some_and(|context| context == "fork")
    }
}

fn yaml_range(text: &str) -> Option<Range<usize>> {
    let after_fence = text.strip_prefix('\u{feff}').unwrap_or(text).strip_prefix("---")?;
    let gap = after_fence.len() - after_fence.trim_start_matches(is_js_space).len();
    let start = text.len() - after_fence.len() + after_fence[..gap].rfind('\n')? + 1;
    Some(start..start + memchr::memmem::find(&text.as_bytes()[start..], b"---")?)
}

fn parse_fields(source: &str) -> Result<Value, YamlError> {
    let error = |message: String, over_limit| YamlError { line: 1, column: 1, message, over_limit };
    if source.len() > FRONTMATTER_BYTES {
        return Err(error(format!("it is longer than {} KB", FRONTMATTER_BYTES / 1000), true));
    }
    match yaml::parse(source)? {
        Value::Null => Ok(Value::Map(Vec::new())),
        fields @ Value::Map(_) => Ok(fields),
        _ => Err(error("it holds no `key: value` lines".into(), false)),
    }
}

/// What the second try does to a line.
enum Repair {
    Quote(String),
    Keep,
    GiveUp,
}

/// Parses with leading tabs as spaces, and one-line values that hold punctuation quoted.
/// Lines that end in CRLF are quoted only as a last resort, and only where that is unambiguous.
fn second_try(source: &str) -> Option<Value> {
    let parse_repaired = |quotes_crlf: bool| {
        let lines = source.split('\n').map(|line| {
            let untabbed = line.trim_start_matches('\t');
            let action = match line.strip_suffix('\r') {
                Some(line) if quotes_crlf => repair(line, true),
                Some(_) => Repair::Keep,
                None => repair(line, false),
            };
            match action {
                Repair::Quote(line) => Some(line),
                Repair::Keep => Some("  ".repeat(line.len() - untabbed.len()) + untabbed),
                Repair::GiveUp => None,
            }
        });
        parse_fields(&lines.collect::<Option<Vec<_>>>()?.join("\n")).ok()
    };
    parse_repaired(false).or_else(|| source.contains('\r').then(|| parse_repaired(true)).flatten())
}

fn repair(line: &str, is_wary: bool) -> Repair {
    let (key, rest) = line.split_once(':').unwrap_or_default();
    let value = rest.strip_prefix(is_js_space).unwrap_or("").trim_start_matches(is_js_space);
    let wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    let is_key =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let has_punctuation = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    let is_kept = wrapped('"', '"')
        || wrapped('\'', '\'')
        || (wrapped('[', ']') && matches!(yaml::parse(value), Ok(Value::List(_))))
        || (is_wary && value.starts_with(['"', '\'', '[']) && !wrapped('[', ']'));
    let is_alias = value.strip_prefix('*').is_some_and(|name| !name.starts_with('*'));
    let is_ambiguous = value.starts_with(['#', '&', '!', '|', '>'])
        || value.contains(" #")
        || wrapped('{', '}')
        || is_alias;
    if !is_key || !has_punctuation || is_kept {
        Repair::Keep
    } else if is_wary && is_ambiguous {
        Repair::GiveUp
    } else {
        Repair::Quote(format!("{key}: \"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"")))
    }
}
