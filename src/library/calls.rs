//! Explicit calls in a prompt, in the agent's own spelling.

use super::snapshot::Library;
use crate::agent::{Invocation, ListedSkill, Refusal, SkillId};

/// `/name arguments` or `$name`, and what it loads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplicitCall<'p> {
    pub name: &'p str,
    pub arguments: &'p str,
    pub target: Result<ListedSkill, Refusal>,
}

impl Library {
    /// The calls that a prompt makes, each once. Text that only looks like one is left out.
    pub fn calls<'p>(&self, prompt: &'p str) -> Vec<ExplicitCall<'p>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let calls = self.scan.agent.calls(prompt).into_iter().filter(|call| seen.insert(call.name));
        let calls = calls.filter_map(|call| {
            let target = self.called(call.name);
            let is_call = call.is_command || target != Err(Refusal::Unknown);
            is_call.then_some(ExplicitCall { name: call.name, arguments: call.arguments, target })
        });
        calls.collect()
    }

    /// The skill that a call of `name` loads.
    pub fn called(&self, name: &str) -> Result<ListedSkill, Refusal> {
        self.scan.setup.called(self, name)
    }

    /// How this skill would load on the prompt: by a call that names it, or else by the model.
    pub fn invocation<'p>(&self, id: SkillId, prompt: &'p str) -> Invocation<'p> {
        let own = self.calls(prompt).into_iter().find(|it| it.target == Ok(ListedSkill::Own(id)));
        own.map_or(Invocation::ByModel, |call| Invocation::ByUser { arguments: call.arguments })
    }

    /// How a user calls the skill of this name: `/name` or `$name`.
    pub fn spell_call(&self, name: &str) -> String {
        format!("{}{name}", self.profile().sigil)
    }
}
