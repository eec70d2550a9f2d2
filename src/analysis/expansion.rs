//! What the explicit calls in a prompt send to the model.

use crate::agent::{Invocation, ListedSkill, Message, Refusal};
use crate::base::text::counted;
use crate::library::{ExplicitCall, Library, SkillId};

/// One skill as it loads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub skill: SkillId,
    pub message: Message,
    /// How what the model gets differs from the message's text.
    pub notes: Vec<String>,
}

impl Expansion {
    pub fn of(library: &Library, skill: SkillId, invocation: Invocation) -> Self {
        let message = library.message(skill, invocation);
        let commands = (!message.commands.is_empty()).then(|| {
            let (agent, count) =
                (library.profile().name, counted(message.commands.len(), "inline command"));
            format!("{agent} would run {count} here and send the output; skilltui runs nothing")
        });
        let notes = commands.into_iter().chain(message.caveat.map(str::to_owned)).collect();
        Self { skill, message, notes }
    }

    /// For each call in the prompt, what it loads into the conversation or why there is nothing.
    pub fn of_prompt(library: &Library, prompt: &str) -> Vec<Result<Self, String>> {
        let calls = library.calls(prompt);
        if calls.is_empty() {
            return vec![Err(format!(
                "the prompt calls no skill as {}",
                library.spell_call("name")
            ))];
        }
        calls.into_iter().map(|call| Self::of_call(library, call)).collect()
    }

    fn of_call(library: &Library, call: ExplicitCall) -> Result<Self, String> {
        let typed = library.spell_call(call.name);
        match call.target {
            Err(Refusal::Unknown) => Err(format!("there is no skill {typed}")),
            Err(Refusal::Blocked(cause)) => Err(format!("{typed} can't be called: {cause}")),
            Ok(ListedSkill::Bundled(_)) => Err(format!(
                "{typed} calls a skill that is bundled with {}, whose text skilltui does not have",
                library.profile().name
            )),
            Ok(ListedSkill::Own(id)) if library.entries[id].reading.is_forked => Err(format!(
                "{typed} runs in a subagent (context: fork), outside this conversation; the tab \
                 \"As sent\" shows what it gets"
            )),
            Ok(ListedSkill::Own(id)) => {
                Ok(Self::of(library, id, Invocation::ByUser { arguments: call.arguments }))
            }
        }
    }
}
