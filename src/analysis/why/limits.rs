//! What may stop a skill out of skilltui's sight.

use crate::agent::Entry;
use crate::agent::claude::ClaudeSetup;
use crate::library::Library;

pub(super) fn unchecked(
    library: &Library,
    entry: &Entry,
    claude: Option<&ClaudeSetup>,
    is_call: bool,
) -> Vec<String> {
    let profile = library.profile();
    let (instructions, live) = match claude {
        Some(_) => ("CLAUDE.md, hooks", " (`skilltui match --live` asks it)"),
        None => ("your instruction files", ""),
    };
    let choice = format!(
        "what {} really chooses{live}: {instructions} and the conversation sway it too",
        profile.reader
    );
    let has_commands = claude.is_some_and(|setup| !setup.commands_run(entry).is_empty());
    let all = [
        (!is_call).then_some(choice),
        has_commands
            .then(|| "whether its inline commands succeed, as skilltui never runs them".into()),
        entry.is_synced.then(|| "whether it is still switched on at claude.ai".into()),
        (!library.scan.source.paths.is_empty())
            .then(|| "whether it is installed: a PATH is taken as if it were".into()),
        Some(format!(
            "the options that {} is started with, and policies from a server",
            profile.name
        )),
    ];
    all.into_iter().flatten().collect()
}
