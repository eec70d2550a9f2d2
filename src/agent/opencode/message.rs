//! What OpenCode sends when a skill loads. Inline commands are found, never run.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::release::SAMPLED_FILES;
use crate::agent::{Entry, Message};
use crate::base::text::is_js_space;

const CAVEAT: Option<&str> =
    Some("OpenCode adds a line or two of its own after the base directory");

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn body(entry: &Entry) -> &str {
    super::read::split(&entry.skill().text).map_or("", |(_, body)| body)
}

fn with_base_directory(body: &str, entry: &Entry) -> String {
    format!("{body}\n\nBase directory for this skill: {}", entry.folder().display())
}

/// What the `skill` tool returns. No placeholder is filled.
pub fn tool_result(entry: &Entry) -> Message {
    let (name, body) =
        (&entry.name, with_base_directory(body(entry).trim_matches(is_js_space), entry));
    let bundle = entry.bundle();
    let files = bundle.files.iter().take(SAMPLED_FILES);
    let files: Vec<_> = files.map(|file| format!("<file>{}</file>", file.path.display())).collect();
    let text = format!(
        "<skill_content name=\"{name}\">\n# Skill: {name}\n\n{body}\n\n<skill_files>\n{}\n\
         </skill_files>\n</skill_content>",
        files.join("\n")
    );
    Message { caveat: CAVEAT, ..text.into() }
}

/// The prompt that the skill's command becomes.
pub fn command(entry: &Entry, arguments: &str) -> Message {
    static INLINE_COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern("!`[^`]+`"));
    let text = fill(&with_base_directory(body(entry), entry), arguments);
    let commands = INLINE_COMMAND.find_iter(&text).map(|command| command.range()).collect();
    Message { text, commands, caveat: CAVEAT }
}

/// `$1` is the first word, and the highest number takes all the rest. Unused arguments are appended.
fn fill(template: &str, arguments: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|'[^']*'|[^\s"']+"#));
    static POSITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$([0-9]+)"));
    let words: Vec<_> =
        WORD.find_iter(arguments).map(|it| it.as_str().trim_matches(['"', '\''])).collect();
    let number = |placeholder: &Captures| placeholder[1].parse().unwrap_or(usize::MAX);
    let highest = POSITION.captures_iter(template).map(|it| number(&it)).max();
    let filled = POSITION.replace_all(template, |placeholder: &Captures| {
        let rest = number(placeholder).checked_sub(1).and_then(|at| words.get(at..)).unwrap_or(&[]);
        let count =
            if Some(number(placeholder)) == highest { rest.len() } else { rest.len().min(1) };
        rest[..count].join(" ")
    });
    match highest.is_some() || template.contains("$ARGUMENTS") || arguments.is_empty() {
        true => filled.replace("$ARGUMENTS", arguments),
        false => format!("{filled}\n\n{arguments}"),
    }
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn the_last_placeholder_takes_the_rest() {
        assert_eq!(fill("$1|$2|$ARGUMENTS", "'a b' c d"), "a b|c d|'a b' c d");
        assert_eq!(fill("$1|$3", "a"), "a|");
        assert_eq!(fill("Plain.", "a"), "Plain.\n\na");
    }
}
