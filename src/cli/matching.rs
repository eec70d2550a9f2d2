//! `match`: the ranking and the verdict for a prompt.

use std::io::{BufRead, Write};

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::json;

use super::output::{bar, percent, row};
use super::{Ending, Options, Output};
use crate::cost::{Context, ListingCost};
use crate::host::expand::Call;
use crate::host::{Holder, Library};
use crate::tester::{Evidence, Outcome, Prompt, Ranked, Tester};
use crate::text::thousands;

#[derive(Args)]
pub struct Match {
    /// What you would type to Claude
    #[arg(required_unless_present = "stdin", conflicts_with = "stdin")]
    prompt: Vec<String>,
    /// Read one prompt a line; with --json each line is a JSON string
    #[arg(long)]
    stdin: bool,
    /// How many skills to show [default: 5, and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

impl Match {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let tester = Tester::new(options.library(&[])?);
        let answer = |text: &str, out: &mut Output| {
            let prompt = Prompt::new(text);
            let outcome = tester.test(&prompt);
            if options.json {
                self.print_json(&tester, &prompt, &outcome, out)
            } else {
                self.print(&tester, &prompt, &outcome, out)
            }
        };
        if !self.stdin {
            answer(&self.prompt.join(" "), out)?;
            return Ok(Ending::Fine);
        }
        for (line, number) in std::io::stdin().lock().lines().zip(1..) {
            let line = line.with_context(|| format!("can't read line {number} of the input"))?;
            let line = line.trim_start_matches('\u{feff}');
            if line.trim().is_empty() {
                continue;
            } else if options.json {
                let text: String = serde_json::from_str(line)
                    .with_context(|| format!("line {number} is not a JSON string"))?;
                answer(&text, out)?;
            } else {
                out.line(format_args!("> {line}"))?;
                answer(line, out)?;
                out.line("")?;
            }
            // The other end may be waiting for this answer before it asks again.
            out.flush()?;
            if out.is_closed {
                break;
            }
        }
        Ok(Ending::Fine)
    }

    fn print_json(
        &self,
        tester: &Tester,
        prompt: &Prompt,
        outcome: &Outcome,
        out: &mut Output,
    ) -> Result<()> {
        let library = &tester.library;
        let scored = |ranked: &Ranked| json!({"skill": library.name_of(ranked.holder), "score": (f64::from(ranked.score) * 1e4).round() / 1e4});
        out.json(&json!({
            "fires": outcome.fires.iter().map(|&holder| library.name_of(holder)).collect::<Vec<_>>(),
            "ranking": outcome.ranking.iter().take(self.top.unwrap_or(usize::MAX)).map(scored).collect::<Vec<_>>(),
            "verdict": outcome.headline(library),
            "lost_to_budget": tester.lost_to_budget(prompt, outcome).as_ref().map(scored),
            "evidence": evidence(tester, prompt, outcome),
        }))
    }

    fn print(
        &self,
        tester: &Tester,
        prompt: &Prompt,
        outcome: &Outcome,
        out: &mut Output,
    ) -> Result<()> {
        let library = &tester.library;
        let call = Call::parse(&prompt.text).filter(|_| outcome.is_call());
        out.line(format_args!(
            "{}{}",
            outcome.headline(library),
            if call.is_some() { "" } else { " (an estimate)" }
        ))?;
        let rows =
            outcome.ranking.iter().take(self.top.unwrap_or(5)).map(|&Ranked { holder, score }| {
                row![
                    "",
                    library.name_of(holder),
                    bar(score.into(), 10),
                    percent(score),
                    note(library, holder)
                ]
            });
        out.table("lllrl", rows)?;
        let Evidence { matched, against, missing } =
            evidence(tester, prompt, outcome).unwrap_or_default();
        for (title, words) in [("matched", matched), ("against", against), ("missing", missing)] {
            if !words.is_empty() {
                out.line(format_args!("{title}: {}", words[..words.len().min(8)].join(", ")))?;
            }
        }
        if let Some(Ranked { holder, score }) = tester.lost_to_budget(prompt, outcome) {
            let name = library.name_of(holder);
            out.line(format_args!(
                "budget: {name} would win at {}, but its description is dropped (see --no-budget)",
                percent(score)
            ))?;
        }
        if let Some(entry) = outcome.fires.first().and_then(|holder| holder.entry()) {
            let loaded = Some((entry, call.map_or("", |call| call.arguments)));
            let Context { before, after } =
                Context::of(library, ListingCost::of(library), &prompt.text, loaded);
            out.line(format_args!("context: {} → {} tokens", thousands(before), thousands(after)))?;
        }
        Ok(())
    }
}

/// Why the best skill scores as it does.
fn evidence(tester: &Tester, prompt: &Prompt, outcome: &Outcome) -> Option<Evidence> {
    let best = outcome.ranking.first().filter(|_| !outcome.is_call())?;
    let (candidate, explanation) = tester.explain(&prompt.text, best.holder)?;
    Some(Evidence::of(&prompt.text, &candidate, &explanation))
}

fn note(library: &Library, holder: Holder) -> &'static str {
    match holder.entry().map(|entry| library.entries[entry].status.label()) {
        None => "bundled",
        Some("listed") => "",
        Some(status) => status,
    }
}
