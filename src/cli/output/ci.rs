//! CI runners read commands from a job's output, and a skill's text must never be one.

use std::borrow::Cow;

use memchr::memmem;

/// What follows `##` in a command of GitHub Actions, Azure Pipelines or TeamCity, anywhere in a line.
const OPENINGS: [&str; 3] = ["[", "vso[", "teamcity["];
const RUNNER_VARIABLES: [&str; 4] = ["CI", "GITHUB_ACTIONS", "TF_BUILD", "TEAMCITY_VERSION"];

pub fn is_running() -> bool {
    RUNNER_VARIABLES.iter().any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty()))
}

/// `text` with `##(` for each `##[`, and full-width colons where a line opens as `::error::` does.
pub fn inert(text: &str) -> Cow<'_, str> {
    let brackets = brackets(text).map(|at| (at..at + 1, "("));
    let colons = memmem::find_iter(text.as_bytes(), "::").filter(|&at| opens_command(text, at));
    let mut edits: Vec<_> = brackets.chain(colons.map(|at| (at..at + 2, "：："))).collect();
    if edits.is_empty() {
        return Cow::Borrowed(text);
    }
    edits.sort_by_key(|(range, _)| range.start);
    let (mut inert, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        inert.extend([&text[copied..range.start], replacement]);
        copied = range.end;
    }
    Cow::Owned(inert + &text[copied..])
}

/// The same for JSON, whose escapes keep the value.
pub fn inert_json(json: &str) -> Cow<'_, str> {
    if brackets(json).next().is_none() {
        return Cow::Borrowed(json);
    }
    let escape = |json: String, opening| {
        json.replace(&format!("##{opening}"), &format!("#\\u0023{opening}"))
    };
    Cow::Owned(OPENINGS.iter().fold(json.to_owned(), escape))
}

/// Where the bracket of each `##[` is.
fn brackets(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'#', text.as_bytes()).filter_map(|at| {
        let rest = text[at..].strip_prefix("##")?;
        Some(at + 1 + OPENINGS.iter().find(|opening| rest.starts_with(**opening))?.len())
    })
}

/// Whether the `::` at `at` is first in its line and opens `::name::` or `::name properties::`.
/// `::: tip` and `::before {` do not.
fn opens_command(text: &str, at: usize) -> bool {
    let is_line_end = |c: char| c == '\n' || c == '\r';
    let before = text[..at].trim_end_matches(|c: char| c.is_whitespace() && !is_line_end(c));
    if !before.is_empty() && !before.ends_with(is_line_end) {
        return false;
    }
    let line = text[at + 2..].split(is_line_end).next().unwrap_or("");
    let name = line.split_once("::").and_then(|(command, _)| command.split_whitespace().next());
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == '-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_are_changed() {
        assert_eq!(
            inert("a ###[error]x ##vso[task.x]\n\u{3000}::error file=a::b\r::add-mask::c"),
            "a ###(error]x ##vso(task.x]\n\u{3000}：：error file=a::b\r：：add-mask::c"
        );
        let ordinary = "## [1.0]\n::: tip\n::before {\nuse std::fmt::Write;\n::1 localhost\n::::";
        assert_eq!(inert(ordinary), ordinary);
    }

    #[test]
    fn json_keeps_its_value() {
        let json = inert_json(r####""###[error] ##teamcity[x]""####);
        assert!(brackets(&json).next().is_none());
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), "###[error] ##teamcity[x]");
    }
}
