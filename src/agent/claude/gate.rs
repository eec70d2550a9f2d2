//! What keeps the whole listing from Claude, whatever the skills say.

use std::path::PathBuf;

use super::subagents::Subagent;
use super::{ClaudeEnvironment, PermissionRule, Settings, release};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoListing {
    /// A rule in `permissions.deny` takes the Skill tool away.
    Denied(PermissionRule),
    /// This variable is set.
    Variable(&'static str),
    /// The subagent that runs the session has no Skill tool.
    MainAgent { name: String, path: PathBuf },
}

impl NoListing {
    pub(super) fn of(
        settings: &Settings,
        environment: &ClaudeEnvironment,
        main_agent: Option<&Subagent>,
    ) -> Option<Self> {
        let denied = settings.permission_rules().find(PermissionRule::removes_skill_tool);
        let mut variables =
            release::BARE_VARIABLES.iter().chain([&release::NO_ATTACHMENTS_VARIABLE]);
        let variable = variables.find(|name| settings.is_set(environment, name));
        let agent = main_agent.filter(|agent| !agent.has_skill_tool());
        let agent =
            agent.map(|it| Self::MainAgent { name: it.name.clone(), path: it.file.path.clone() });
        denied.map(Self::Denied).or(variable.copied().map(Self::Variable)).or(agent)
    }
}
