//! `overlap`: the groups of skills that compete, each with a small heat map.

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::options::Options;
use super::options::Paths;
use super::output::{Ending, Output};
use super::progress::with_progress;
use crate::analysis::tester::{self, Tester};
use crate::analysis::tune::Contest;
use crate::base::text::{counted, one_line, percent};

#[derive(Args)]
pub struct Overlap {
    #[command(flatten)]
    opened: Paths,
    /// How many groups to show [default: 20, and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

impl Overlap {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let library = options.library(&self.opened.paths)?;
        let tester = Tester::new(library.clone());
        let (groups, shown) = (tester.overlaps(), self.top.unwrap_or(20));
        let strongest = &groups[..shown.min(groups.len())];
        let contests = with_progress("finding prompts", |it| Contest::of(&tester, strongest, it))?;
        if options.json {
            let groups = groups.iter().take(self.top.unwrap_or(usize::MAX)).enumerate().map(|(position, group)| {
                let skills: Vec<_> = group.members.iter().map(|&member| library.name_of(member)).collect();
                json!({"skills": skills, "strength": group.strength, "shared": group.shared, "matrix": group.matrix, "contest": contests.get(position)})
            });
            out.json(&groups.collect::<Value>())?;
            return Ok(Ending::Fine);
        }
        for (group, contest) in groups.iter().zip(&contests) {
            out.line(format_args!(
                "{} overlap on: {}",
                percent(group.strength),
                group.shared.join(", ")
            ))?;
            let rows = group.members.iter().enumerate().map(|(row, &member)| {
                let cells = group.heat_row(row).map(|cell| {
                    cell.map_or("·".into(), |(overlap, shade)| {
                        format!("{shade}{shade}{:>4}", percent(overlap))
                    })
                });
                [format!("  {} {}", row + 1, library.name_of(member))]
                    .into_iter()
                    .chain(cells)
                    .collect()
            });
            let numbers = (1..=group.members.len()).map(|number| number.to_string());
            let titles: Vec<_> = [String::new()].into_iter().chain(numbers).collect();
            out.table(
                &format!("l{}", "r".repeat(group.members.len())),
                [titles].into_iter().chain(rows),
            )?;
            match contest {
                Some(it) => out.line(format_args!(
                    "  they fight over “{}”\n    {}\n",
                    one_line(&it.prompt),
                    it.note()
                ))?,
                None => out.line(format_args!("  {}\n", Contest::NONE))?,
            }
        }
        if !groups.is_empty() {
            out.line(tester::Overlap::LEGEND)?;
        }
        let more = if groups.len() > shown {
            format!("; these are the strongest {shown} (see --top)")
        } else {
            String::new()
        };
        out.line(format_args!("{} of competing skills{more}", counted(groups.len(), "group")))?;
        if !groups.is_empty() {
            out.line("`skilltui tune SKILL` says what to change")?;
        }
        Ok(Ending::Fine)
    }
}
