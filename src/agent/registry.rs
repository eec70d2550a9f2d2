//! Every agent that skilltui knows.

use serde::{Deserialize, Deserializer};

use super::{Agent, claude, codex, copilot, gemini, opencode};

pub static DEFAULT_AGENT: &dyn Agent = AGENTS[0];

pub const AGENTS: &[&dyn Agent] =
    &[&claude::ClaudeCode, &codex::Codex, &gemini::Gemini, &opencode::OpenCode, &copilot::Copilot];

/// The agent that `--agent` means by `id`.
pub fn agent_named(id: &str) -> Option<&'static dyn Agent> {
    AGENTS.iter().copied().find(|agent| agent.profile().id.eq_ignore_ascii_case(id))
}

impl<'de> Deserialize<'de> for &'static dyn Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        agent_named(&id).ok_or_else(|| {
            let ids: Vec<_> = AGENTS.iter().map(|agent| agent.profile().id).collect();
            serde::de::Error::custom(format!("there is no agent `{id}`; use {}", ids.join(", ")))
        })
    }
}
