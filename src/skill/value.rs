//! A frontmatter value, with the conversions that JavaScript applies to it in Claude Code.

use std::fmt;

use crate::base::text::is_js_space;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    /// In the order written. Of two equal keys, the last counts.
    Map(Vec<(String, Value)>),
}

impl Value {
    /// What an unquoted scalar stands for, by YAML 1.2's core schema.
    pub(super) fn from_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" => Self::Bool(true),
            "false" | "False" | "FALSE" => Self::Bool(false),
            _ => number(text).map_or_else(|| Self::Text(text.to_owned()), Self::Number),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members().iter().rev().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn members(&self) -> &[(String, Value)] {
        match self {
            Self::Map(members) => members,
            _ => &[],
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    pub fn is_true(&self) -> bool {
        let text = self.to_string().trim_matches(is_js_space).to_lowercase();
        !self.is_collection() && matches!(text.as_str(), "true" | "yes" | "on" | "1")
    }

    /// The text itself, or the texts in a list.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            _ => Vec::new(),
        }
    }
}

fn number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let in_radix = |radix| u64::from_str_radix(&digits[2..], radix).ok().map(|n| n as f64);
    let magnitude = match digits {
        ".inf" | ".Inf" | ".INF" => f64::INFINITY,
        ".nan" | ".NaN" | ".NAN" => f64::NAN,
        _ if digits.starts_with("0x") => in_radix(16)?,
        _ if digits.starts_with("0o") => in_radix(8)?,
        _ if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => digits.parse().ok()?,
        _ => return None,
    };
    Some(sign * magnitude)
}

/// JavaScript's `String(value)`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(n) if *n == 0.0 => f.write_str("0"),
            Self::Number(n) if n.is_infinite() => {
                f.write_str(if *n < 0.0 { "-Infinity" } else { "Infinity" })
            }
            Self::Number(n) if n.abs() >= 1e21 => f.write_str(&format!("{n:e}").replace('e', "e+")),
            Self::Number(n) if n.abs() < 1e-6 => write!(f, "{n:e}"),
            Self::Number(n) => write!(f, "{n}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Map(_) => f.write_str("[object Object]"),
        }
    }
}
