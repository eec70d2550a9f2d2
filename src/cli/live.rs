//! What the commands with `--live` share: the options, and the telling of progress, rates and failures.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use serde_json::{Map, Value, json};

use super::output::tell;
use super::progress::{ProgressLine, cancelled_by_signals};
use crate::agent::claude::live::{self, Batch, Failure, Progress, Tally};
use crate::base::text::counted;
use crate::library::Library;

/// The live runs of each prompt. Without `--live` there are none.
pub type Runs<'r> = HashMap<&'r str, &'r Tally>;

#[derive(Args)]
#[command(next_help_heading = "Live runs")]
pub struct LiveOptions {
    /// Ask the real model, through your Claude Code. Each run is a paid request
    #[arg(long)]
    pub live: bool,
    /// Runs for each prompt; a skill fires if it is chosen in half of them [default: 3]
    #[arg(long, requires = "live", value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    runs: Option<u8>,
    /// Give a run up after this long [default: 120]
    #[arg(long, requires = "live", value_name = "SECONDS", value_parser = value_parser!(u16).range(1..))]
    timeout: Option<u16>,
    /// Runs at once [default: 3]
    #[arg(long, requires = "live", value_name = "N", value_parser = value_parser!(u8).range(1..=16))]
    jobs: Option<u8>,
}

impl LiveOptions {
    /// One tally for each prompt.
    pub fn run<P: AsRef<str>>(
        &self,
        library: &Library,
        prompts: impl IntoIterator<Item = P>,
    ) -> Result<Vec<Tally>> {
        let batch = Batch::new(&library.claude(live::FEATURE)?, prompts, self.options());
        cancelled_by_signals(|cancel| {
            let requests = counted(batch.requests(), "paid request");
            tell(format_args!("this makes {requests} through Claude Code"));
            let line = ProgressLine::default();
            batch.run(cancel, |progress| show_progress(&line, "live runs", progress))
        })
    }

    pub fn options(&self) -> live::Options {
        let usual = live::Options::default();
        live::Options {
            runs: self.runs.map_or(usual.runs, usize::from),
            timeout: self
                .timeout
                .map_or(usual.timeout, |seconds| Duration::from_secs(seconds.into())),
            at_once: self.jobs.map_or(usual.at_once, usize::from),
        }
    }
}

pub fn show_progress(line: &ProgressLine, stage: &str, Progress { done, failed, total }: Progress) {
    line.show(format_args!("{stage}: {done} of {total} done, {failed} failed; Ctrl-C cancels"));
}

/// Tells of each kind of failure once. It is an error if one stopped the batch or left a prompt without a verdict.
pub fn report_failures(tallies: &[Tally]) -> Result<()> {
    let mut kinds: Vec<&Failure> = Vec::new();
    for failure in tallies.iter().flat_map(|tally| &tally.failures) {
        if !kinds.contains(&failure) {
            kinds.push(failure);
            tell(failure);
        }
    }
    match tallies.iter().filter(|tally| tally.fires().is_err()).count() {
        0 if kinds.iter().any(|failure| failure.ends_batch()) => {
            bail!("the rates count only the runs before that")
        }
        0 if !kinds.is_empty() => tell("the rates count only the runs that were answered"),
        0 => {}
        unanswered => bail!("no verdict for {}", counted(unanswered, "prompt")),
    }
    Ok(())
}

/// `2/3`: in how many of the answered runs Claude chose `skill`.
pub fn share(tally: &Tally, skill: &str) -> String {
    format!("{}/{}", tally.count(skill), tally.answers.len())
}

pub fn as_json(tally: &Tally) -> Value {
    let rates: Map<_, _> = tally
        .rates()
        .into_iter()
        .map(|(skill, rate)| (skill.into(), rounded(rate).into()))
        .collect();
    let failures: Vec<_> = tally.failures.iter().map(Failure::to_string).collect();
    json!({"answered": tally.answers.len(), "rates": rates, "failures": failures, "models": tally.models(), "offline": tally.is_offline})
}

/// A share with no more digits than it is worth.
pub fn rounded(share: f32) -> f64 {
    (f64::from(share) * 1e4).round() / 1e4
}
