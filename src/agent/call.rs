//! Explicit calls, and the message that a skill adds when it loads.

use std::ops::Range;

use crate::base::text::is_js_space;

/// `/name arguments`, or `$name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'p> {
    pub name: &'p str,
    pub arguments: &'p str,
    /// Whether the prompt is a command, which fails on an unknown name. A mention is then just text.
    pub is_command: bool,
}

impl<'p> Call<'p> {
    /// `/name arguments` at the very start of a prompt.
    pub fn slash_command(prompt: &'p str) -> Option<Self> {
        let rest = prompt.strip_prefix('/')?;
        let (name, arguments) = rest.split_once(is_js_space).unwrap_or((rest, ""));
        // A prompt may as well open with a path.
        let is_command = !name.contains('/');
        Some(Self { name, arguments: arguments.trim_matches(is_js_space), is_command })
    }
}

/// Why an explicit call loads nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unknown,
    /// A skill has the name, but can't be called, for this reason.
    Blocked(String),
}

/// How a skill comes to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation<'a> {
    ByModel,
    ByUser { arguments: &'a str },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub text: String,
    /// The inline commands that the agent would run, and replace by their output.
    pub commands: Vec<Range<usize>>,
    /// How the real message differs from `text`, if it does.
    pub caveat: Option<&'static str>,
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}
