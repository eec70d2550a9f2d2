//! The message that Claude Code sends when a skill loads. Inline commands are found, never run.

use std::ops::Range;

pub use super::arguments::{Slot, placeholders};
use super::manifest::read_manifest;
use super::settings::as_text;
use super::workflows::Meta;
use super::{Kind, Library, Plugin, Status, Switch, arguments};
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
        let is_claude_codes = super::release::is_built_in_command(name)
            || self.scan.bundled.iter().any(|bundled| bundled.name == name);
        let has_alias = |index: &usize| {
            let entry = &self.entries[*index];
            let has_name_field = entry.kind == Kind::Skill || entry.plugin().is_some();
            let bare = entry.skill.frontmatter.text("name").filter(|_| has_name_field);
            entry.alias.as_deref() == Some(name)
                || (bare.as_deref() == Some(name) && !is_claude_codes)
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
        if entry.kind == Kind::Workflow {
            return Meta::of(&skill.text)
                .map(|it| it.message(&entry.name, arguments))
                .unwrap_or_default();
        }
        let slashed =
            |path: &std::path::Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let mut message = arguments::fill(skill.body(), &skill.frontmatter, arguments);
        if message.contains("${CLAUDE_") {
            let effort = self.effort(entry).to_owned();
            let mut values = vec![("PROJECT_DIR", slashed(&environment.cwd)), ("EFFORT", effort)];
            values.extend(
                (entry.kind == Kind::Skill).then(|| ("SKILL_DIR", slashed(skill.folder()))),
            );
            if let Some(plugin) = entry.plugin() {
                let data = plugin.id.replace(|c| !crate::base::text::is_js_word(c), "-");
                values.push(("PLUGIN_ROOT", slashed(&plugin.root)));
                values
                    .push(("PLUGIN_DATA", slashed(&environment.plugins().join("data").join(data))));
            }
            for (name, value) in values {
                message = message.replace(&format!("${{CLAUDE_{name}}}"), &value);
            }
        }
        if let Some(plugin) = entry.plugin().filter(|_| message.contains("${user_config.")) {
            message = self.with_options(message, plugin);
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
            Kind::Command | Kind::Workflow => message,
        }
    }

    /// `message` with each `${user_config.NAME}` that has a value filled in.
    fn with_options(&self, mut message: String, plugin: &Plugin) -> String {
        for (name, option) in
            read_manifest(&plugin.root)["userConfig"].as_object().into_iter().flatten()
        {
            let value = match option["sensitive"] == true {
                true => Some(format!("[sensitive option '{name}' not available in skill content]")),
                false => self
                    .scan
                    .settings
                    .plugin_option(&plugin.id, name)
                    .or(option.get("default"))
                    .map(as_text),
            };
            if let Some(value) = value {
                message = message.replace(&format!("${{user_config.{name}}}"), &value);
            }
        }
        message
    }
}

/// Each `` !`command` `` and ```` ```! ```` block, which Claude Code runs and replaces on loading.
pub fn inline_commands(text: &str) -> Vec<Range<usize>> {
    let mut commands: Vec<Range<usize>> = Vec::new();
    let mut spans = code_spans(text).peekable();
    for at in memchr::memchr_iter(b'!', text.as_bytes()) {
        let (before, after) =
            (&text[commands.last().map_or(0, |last| last.end.min(at))..at], &text[at + 1..]);
        if commands.last().is_some_and(|last| at < last.end) {
            continue;
        }
        if before.ends_with("```") {
            commands.extend(after.find("```").map(|end| at - 3..at + 1 + end + 3));
        } else if (at == 0 || before.ends_with(is_js_space)) && after.starts_with('`') {
            while spans.next_if(|span| span.end <= at).is_some() {}
            if spans.peek().is_some_and(|span| span.contains(&at)) {
                continue;
            }
            commands
                .extend(after[1..].find('`').filter(|&end| end > 0).map(|end| at..at + end + 3));
        }
    }
    commands
}

/// The spans in single backticks, in which a `!` opens no command.
fn code_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut searched = 0;
    memchr::memchr_iter(b'`', text.as_bytes()).filter_map(move |start| {
        let inside = text.get(start + 1..).filter(|_| start >= searched)?;
        let length =
            inside.find(['`', '\n']).filter(|&end| end > 0 && inside[end..].starts_with('`'))?;
        searched = start + length + "``".len();
        (!text[..start].ends_with(['!', '`'])).then_some(start..searched)
    })
}
