//! JSON, JSON Lines and YAML, each read into the same tree.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::base::json::without_bom;
use crate::base::limits::YAML_BRACKETS;
use crate::base::secrets;
use crate::base::text::parse_fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    JsonLines,
    Yaml,
}

/// What is wrong at a line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub line: usize,
    pub cause: String,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// Each document of a file. A bad line of JSON Lines costs only that line.
    pub fn documents(self, text: &str) -> Vec<Result<Value, Flaw>> {
        let text = without_bom(text);
        match self {
            _ if text.trim().is_empty() => Vec::new(),
            Self::Json => vec![json(text, 0)],
            // One document on many lines, under the wrong extension.
            Self::JsonLines if serde_json::from_str::<IgnoredAny>(text).is_ok() => {
                vec![json(text, 0)]
            }
            Self::JsonLines => (text.lines().enumerate())
                .filter(|(_, line)| !line.trim().is_empty())
                .map(|(above, line)| json(line, above))
                .collect(),
            Self::Yaml => {
                yaml(text).map_or_else(|flaw| vec![Err(flaw)], |all| all.map(Ok).collect())
            }
        }
    }
}

fn json(text: &str, lines_above: usize) -> Result<Value, Flaw> {
    serde_json::from_str(text).map_err(|error| {
        let source = text.lines().nth(error.line().saturating_sub(1)).unwrap_or("");
        let message = parse_fault(source, error.column().saturating_sub(1), &error.to_string());
        let (message, source) =
            (message.split(" at line ").next().unwrap_or_default(), source.trim());
        let cause = format!("it is not JSON: {message}: {:.60}", secrets::covered(source));
        Flaw { line: lines_above + error.line().max(1), cause }
    })
}

fn yaml(text: &str) -> Result<impl Iterator<Item = Value>, Flaw> {
    // libyaml takes quadratic time over nested brackets.
    let mut depths = text.bytes().scan(0usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{".contains(&byte)))
            .saturating_sub(usize::from(b"]}".contains(&byte)));
        Some(*depth)
    });
    if depths.any(|depth| depth > YAML_BRACKETS) {
        return Err(Flaw { line: 1, cause: "its brackets nest deeper than skilltui reads".into() });
    }
    let documents = yaml_serde::Deserializer::from_str(text).map(Value::deserialize);
    documents.collect::<Result<Vec<_>, _>>().map(Vec::into_iter).map_err(|error| Flaw {
        line: error.location().map_or(1, |at| at.line()),
        cause: format!("it is not YAML: {error}"),
    })
}
