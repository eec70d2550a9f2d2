//! The `<skill-context>` that Copilot CLI sends when a skill loads.

use crate::agent::{Entry, Invocation, Message};

/// Only a typed call fills the placeholders.
pub fn skill_context(entry: &Entry, invocation: Invocation) -> Message {
    let text = &entry.skill().text;
    let body = super::read::split(text).map_or(&**text, |(_, body)| body);
    let body = match invocation {
        Invocation::ByModel => body.to_owned(),
        Invocation::ByUser { arguments } => fill(body, arguments),
    };
    let bundle = entry.bundle();
    let files = bundle.files.iter().map(|file| format!("  - {}\n", file.path.display()));
    let files: String = files.collect();
    let text = format!(
        "<skill-context name=\"{}\">\nBase directory for this skill: {}\n\n{files}{}{body}\n</skill-context>",
        entry.name,
        entry.folder().display(),
        if files.is_empty() { "" } else { "\n" },
    );
    let caveat =
        "Copilot CLI adds a sentence or two of its own, and may lay out the files otherwise";
    Message { caveat: Some(caveat), ..text.into() }
}

/// `$0` is the first word. A position without a word stays as written.
fn fill(body: &str, arguments: &str) -> String {
    let words: Vec<_> = arguments.split_whitespace().collect();
    let mut parts = body.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after_number = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let position = part[..part.len() - after_number.len()].parse::<usize>().ok();
        filled.extend(
            match (part.strip_prefix("ARGUMENTS"), position.and_then(|at| words.get(at))) {
                (Some(rest), _) => [arguments, rest],
                (None, Some(word)) => [word, after_number],
                (None, None) => ["$", part],
            },
        );
    }
    filled
}
