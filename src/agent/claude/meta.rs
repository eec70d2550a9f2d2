//! The `meta` of a saved workflow: a script that Claude Code lists like a skill.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meta {
    pub name: String,
    description: String,
    when_to_use: Option<String>,
    #[serde(default)]
    phases: Value,
}

/// One token of a JavaScript literal, after any spaces and comments.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)\A(?:\s|//[^\n]*|/\*.*?\*/)*('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|[\w$.-]+|\S)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

impl Meta {
    /// A script must open with `export const meta =` and a plain literal, which is read as JSON.
    pub fn of(script: &str) -> Option<Self> {
        let mut rest = script.trim_start_matches('\u{feff}');
        let tokens = std::iter::from_fn(|| {
            let token = TOKEN.captures(rest)?.get(1)?;
            rest = &rest[token.end()..];
            Some(token.as_str())
        });
        let mut tokens = tokens.peekable();
        tokens.by_ref().take(4).eq(["export", "const", "meta", "="]).then_some(())?;
        let (mut json, mut depth) = (String::new(), 0);
        while let Some(token) = tokens.next() {
            depth += i32::from(token == "{") - i32::from(token == "}");
            match (token, tokens.peek().copied()) {
                (",", Some("}" | "]")) => {}
                _ if token.len() > 1 && token.starts_with(['\'', '"', '`']) => {
                    json += &json_string(token)
                }
                (key, Some(":")) => json += &Value::from(key).to_string(),
                _ => json += token,
            }
            if depth <= 0 {
                break;
            }
        }
        serde_json::from_str(&json).ok()
    }

    /// The text for its listing line. Unlike a skill's, it is not cleaned.
    pub fn summary(&self) -> String {
        match &self.when_to_use {
            Some(when) => format!("{} - {when}", self.description),
            None => self.description.clone(),
        }
    }

    /// What `/name arguments` sends.
    pub fn message(self, name: &str, arguments: &str) -> String {
        let phases = self.phases.as_array().into_iter().flatten().filter_map(|phase| {
            let detail = phase["detail"].as_str().map_or(String::new(), |it| format!(": {it}"));
            Some(format!("\n- {}{detail}", phase["title"].as_str()?))
        });
        let phases = Some(phases.collect::<String>()).filter(|phases| !phases.is_empty());
        let arguments = Some(arguments).filter(|arguments| !arguments.is_empty());
        let arguments =
            arguments.map_or(String::new(), |it| format!(", args: {}", Value::from(it)));
        let parts = [
            Some(format!("Run the \"{name}\" workflow.")),
            Some(self.description),
            self.when_to_use,
            phases.map(|phases| format!("Phases:{phases}")),
            Some(format!("Invoke: Workflow({{ name: {}{arguments} }})", Value::from(name))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }
}

/// A JavaScript string literal, spelled as JSON.
fn json_string(literal: &str) -> String {
    let (mut json, mut chars) = (String::from('"'), literal[1..literal.len() - 1].chars());
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some(escape @ ('n' | 'r' | 't' | 'u' | '"' | '\\')) => json.extend(['\\', escape]),
            Some('\n') => {}
            other => {
                let quoted = Value::from(other.unwrap_or(c).to_string()).to_string();
                json += &quoted[1..quoted.len() - 1];
            }
        }
    }
    json + "\""
}
