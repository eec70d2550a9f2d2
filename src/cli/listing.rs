//! `listing`, `budget` and `expand`: what Claude is sent.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::list::budget_line;
use super::output::{bar, row, tell};
use super::{Ending, Options, Output};
use crate::agent::claude::expand::{Call, Refusal, inline_commands};
use crate::base::text::{counted, printable, thousands};

/// How many of the skills to switch off the readable budget names.
const MOST_NAMED: usize = 40;

pub fn listing(options: &Options, out: &mut Output) -> Result<Ending> {
    let library = options.heads(&[])?;
    if options.json {
        out.exact_json(&library.lines().collect::<Vec<_>>())?;
    } else {
        out.exact(&printable(
            &library.lines().map(|line| format!("{line}\n")).collect::<String>(),
        ))?;
    }
    Ok(Ending::Fine)
}

pub fn budget(options: &Options, paths: &[PathBuf], out: &mut Output) -> Result<Ending> {
    let library = options.heads(paths)?;
    let (listing, remedies) = (&library.listing, library.remedies());
    let names = |entries: &[usize]| {
        entries.iter().map(|&entry| &*library.entries[entry].name).collect::<Vec<_>>()
    };
    if options.json {
        let claims = listing.claims.iter().map(|claim| {
            json!({"skill": library.name_of(claim.holder), "width": claim.width, "usage": claim.usage, "listed": claim.is_granted})
        });
        let remedies = remedies
            .iter()
            .map(|remedy| json!({"change": remedy.change, "still_dropped": remedy.still_dropped, "skills": names(&remedy.switched_off)}));
        out.json(&json!({
            "budget": listing.budget, "used": listing.used(), "needed": listing.needed(), "bundled": listing.bundled,
            "descriptions": claims.collect::<Vec<_>>(), "remedies": remedies.collect::<Vec<_>>(),
        }))?;
        return Ok(Ending::Fine);
    }
    let claims = listing.claims.iter().map(|claim| {
        let state = if claim.is_granted { "listed" } else { "dropped" };
        row![
            library.name_of(claim.holder),
            format!("{:.1}", claim.usage),
            thousands(claim.width),
            state
        ]
    });
    out.table(
        "lrrl",
        [row!["IN ORDER OF PRIORITY", "USE", "COLUMNS", "DESCRIPTION"]].into_iter().chain(claims),
    )?;
    out.line(format_args!(
        "\n{} {}",
        bar(listing.used() as f64 / listing.budget.max(1) as f64, 20),
        budget_line(&library)
    ))?;
    let [bundled, own, needed] =
        [listing.bundled, listing.fixed.saturating_sub(listing.bundled), listing.needed()]
            .map(thousands);
    out.line(format_args!("Bundled skills take {bundled} and your names {own}. With every description it needs {needed}."))?;
    for remedy in remedies {
        match remedy.still_dropped {
            0 => out.line(format_args!("- {}: everything fits", remedy.change))?,
            left => {
                out.line(format_args!("- {}: {} still dropped", remedy.change, thousands(left)))?
            }
        }
        if !remedy.switched_off.is_empty() {
            let (named, rest) =
                remedy.switched_off.split_at(remedy.switched_off.len().min(MOST_NAMED));
            let more = if rest.is_empty() { "" } else { " … (--json has them all)" };
            out.line(format_args!("    {}{more}", names(named).join(" ")))?;
        }
    }
    Ok(Ending::Fine)
}

pub fn expand(options: &Options, prompt: &str, out: &mut Output) -> Result<Ending> {
    let library = options.heads(&[])?;
    let loaded = Call::parse(prompt).context("the prompt does not start with /name").and_then(|call| {
        let entry = library.called(call.name).map_err(|refusal| match refusal {
            Refusal::Unknown => anyhow::anyhow!("there is no skill /{}", call.name),
            Refusal::Blocked(_, cause) => anyhow::anyhow!("/{} can't be called: {cause}", call.name),
        })?;
        anyhow::ensure!(
            !library.entries[entry].skill.frontmatter.is_forked(),
            "/{} runs in a subagent (context: fork), outside this conversation; the Seen tab shows what it gets",
            call.name
        );
        Ok((entry, library.with_body(entry).message(entry, call.arguments)))
    });
    let (entry, message) = match loaded {
        Ok(loaded) => loaded,
        Err(cause) => {
            tell(format_args!("nothing loads: {cause}"));
            return Ok(Ending::Findings);
        }
    };
    let runs_commands =
        !library.entries[entry].is_synced() || library.entries[entry].plugin().is_some();
    let commands = inline_commands(&message).into_iter().filter(|_| runs_commands);
    let commands: Vec<_> = commands.map(|range| &message[range]).collect();
    let json =
        || json!({"skill": library.entries[entry].name, "message": message, "commands": commands});
    match (options.json, std::io::stdout().is_terminal()) {
        (true, true) => out.json(&json())?,
        (true, false) => out.exact_json(&json())?,
        (false, true) => out.line(message.trim_end())?,
        (false, false) => out.exact(&message)?,
    }
    if !commands.is_empty() {
        out.flush()?;
        tell(format_args!(
            "Claude Code would run {} here and send the output",
            counted(commands.len(), "inline command")
        ));
    }
    Ok(Ending::Fine)
}
