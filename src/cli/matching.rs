//! `match`: the ranking and the verdict for a prompt.

use std::io::{BufRead, Write};

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::{Value, json};

use super::live::{self, LiveOptions, rounded};
use super::output::{bar, row};
use super::{Ending, Options, Output};
use crate::agent::claude::expand::Call;
use crate::agent::claude::live::Tally;
use crate::agent::claude::{Holder, Library};
use crate::analysis::cost::{Context, ListingCost};
use crate::analysis::tester::{Evidence, Outcome, Prompt, Ranked, Tester};
use crate::base::text::{percent, thousands};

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
    #[command(flatten)]
    live: LiveOptions,
}

impl Match {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let tester = Tester::new(options.heads(&[])?);
        let mut prompts = self.prompts(options.json);
        if self.live.live {
            let prompts: Vec<_> = prompts.collect::<Result<_>>()?;
            let tallies = self.live.run(&tester.library, &prompts)?;
            // With many prompts, one that has no verdict still gets its line.
            for (text, tally) in prompts
                .iter()
                .zip(&tallies)
                .filter(|(_, tally)| self.stdin || tally.fires().is_ok())
            {
                self.answer(&tester, text, Some(tally), options, out)?;
            }
            out.flush()?;
            return live::report_failures(&tallies).map(|()| Ending::Fine);
        }
        while !out.is_closed
            && let Some(text) = prompts.next()
        {
            self.answer(&tester, &text?, None, options, out)?;
            // The other end may be waiting for this answer before it asks again.
            out.flush()?;
        }
        Ok(Ending::Fine)
    }

    fn prompts(&self, is_json: bool) -> Box<dyn Iterator<Item = Result<String>>> {
        if !self.stdin {
            return Box::new(std::iter::once(Ok(self.prompt.join(" "))));
        }
        let prompt = move |line: std::io::Result<String>, number| {
            let line = line.with_context(|| format!("can't read line {number} of the input"))?;
            match line.trim_start_matches('\u{feff}') {
                line if line.trim().is_empty() => Ok(None),
                line if is_json => serde_json::from_str::<String>(line)
                    .map(Some)
                    .with_context(|| format!("line {number} is not a JSON string")),
                line => Ok(Some(line.to_owned())),
            }
        };
        let lines = std::io::stdin().lock().lines().zip(1usize..);
        Box::new(lines.filter_map(move |(line, number)| prompt(line, number).transpose()))
    }

    fn answer(
        &self,
        tester: &Tester,
        text: &str,
        runs: Option<&Tally>,
        options: &Options,
        out: &mut Output,
    ) -> Result<()> {
        let prompt = Prompt::new(text);
        let outcome = tester.test(&prompt);
        if options.json {
            return out.json(&self.as_json(tester, &prompt, &outcome, runs));
        }
        if self.stdin {
            out.line(format_args!("> {text}"))?;
        }
        match runs.filter(|runs| !runs.is_offline) {
            Some(runs) => self.print_live(&tester.library, &outcome, runs, out)?,
            None => self.print(tester, &prompt, &outcome, out)?,
        }
        if self.stdin { out.line("") } else { Ok(()) }
    }

    fn as_json(
        &self,
        tester: &Tester,
        prompt: &Prompt,
        outcome: &Outcome,
        runs: Option<&Tally>,
    ) -> Value {
        let library = &tester.library;
        let scored = |ranked: &Ranked| json!({"skill": library.name_of(ranked.holder), "score": rounded(ranked.score)});
        let mut answer = json!({
            "fires": outcome.fires.iter().map(|&holder| library.name_of(holder)).collect::<Vec<_>>(),
            "ranking": outcome.ranking.iter().take(self.top.unwrap_or(usize::MAX)).map(scored).collect::<Vec<_>>(),
            "verdict": outcome.headline(library),
            "lost_to_budget": tester.lost_to_budget(prompt, outcome).as_ref().map(scored),
            "evidence": evidence(tester, prompt, outcome),
        });
        if let Some(runs) = runs {
            answer["estimate"] =
                json!({"fires": answer["fires"].take(), "verdict": answer["verdict"].take()});
            (answer["fires"], answer["verdict"]) =
                (json!(runs.fires().ok()), runs.headline().into());
            answer["live"] = live::as_json(runs);
        }
        answer
    }

    /// The skills that Claude chose, then those that the estimate favours.
    fn print_live(
        &self,
        library: &Library,
        outcome: &Outcome,
        runs: &Tally,
        out: &mut Output,
    ) -> Result<()> {
        out.line(format_args!(
            "{}\nthe estimate was: {}",
            runs.headline(),
            outcome.headline(library)
        ))?;
        if runs.fires().is_err() {
            return Ok(());
        }
        let estimates: Vec<_> = outcome
            .ranking
            .iter()
            .map(|ranked| (library.name_of(ranked.holder), ranked.score))
            .collect();
        let favoured =
            estimates.iter().take(self.top.unwrap_or(5)).filter(|(name, _)| runs.count(name) == 0);
        let rows = runs.rates().into_iter().chain(favoured.map(|&(name, _)| (name, 0.0))).map(
            |(name, rate)| {
                let estimate = estimates.iter().find(|(estimated, _)| *estimated == name);
                row![
                    "",
                    name,
                    bar(rate.into(), 10),
                    live::share(runs, name),
                    estimate.map_or("-".into(), |&(_, score)| percent(score))
                ]
            },
        );
        out.table("lllrr", [row!["", "SKILL", "", "LIVE", "ESTIMATE"]].into_iter().chain(rows))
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
            let Context { before, after } = Context::of(
                &library.with_body(entry),
                ListingCost::of(library),
                &prompt.text,
                loaded,
            );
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
