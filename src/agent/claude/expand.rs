//! The message that Claude Code sends when a skill loads. Inline commands are found, never run.

use std::ops::Range;

use super::arguments;
use super::frontmatter::Frontmatter;
use super::manifest::read_manifest;
use super::meta::Meta;
use super::settings::as_text;
use super::setup::ClaudeSetup;
use crate::agent::{Entry, Found, Kind, Message, Model, Plugin};
use crate::base::disk::slashed;
use crate::base::text::is_js_space;

pub use super::arguments::{Slot, placeholders};

const SHELL_DISABLED: &str = "[shell command execution disabled by policy]";

impl ClaudeSetup {
    /// What loading this entry sends. `${CLAUDE_SESSION_ID}` and inline commands stay as written.
    pub(super) fn expand(&self, entry: &Entry, model: &Model, arguments: &str) -> Message {
        let text = self.message_text(entry, model, arguments);
        // A skill from claude.ai runs no command, unless it is a plugin's.
        let runs_commands = !entry.is_synced || entry.plugin().is_some();
        let commands = if runs_commands { inline_commands(&text) } else { Vec::new() };
        Message { text, commands, caveat: None }
    }

    fn message_text(&self, entry: &Entry, model: &Model, arguments: &str) -> String {
        let skill = entry.skill();
        if entry.kind == Kind::Workflow {
            return Meta::of(&skill.text)
                .map(|it| it.message(&entry.name, arguments))
                .unwrap_or_default();
        }
        let frontmatter = Frontmatter::read(&skill.text);
        let mut message = arguments::fill(frontmatter.body(&skill.text), &frontmatter, arguments);
        if message.contains("${CLAUDE_") {
            let effort = self.effort(&frontmatter, model);
            message = self.with_folders(message.replace("${CLAUDE_EFFORT}", effort), entry);
        }
        if let Some(plugin) = entry.plugin().filter(|_| message.contains("${user_config.")) {
            message = self.with_options(message, plugin);
        }
        if self.settings.disables_inline_shell() {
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

    /// `text` with `${CLAUDE_SKILL_DIR}` and its kin filled in.
    pub(super) fn with_folders(&self, mut text: String, found: &Found) -> String {
        let mut folders = vec![("PROJECT_DIR", self.environment.cwd.clone())];
        folders.extend((found.kind == Kind::Skill).then(|| ("SKILL_DIR", found.folder().into())));
        if let Some(plugin) = found.plugin() {
            let data = plugin.id.replace(|c| !crate::base::text::is_js_word(c), "-");
            folders.push(("PLUGIN_ROOT", plugin.root.clone()));
            folders.push(("PLUGIN_DATA", self.environment.plugins().join("data").join(data)));
        }
        for (name, folder) in folders {
            text = text.replace(&format!("${{CLAUDE_{name}}}"), &slashed(&folder));
        }
        text
    }

    /// `message` with each `${user_config.NAME}` that has a value filled in.
    fn with_options(&self, mut message: String, plugin: &Plugin) -> String {
        for (name, option) in
            read_manifest(&plugin.root)["userConfig"].as_object().into_iter().flatten()
        {
            let value = match option["sensitive"] == true {
                true => Some(format!("[sensitive option '{name}' not available in skill content]")),
                false => self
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
