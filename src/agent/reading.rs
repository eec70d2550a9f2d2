//! What an agent makes of one file, wherever that is installed.

/// Why something is so, and what to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub cause: String,
    pub remedy: String,
}

impl Reason {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }
}

/// The part of a file for which an agent drops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Encoding,
    Bom,
    Fence,
    Yaml,
    /// The file is a link.
    Link,
    Missing(&'static str),
    WrongType(&'static str),
    /// The value is too long, or has characters that are not allowed.
    Invalid(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub fault: Fault,
    pub reason: Reason,
}

impl Fault {
    /// The field at fault, if it is one.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::Missing(key) | Self::WrongType(key) | Self::Invalid(key) => Some(key),
            _ => None,
        }
    }

    pub(super) fn because(self, cause: impl Into<String>, remedy: impl Into<String>) -> Rejection {
        Rejection { fault: self, reason: Reason::new(cause, remedy) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// What the agent calls the skill, without a plugin's prefix.
    pub name: String,
    /// The `name` field as the agent takes it.
    pub declared_name: Option<String>,
    /// The `description` field as the agent takes it.
    pub declared_description: Option<String>,
    /// The text for the listing, before any cut.
    pub description: String,
    /// Whether the author gave that text, rather than the body or nothing standing in.
    pub is_described: bool,
    /// Whether the frontmatter is not YAML to this agent, and a second try read it.
    pub is_repaired: bool,
    /// Whether the frontmatter hides it from the model.
    pub is_manual_only: bool,
    pub is_user_invocable: bool,
    /// Whether the body goes to a subagent rather than into the conversation.
    pub is_forked: bool,
    pub argument_hint: Option<String>,
    /// Why the agent drops the file.
    pub rejection: Option<Rejection>,
    /// Why the agent loses the frontmatter or garbles the text, although the file loads.
    pub misreading: Option<Reason>,
}

impl Reading {
    /// A skill with no field but these two. Without a name of its own, it goes by its folder's.
    pub fn new(folder: &str, declared_name: Option<String>, description: Option<String>) -> Self {
        Self {
            name: declared_name.clone().unwrap_or_else(|| folder.to_owned()),
            declared_name,
            is_described: description.is_some(),
            description: description.clone().unwrap_or_default(),
            declared_description: description,
            is_repaired: false,
            is_manual_only: false,
            is_user_invocable: true,
            is_forked: false,
            argument_hint: None,
            rejection: None,
            misreading: None,
        }
    }

    pub fn rejected(folder: &str, rejection: Rejection) -> Self {
        Self { rejection: Some(rejection), ..Self::new(folder, None, None) }
    }
}
