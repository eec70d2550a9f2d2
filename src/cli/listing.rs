//! `listing` and `expand`: what the model is sent.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use serde_json::json;

use super::options::Options;
use super::output::{Ending, Output, tell};
use crate::analysis::expansion::Expansion;
use crate::base::text::printable;

pub fn listing(options: &Options, out: &mut Output) -> Result<Ending> {
    let library = options.library(&[])?;
    let text = || library.lines().flat_map(|line| [line, "\n"]).collect::<String>();
    match (options.json, std::io::stdout().is_terminal()) {
        (true, _) => out.exact_json(&library.lines().collect::<Vec<_>>())?,
        (false, true) => out.exact(&printable(&text()))?,
        (false, false) => out.exact(&text())?,
    }
    library.listing.caveats.iter().for_each(tell);
    Ok(Ending::Fine)
}

/// With `--json`, each skill that loads is a line of its own.
pub fn expand(options: &Options, prompt: &str, out: &mut Output) -> Result<Ending> {
    let (library, mut ending) = (options.library(&[])?, Ending::Fine);
    let expansions = Expansion::of_prompt(&library, prompt);
    let separator = if expansions.len() > 1 { "\n" } else { "" };
    for expansion in expansions {
        let Expansion { skill, message, notes } = match expansion {
            Ok(expansion) => expansion,
            Err(cause) => {
                tell(format_args!("nothing to show: {cause}"));
                ending = Ending::Findings;
                continue;
            }
        };
        let commands: Vec<_> =
            message.commands.iter().map(|it| &message.text[it.clone()]).collect();
        let json = || json!({"skill": library.entries[skill].name, "message": message.text, "commands": commands});
        match (options.json, std::io::stdout().is_terminal()) {
            (true, true) => out.json(&json())?,
            (true, false) => out.exact_json(&json())?,
            (false, true) => out.line(message.text.trim_end())?,
            (false, false) => out.exact(&[&message.text, separator].concat())?,
        }
        out.flush()?;
        notes.iter().for_each(tell);
    }
    Ok(ending)
}
