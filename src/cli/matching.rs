//! `match`: the ranking and the verdict for a prompt.

use std::io::{BufRead, Write};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::live::{self, LiveOptions, rounded};
use super::options::Options;
use super::output::{Ending, Output};
use super::output::{bar, row};
use crate::agent::claude::live::Tally;
use crate::agent::{ListedSkill, Status};
use crate::analysis::cost::{ContextCost, ListingCost, Tier3};
use crate::analysis::tester::{Outcome, Prediction, Prompt, Ranked, Tester};
use crate::base::text::{percent, thousands};
use crate::library::Library;

#[derive(Args)]
pub struct Match {
    /// What you would type to the agent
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
        let tester = Tester::new(options.library(&[])?);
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
        let (library, prediction) = (&*tester.library, tester.predict(&Prompt::new(text)));
        if options.json {
            return out.json(&self.as_json(library, &prediction, runs));
        }
        if self.stdin {
            out.line(format_args!("> {text}"))?;
        }
        match runs.filter(|runs| !runs.is_offline) {
            Some(runs) => self.print_live(library, &prediction.outcome, runs, out)?,
            None => self.print(library, text, &prediction, out)?,
        }
        if self.stdin { out.line("") } else { Ok(()) }
    }

    fn as_json(&self, library: &Library, prediction: &Prediction, runs: Option<&Tally>) -> Value {
        let outcome = &prediction.outcome;
        let scored = |ranked: &Ranked| json!({"skill": library.name_of(ranked.skill), "score": rounded(ranked.score)});
        let mut answer = json!({
            "fires": outcome.fires.iter().map(|&skill| library.name_of(skill)).collect::<Vec<_>>(),
            "ranking": outcome.ranking.iter().take(self.top.unwrap_or(usize::MAX)).map(scored).collect::<Vec<_>>(),
            "verdict": prediction.headline,
            "lost_to_budget": prediction.lost_to_budget.as_ref().map(scored),
            "evidence": prediction.evidence,
            "caveats": prediction.caveats,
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
            .map(|ranked| (library.name_of(ranked.skill), ranked.score))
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
        library: &Library,
        prompt: &str,
        prediction: &Prediction,
        out: &mut Output,
    ) -> Result<()> {
        let Prediction { outcome, headline, evidence, caveats, .. } = prediction;
        out.line(format_args!(
            "{headline}{}",
            if outcome.is_call() { "" } else { " (an estimate)" }
        ))?;
        let rows =
            outcome.ranking.iter().take(self.top.unwrap_or(5)).map(|&Ranked { skill, score }| {
                row![
                    "",
                    library.name_of(skill),
                    bar(score.into(), 10),
                    percent(score),
                    note(library, skill)
                ]
            });
        out.table("lllrl", rows)?;
        let lists = evidence.iter().flat_map(|evidence| evidence.lists(8));
        for (label, phrases) in lists.filter(|(_, phrases)| !phrases.is_empty()) {
            out.line(format_args!("{label}: {phrases}"))?;
        }
        caveats.iter().try_for_each(|caveat| out.line(format_args!("! {caveat}")))?;
        if let loaded @ [first, ..] = &outcome.loaded()[..] {
            let (listing, files) = (ListingCost::of(library), Tier3::of(library, *first));
            out.line(ContextCost::of(library, listing, prompt, loaded, &files).summary(thousands))?;
        }
        Ok(())
    }
}

fn note(library: &Library, skill: ListedSkill) -> &'static str {
    match (skill, library.status_of(skill)) {
        (ListedSkill::Bundled(_), _) => "bundled",
        (_, Status::Listed) => "",
        (_, status) => status.label(),
    }
}
