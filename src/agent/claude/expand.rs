//! The message that Claude Code sends when a skill loads. Inline commands are found, never run.

use std::ops::Range;

pub use super::arguments::{Slot, placeholders};
use super::{Kind, Library, Status, Switch, arguments};
use crate::base::text::is_js_space;

const SHELL_DISABLED: &str = "[shell command execution disabled by policy]";

/// `/name arguments` at the very start of a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'p> {
    pub name: &'p str,
    pub arguments: &'p str,
}

impl<'p> Call<'p> {
    pub fn parse(prompt: &'p str) -> Option<Self> {
        let rest = prompt.strip_prefix('/')?;
        let (name, arguments) = rest.split_once(is_js_space).unwrap_or((rest, ""));
        Some(Self { name, arguments: arguments.trim_matches(is_js_space) })
    }
}

/// Why a typed `/name` loads nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unknown,
    /// This entry has the name, but can't be called, for this reason.
    Blocked(usize, String),
}

impl Library {
    /// The entry that `/name` loads.
    pub fn called(&self, name: &str) -> Result<usize, Refusal> {
        let is_present = |index: &usize| {
            self.entries[*index].status.is_read() && self.entries[*index].condition.is_none()
        };
        let present = || (0..self.entries.len()).filter(is_present);
        let has_alias = |index: &usize| {
            let entry = &self.entries[*index];
            let has_name_field = entry.kind == Kind::Skill || entry.plugin().is_some();
            let bare = entry.skill.frontmatter.text("name").filter(|_| has_name_field);
            entry.alias.as_deref() == Some(name)
                || (bare.as_deref() == Some(name) && !super::release::is_built_in_command(name))
        };
        let has_name = |index: &usize| self.entries[*index].name == name;
        let found = present().find(has_name).or_else(|| present().find(has_alias));
        let index =
            found.or_else(|| (0..self.entries.len()).find(has_name)).ok_or(Refusal::Unknown)?;
        let entry = &self.entries[index];
        let is_off = entry.status == Status::Off
            || (entry.plugin().is_none() && self.switch(&entry.name) == Switch::Off);
        if found.is_none() || is_off {
            Err(Refusal::Blocked(
                index,
                self.reason(index).map(|reason| reason.cause).unwrap_or_default(),
            ))
        } else if !entry.skill.frontmatter.is_user_invocable() {
            Err(Refusal::Blocked(
                index,
                "its user-invocable field leaves it to Claude alone".into(),
            ))
        } else {
            Ok(index)
        }
    }

    /// What loading this entry sends. `${CLAUDE_SESSION_ID}` and inline commands stay as written.
    pub fn message(&self, index: usize, arguments: &str) -> String {
        let entry = &self.entries[index];
        let (skill, environment) = (&entry.skill, &self.scan.environment);
        let slashed =
            |path: &std::path::Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let mut message = arguments::fill(skill.body(), &skill.frontmatter, arguments);
        if message.contains("${CLAUDE_") {
            let effort = skill
                .frontmatter
                .text("effort")
                .unwrap_or_else(|| self.model.default_effort().into());
            let mut values = vec![("PROJECT_DIR", slashed(&environment.cwd)), ("EFFORT", effort)];
            values.extend(
                (entry.kind == Kind::Skill).then(|| ("SKILL_DIR", slashed(skill.folder()))),
            );
            if let Some(plugin) = entry.plugin() {
                let data = plugin.id.replace(|c| !crate::base::text::is_js_word(c), "-");
                values.push(("PLUGIN_ROOT", slashed(&plugin.root)));
                values.push((
                    "PLUGIN_DATA",
                    slashed(&environment.config.join("plugins/data").join(data)),
                ));
            }
            for (name, value) in values {
                message = message.replace(&format!("${{CLAUDE_{name}}}"), &value);
            }
        }
        if self.scan.settings.disables_inline_shell() {
            let (mut kept, mut copied) = (Vec::new(), 0);
            for command in inline_commands(&message) {
                kept.push(&message[copied..command.start]);
                copied = command.end;
            }
            kept.push(&message[copied..]);
            message = kept.join(SHELL_DISABLED);
        }
        match entry.kind {
            Kind::Skill => {
                format!("Base directory for this skill: {}\n\n{message}", skill.folder().display())
            }
            Kind::Command => message,
        }
    }
}

/// Each `` !`command` `` and ```` ```! ```` block, which Claude Code runs and replaces on loading.
pub fn inline_commands(text: &str) -> Vec<Range<usize>> {
    let mut commands: Vec<Range<usize>> = Vec::new();
    for at in memchr::memchr_iter(b'!', text.as_bytes()) {
        let (before, after) =
            (&text[commands.last().map_or(0, |last| last.end.min(at))..at], &text[at + 1..]);
        if commands.last().is_some_and(|last| at < last.end) {
            continue;
        }
        if before.ends_with("```") {
            commands.extend(after.find("```").map(|end| at - 3..at + 1 + end + 3));
        } else if (at == 0 || before.ends_with(is_js_space)) && after.starts_with('`') {
            commands
                .extend(after[1..].find('`').filter(|&end| end > 0).map(|end| at..at + end + 3));
        }
    }
    commands
}
