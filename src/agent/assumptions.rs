//! Departures from what is on disk, for asking "what if".

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// In place of the configured model.
    pub model: Option<String>,
    /// Keeps every description that the agent would send if it had room.
    pub ignore_budget: bool,
    /// In place of the configured budget, in the agent's own unit.
    pub budget: Option<usize>,
    pub without_bundled: bool,
    /// In place of the settings for these names. Only Claude Code has more than on and off.
    pub switches: HashMap<String, Switch>,
    /// The ids of plugins to take as switched off. Only Claude Code follows it.
    pub without_plugins: HashSet<String>,
}

/// How the settings offer a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    /// Listed with its description.
    On,
    /// Listed by name alone.
    NameOnly,
    /// Hidden from Claude; /name still works.
    #[serde(rename = "user-invocable-only")]
    #[value(name = "user-invocable-only")]
    UserOnly,
    /// Hidden from Claude and from /name.
    Off,
}

impl Switch {
    pub fn next(self) -> Self {
        match self {
            Self::On => Self::NameOnly,
            Self::NameOnly => Self::UserOnly,
            Self::UserOnly => Self::Off,
            Self::Off => Self::On,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::NameOnly => "name-only",
            Self::UserOnly => "user-invocable-only",
            Self::Off => "off",
        }
    }
}
