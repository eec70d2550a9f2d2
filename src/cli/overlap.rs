//! `overlap`: the groups of skills that compete, each with a small heat map.

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::arguments::Paths;
use super::output::row;
use super::{Ending, Options, Output};
use crate::analysis::tester::Tester;
use crate::base::text::{counted, percent};

const SHADES: [&str; 5] = ["··", "░░", "▒▒", "▓▓", "██"];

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
        let library = options.heads(&self.opened.paths)?;
        let mut groups = Tester::new(library.clone()).overlaps();
        groups.retain(|group| {
            group
                .members
                .iter()
                .filter_map(|member| member.entry())
                .any(|entry| library.is_asked(entry))
        });
        if options.json {
            let groups = groups.iter().take(self.top.unwrap_or(usize::MAX)).map(|group| {
                let skills: Vec<_> = group.members.iter().map(|&member| library.name_of(member)).collect();
                json!({"skills": skills, "strength": group.strength, "shared": group.shared, "matrix": group.matrix})
            });
            out.json(&groups.collect::<Value>())?;
            return Ok(Ending::Fine);
        }
        let shown = self.top.unwrap_or(20);
        for group in groups.iter().take(shown) {
            out.line(format_args!(
                "{} overlap on: {}",
                percent(group.strength),
                group.shared.join(", ")
            ))?;
            let rows = group.members.iter().zip(&group.matrix).enumerate().map(
                |(own, (&member, overlaps))| {
                    let shade = |(other, overlap): (usize, &f32)| match other == own {
                        true => " \\",
                        false => {
                            SHADES[((overlap * SHADES.len() as f32) as usize).min(SHADES.len() - 1)]
                        }
                    };
                    row![
                        "",
                        overlaps.iter().enumerate().map(shade).collect::<String>(),
                        library.name_of(member)
                    ]
                },
            );
            out.table("lll", rows)?;
            out.line("")?;
        }
        let more = if groups.len() > shown {
            format!("; these are the strongest {shown} (see --top)")
        } else {
            String::new()
        };
        out.line(format_args!("{} of competing skills{more}", counted(groups.len(), "group")))?;
        Ok(Ending::Fine)
    }
}
