//! Asks the real model, through the user's own Claude Code, which skill a prompt triggers. `docs/live.md` says what a
//! run does and what it never does.

mod batch;
mod client;
mod copies;
mod outcome;
mod prompt;
mod route;
mod settings;
mod stage;
mod stream;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::agent::Call;
use crate::agent::claude::Session;
use client::Request;
pub use outcome::{Answer, FIRING_RATE, Failure, Tally};
use stage::Stage;

/// What to call it where only Claude Code has it.
pub const FEATURE: &str = "a live run";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// For each prompt.
    pub runs: usize,
    /// For each run.
    pub timeout: Duration,
    pub at_once: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { runs: 3, timeout: Duration::from_secs(120), at_once: 3 }
    }
}

/// Counted in requests. Those that failed are among those done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub failed: usize,
    pub total: usize,
}

/// Prompts that are ready to run. Making one touches nothing, so its cost can be shown first.
#[derive(Clone, Debug)]
pub struct Batch {
    session: Session,
    options: Options,
    /// Each different prompt once, with its tally if that needs no request.
    distinct: Vec<(String, Option<Tally>)>,
    /// For each prompt given, its position in `distinct`.
    positions: Vec<usize>,
    has_tools: bool,
}

impl Batch {
    /// The client will see the skills as `session` has them, with its PATHs, assumptions and drafts.
    pub fn new<P: AsRef<str>>(
        session: &Session,
        prompts: impl IntoIterator<Item = P>,
        options: Options,
    ) -> Self {
        let (mut distinct, mut known) = (Vec::new(), rustc_hash::FxHashMap::default());
        let position = |prompt: P| {
            *known.entry(prompt.as_ref().to_owned()).or_insert_with_key(|prompt| {
                distinct.push((prompt.clone(), offline(session, prompt)));
                distinct.len() - 1
            })
        };
        let positions = prompts.into_iter().map(position).collect();
        Self { session: session.clone(), options, distinct, positions, has_tools: true }
    }

    /// One request for text. The model is offered no tool, so it can't answer by calling a skill.
    pub fn writing(session: &Session, request: String, options: Options) -> Self {
        Self { has_tools: false, ..Self::new(session, [request], Options { runs: 1, ..options }) }
    }

    /// How many paid requests [`Batch::run`] will make, if none has to be retried.
    pub fn requests(&self) -> usize {
        self.distinct.iter().filter(|(_, offline)| offline.is_none()).count() * self.options.runs
    }

    /// One tally for each prompt given. It blocks, so call it from a thread that runs no async code.
    ///
    /// Setting `cancel` ends it early, with [`Failure::Cancelled`] for the runs that are left. When it returns, no
    /// process that it started is alive; a program that is quitting must wait for that. It fails before any
    /// request, if managed settings would run something, the project routes Claude Code elsewhere, or the scratch folder can't be made.
    pub fn run(
        &self,
        cancel: &AtomicBool,
        mut progress: impl FnMut(Progress),
    ) -> Result<Vec<Tally>> {
        let mut tallies: Vec<_> =
            self.distinct.iter().map(|(_, tally)| tally.clone().unwrap_or_default()).collect();
        let mut so_far = Progress { total: self.requests(), ..Progress::default() };
        if so_far.total > 0 {
            settings::check_policy(&self.session.setup.environment)?;
            route::check(&self.session.setup.settings, &self.session.setup.environment)?;
            let stage = Stage::new(&self.session)
                .context("can't prepare a scratch folder for the live run")?;
            let asked =
                self.distinct.iter().enumerate().filter(|(_, (_, offline))| offline.is_none());
            let requests = asked.flat_map(|run| std::iter::repeat_n(run, self.options.runs)).map(
                |(key, (text, _))| {
                    let (mut command, mut expected, timeout) =
                        (stage.command(), stage.copied.clone(), self.options.timeout);
                    if !self.has_tools {
                        command.args(["--tools", ""]);
                        expected = [].into();
                    }
                    (key, Request { command, prompt: prompt::disarm(text), expected, timeout })
                },
            );
            let done = |key: usize, outcome: Result<Answer, Failure>| {
                so_far.done += 1;
                so_far.failed += usize::from(outcome.is_err());
                match outcome {
                    Ok(answer) => tallies[key].answers.push(self.under_real_names(answer)),
                    Err(failure) => tallies[key].failures.push(failure),
                }
                progress(so_far);
            };
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let check = client::check_version(stage.version_command(), self.options.timeout);
            runtime.block_on(batch::run(
                check,
                requests,
                self.options.at_once.max(1),
                cancel,
                done,
            ));
        }
        Ok(self.positions.iter().map(|&position| tallies[position].clone()).collect())
    }

    /// Claude may call a skill by its second name.
    fn under_real_names(&self, mut answer: Answer) -> Answer {
        for skill in &mut answer.skills {
            *skill = self.session.real_name(skill).unwrap_or(skill).to_owned();
        }
        answer
    }
}

/// The outcome of a prompt that must not reach the client: a command would run there, and count as a use.
fn offline(session: &Session, prompt: &str) -> Option<Tally> {
    // A path, such as `/tmp/a.pdf`, opens an ordinary prompt.
    let skills = match Call::slash_command(prompt).filter(|call| call.is_command) {
        Some(call) => {
            session.called(call.name).iter().map(|&it| session.name_of(it).into()).collect()
        }
        None if prompt.trim().is_empty() => Vec::new(),
        None => return None,
    };
    Some(Tally {
        answers: vec![Answer { skills, ..Answer::default() }],
        failures: Vec::new(),
        is_offline: true,
    })
}
