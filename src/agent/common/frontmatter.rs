//! Finds frontmatter between fences of their own, and words the faults that several agents share.

use crate::agent::{Fault, Reason, Rejection};
use crate::base::text::{lines_at, next_line};

/// The YAML, without its last line end, and the body. `is_fence` decides which lines are fences.
pub fn split(text: &str, is_fence: fn(&str) -> bool) -> Result<(&str, &str), Rejection> {
    let mut lines = lines_at(text, 0..text.len());
    if !lines.next().is_some_and(|(_, line)| is_fence(line)) {
        return Err(unopened());
    }
    let (close, _) = lines.find(|(_, line)| is_fence(line)).ok_or_else(|| {
        Fault::Fence
            .because("its frontmatter is never closed", "end it with a `---` line of its own")
    })?;
    let yaml = &text[next_line(text, 0)..close];
    let yaml = yaml.strip_suffix('\n').unwrap_or(yaml);
    Ok((yaml.strip_suffix('\r').unwrap_or(yaml), &text[next_line(text, close)..]))
}

/// `---` from the first column, with nothing after it but blanks.
pub fn is_plain_fence(line: &str) -> bool {
    line.trim_end_matches([' ', '\t']) == "---"
}

pub fn unopened() -> Rejection {
    Fault::Fence.because(
        "it has no frontmatter that opens with `---` on line 1",
        "start the file with a `---` line, its name, its description and another `---` line",
    )
}

pub fn missing(key: &'static str) -> Rejection {
    Fault::Missing(key)
        .because(format!("it has no `{key}`"), format!("add a `{key}` to its frontmatter"))
}

pub fn wrong_type(key: &'static str, expected: &str) -> Rejection {
    let remedy = match expected {
        "text" => "put the value in quotes, or remove the field".into(),
        _ => format!("make it {expected}, or remove the field"),
    };
    Fault::WrongType(key).because(format!("its `{key}` is not {expected}"), remedy)
}

pub fn invalid_yaml(error: &str) -> Rejection {
    Fault::Yaml.because(
        format!("its frontmatter is not valid YAML: {error}"),
        "put values that hold punctuation in quotes, and give each key once",
    )
}

/// For an agent that takes bytes that are not UTF-8 as U+FFFD.
pub fn garbling(is_malformed: bool) -> Option<Reason> {
    let cause = "the file is not UTF-8, so the model gets garbled text";
    is_malformed.then(|| Reason::new(cause, "save it as UTF-8"))
}
