//! `agents`: which agent sees which skill, and which copies have drifted apart.

use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};

use super::options::{Options, Paths};
use super::output::{Ending, Output, tell};
use crate::agent::AGENTS;
use crate::analysis::portability::{AgentsReport, ComparedSkill, Sight};
use crate::base::text::{counted, one_line, thousands};

/// Without `--full`: the skills named for one reason, and the lines of one skill's diff.
const MOST_NAMES: usize = 8;
const MOST_DIFF_LINES: usize = 40;

#[derive(Args)]
pub struct Agents {
    #[command(flatten)]
    opened: Paths,
    /// Name every skill for each reason, and print whole diffs
    #[arg(long)]
    full: bool,
}

impl Agents {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let comparison = AgentsReport::of(&*options.load(options.source(&self.opened.paths))?)?;
        if options.json {
            let rows = comparison.skills.iter().map(|skill| as_json(&comparison, skill));
            out.json(&rows.collect::<Value>())?;
        } else if comparison.skills.is_empty() {
            tell("no agent finds a skill here");
        } else {
            table(&comparison, out)?;
            self.reasons(&comparison, out)?;
            comparison.drifted().try_for_each(|skill| self.drift(&comparison, skill, out))?;
            out.line(format_args!("\n{}", comparison.summary()))?;
            comparison.notes.iter().try_for_each(|note| out.line(one_line(note)))?;
        }
        Ok(Ending::Fine)
    }

    fn shown(&self, most: usize, count: usize) -> usize {
        if self.full { count } else { count.min(most) }
    }

    fn reasons(&self, comparison: &AgentsReport, out: &mut Output) -> Result<()> {
        for (position, agent) in AGENTS.iter().enumerate() {
            out.line(format_args!("\n{}: {}", agent.profile().name, comparison.tally(position)))?;
            for (sight, names) in comparison.reasons(position) {
                let Some(reason) = &sight.reason else { continue };
                let remedy = sight.remedy_for(names.len());
                let (shown, rest) = names.split_at(self.shown(MOST_NAMES, names.len()));
                let more =
                    (!rest.is_empty()).then(|| format!(" and {} more", thousands(rest.len())));
                let names = shown.join(", ") + &more.unwrap_or_default();
                out.line(one_line(&format!("  {}: {names}", sight.word())))?;
                out.line(one_line(&format!("    {}", reason.cause)))?;
                out.line(one_line(&format!("    fix: {remedy}")))?;
            }
        }
        Ok(())
    }

    fn drift(
        &self,
        comparison: &AgentsReport,
        skill: &ComparedSkill,
        out: &mut Output,
    ) -> Result<()> {
        out.line(format_args!("\nThe copies of {} have drifted apart:", one_line(&skill.name)))?;
        for copy in &skill.copies {
            out.line(format_args!("  {}", one_line(&comparison.describe(copy))))?;
        }
        let diff = comparison.diff(skill);
        let diff = out.covered(&diff);
        let lines: Vec<_> = diff.lines().collect();
        let (shown, rest) = lines.split_at(self.shown(MOST_DIFF_LINES, lines.len()));
        out.line(shown.join("\n"))?;
        if !rest.is_empty() {
            out.line(format_args!("… {}; --full prints them", counted(rest.len(), "more line")))?;
        }
        Ok(())
    }
}

fn table(comparison: &AgentsReport, out: &mut Output) -> Result<()> {
    let row = |first: &str, cells: Vec<&str>, last: &str| {
        [first].into_iter().chain(cells).chain([last]).map(str::to_owned).collect()
    };
    let titles = row("SKILL", AGENTS.iter().map(|agent| agent.profile().name).collect(), "");
    let rows = comparison.skills.iter().map(|skill| {
        let drift = if skill.has_drifted() { "copies differ" } else { "" };
        row(&skill.name, skill.sights.iter().map(Sight::word).collect(), drift)
    });
    out.table(&"l".repeat(AGENTS.len() + 2), [titles].into_iter().chain(rows))
}

fn as_json(comparison: &AgentsReport, skill: &ComparedSkill) -> Value {
    let by_agent = |value: fn(&Sight) -> Value| -> Map<_, _> {
        let ids = AGENTS.iter().map(|agent| agent.profile().id.to_owned());
        ids.zip(skill.sights.iter().map(value)).collect()
    };
    let details = by_agent(|Sight { extent, reason, entry, .. }| {
        json!({
            "sees": extent.id(),
            "name": entry.as_ref().map(|entry| &entry.name),
            "path": entry.as_ref().map(|entry| entry.path.to_string_lossy()),
            "reason": reason.as_ref().map(|reason| &reason.cause),
            "remedy": reason.as_ref().map(|reason| &reason.remedy),
        })
    });
    let copies = skill.copies.iter().map(|copy| {
        json!({"path": copy.found.path.to_string_lossy(), "loaded_by": copy.readers, "changed": copy.changed})
    });
    json!({
        "skill": skill.name,
        "agents": by_agent(|sight| sight.status.into()),
        "details": details,
        "copies": copies.collect::<Value>(),
        "drifted": skill.has_drifted(),
        "diff": skill.has_drifted().then(|| comparison.diff(skill)),
    })
}
