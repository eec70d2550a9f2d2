//! The frontmatter keys that Claude Code knows, and what each holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Text,
    Flag,
    /// A list, or text that is split into one.
    List,
    Map,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    /// Whether the open Agent Skills specification, and so an upload to claude.ai, allows it.
    pub in_spec: bool,
    pub purpose: &'static str,
}

const fn key(name: &'static str, holds: Holds, in_spec: bool, purpose: &'static str) -> Key {
    Key { name, holds, in_spec, purpose }
}

pub const KNOWN: &[Key] = &[
    key("name", Holds::Text, true, "a second name; keep it equal to the folder's"),
    key("description", Holds::Text, true, "what the skill does and when to use it"),
    key("when_to_use", Holds::Text, false, "joins the description in the listing"),
    key("argument-hint", Holds::Text, false, "shown while /name is typed"),
    key("arguments", Holds::List, false, "names for the arguments, used as $name"),
    key("disable-model-invocation", Holds::Flag, false, "true hides the skill from Claude"),
    key("user-invocable", Holds::Flag, false, "false turns /name off"),
    key("allowed-tools", Holds::List, true, "tools that run without asking"),
    key("disallowed-tools", Holds::List, false, "tools taken away while the skill runs"),
    key("model", Holds::Text, false, "the model that runs the skill"),
    key("effort", Holds::Text, false, "how hard the model thinks"),
    key("context", Holds::Text, false, "fork runs the skill in a subagent"),
    key("agent", Holds::Text, false, "the kind of subagent, with context: fork"),
    key("background", Holds::Flag, false, "whether the subagent runs in the background"),
    key("hooks", Holds::Map, false, "commands run on events while the skill is active"),
    key("paths", Holds::List, false, "list the skill only once a matching file is touched"),
    key("shell", Holds::Text, false, "the shell for inline commands"),
    key("metadata", Holds::Map, true, "your own keys and values"),
    key("license", Holds::Text, true, "the skill's licence"),
    key("compatibility", Holds::Text, true, "what the skill needs from its environment"),
];

pub fn known(name: &str) -> Option<&'static Key> {
    KNOWN.iter().find(|key| key.name == name)
}

/// The most characters that the open specification allows in this key's value.
pub fn longest(name: &str) -> Option<usize> {
    match name {
        "name" => Some(super::create::LONGEST_NAME),
        "description" => Some(1_024),
        "compatibility" => Some(500),
        _ => None,
    }
}

/// Whether the key's value is sentences, which Claude reads in the listing.
pub fn is_prose(name: &str) -> bool {
    matches!(name, "description" | "when_to_use")
}
