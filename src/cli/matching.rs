//! `match`: the ranking and the verdict for a prompt.

use std::cell::LazyCell;
use std::io::{BufRead, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::live::{self, LiveOptions, rounded};
use super::options::Options;
use super::output::{Ending, Output, bar, row};
use super::progress::with_progress;
use crate::agent::claude::live::Tally;
use crate::agent::{ListedSkill, Status};
use crate::analysis::Monitor;
use crate::analysis::cost::{ContextCost, ListingCost, Tier3};
use crate::analysis::history::LoadRate;
use crate::analysis::tester::{NO_SKILL, Outcome, Prediction, Ranked, Tester};
use crate::base::text::{percent, thousands};
use crate::library::Library;

/// So many prompts that are already waiting on standard input are answered together.
const BATCH: usize = 1024;

#[derive(Args)]
pub struct Match {
    /// What you would type to the agent
    #[arg(required_unless_present = "stdin", conflicts_with = "stdin")]
    prompt: Vec<String>,
    /// Read one prompt a line; with --json each line is a JSON string
    #[arg(long)]
    stdin: bool,
    /// With --stdin, say why the best skill scores as it does. It is many times slower
    #[arg(long)]
    explain: bool,
    /// How many skills to show [default: 5, and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    live: LiveOptions,
}

struct Answer<'a> {
    text: &'a str,
    prediction: Prediction,
    runs: Option<&'a Tally>,
    /// Only where the model is expected to choose a skill.
    load_rate: Option<LoadRate>,
}

impl Match {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let load = || options.library(&[]).map(Tester::new);
        // An explicit call needs no model. If it is none after all, they load on first use.
        let may_be_call = self.prompt.first().is_some_and(|word| word.starts_with(['/', '$']));
        let warm = || load().inspect(Tester::warm);
        let tester = if may_be_call { load()? } else { rayon::join(warm, Tester::warm_reader).0? };
        let prompts = self.prompts(options.json);
        if self.live.live {
            let prompts: Vec<_> = prompts.into_iter().collect::<Result<_>>()?;
            let tallies = self.live.run(&tester.library, &prompts)?;
            let answers = prompts.iter().zip(self.predict(&tester, &prompts)?).zip(&tallies);
            // With many prompts, one that has no verdict still gets its line.
            for ((text, prediction), runs) in
                answers.filter(|(_, runs)| self.stdin || runs.fires().is_ok())
            {
                let answer = Answer { text, prediction, runs: Some(runs), load_rate: None };
                self.show(&tester.library, &answer, options, out)?;
            }
            out.flush()?;
            return live::report_failures(&tallies).map(|()| Ending::Fine);
        }
        let load_rate = LazyCell::new(|| LoadRate::recent(&tester));
        while !out.is_closed
            && let Ok(first) = prompts.recv()
        {
            let mut batch = Vec::new();
            let mut waiting = [first].into_iter().chain(prompts.try_iter().take(BATCH));
            let unreadable = waiting.try_for_each(|prompt| prompt.map(|prompt| batch.push(prompt)));
            for (text, prediction) in batch.iter().zip(self.predict(&tester, &batch)?) {
                let is_chosen =
                    !prediction.outcome.fires.is_empty() && !prediction.outcome.is_call();
                let load_rate = is_chosen.then(|| *load_rate).flatten();
                self.show(
                    &tester.library,
                    &Answer { text, prediction, runs: None, load_rate },
                    options,
                    out,
                )?;
            }
            // The other end may be waiting for these answers before it asks again.
            out.flush()?;
            unreadable?;
        }
        Ok(Ending::Fine)
    }

    fn predict(&self, tester: &Tester, prompts: &[String]) -> Result<Vec<Prediction>> {
        let predict = |prompt: &String| {
            let prediction = tester.predict(prompt, Monitor::none())?;
            let is_explained = self.explain || !self.stdin;
            Some(if is_explained {
                tester.explained(prompt, prediction, Monitor::none())
            } else {
                prediction
            })
        };
        with_progress("reading prompts", |monitor| {
            monitor.map(prompts, predict)?.into_iter().collect()
        })
    }

    fn prompts(&self, is_json: bool) -> Receiver<Result<String>> {
        let (sender, receiver) = sync_channel(BATCH);
        if !self.stdin {
            sender.send(Ok(self.prompt.join(" "))).ok();
            return receiver;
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
        std::thread::spawn(move || {
            let lines = std::io::stdin().lock().lines().zip(1usize..);
            lines
                .filter_map(|(line, number)| prompt(line, number).transpose())
                .all(|it| sender.send(it).is_ok())
        });
        receiver
    }

    fn show(
        &self,
        library: &Library,
        answer: &Answer,
        options: &Options,
        out: &mut Output,
    ) -> Result<()> {
        let Answer { text, prediction, runs, .. } = answer;
        if options.json {
            return out.json(&self.as_json(library, answer));
        }
        if self.stdin {
            out.line(format_args!("> {text}"))?;
        }
        match runs.filter(|runs| !runs.is_offline) {
            Some(runs) => self.print_live(library, &prediction.outcome, runs, out)?,
            None => self.print(library, answer, out)?,
        }
        if self.stdin { out.line("") } else { Ok(()) }
    }

    fn as_json(
        &self,
        library: &Library,
        Answer { prediction, runs, load_rate, .. }: &Answer,
    ) -> Value {
        let outcome = &prediction.outcome;
        let scored = |ranked: &Ranked| json!({"skill": library.name_of(ranked.skill), "score": rounded(ranked.score)});
        let mut answer = json!({
            "fires": outcome.fires.iter().map(|&skill| library.name_of(skill)).collect::<Vec<_>>(),
            "ranking": outcome.ranking.iter().take(self.top.unwrap_or(usize::MAX)).map(scored).collect::<Vec<_>>(),
            "no_skill": rounded(outcome.no_skill),
            "verdict": prediction.headline,
            "close_call": outcome.is_close,
            "load_rate": load_rate,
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
        Answer { text: prompt, prediction, load_rate, .. }: &Answer,
        out: &mut Output,
    ) -> Result<()> {
        let Prediction { outcome, headline, evidence, caveats, .. } = prediction;
        out.line(format_args!(
            "{headline}{}",
            if outcome.is_call() { "" } else { " (an estimate)" }
        ))?;
        let rows = outcome.rows(self.top.unwrap_or(5)).into_iter().map(|(skill, score)| {
            let (name, note) =
                skill.map_or((NO_SKILL, ""), |it| (library.name_of(it), note(library, it)));
            row!["", name, bar(score.into(), 10), percent(score), note]
        });
        out.table("lllrl", rows)?;
        if let Some(rate) = load_rate {
            out.line(rate.summary())?;
        }
        if let Some(evidence) = evidence {
            out.line(evidence.title())?;
            let factors = evidence.factors.iter();
            out.table(
                "llrl",
                factors.map(|it| row!["", it.side(), it.consequence(), it.quoted()]),
            )?;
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
