//! Every agent that skilltui knows.

use super::{Agent, claude, codex, copilot, gemini, opencode};

pub static DEFAULT_AGENT: &dyn Agent = AGENTS[0];

pub const AGENTS: &[&dyn Agent] =
    &[&claude::ClaudeCode, &codex::Codex, &gemini::Gemini, &opencode::OpenCode, &copilot::Copilot];

/// The agent that `--agent` means by `id`.
pub fn agent_named(id: &str) -> Option<&'static dyn Agent> {
    AGENTS.iter().copied().find(|agent| agent.profile().id.eq_ignore_ascii_case(id))
}
