//! What live runs of one prompt came to. A run that failed is never taken for a skill that did not fire.

use std::fmt;
use std::time::Duration;

use crate::agent::claude::release::OLDEST_FOR_LIVE_RUNS;
use crate::base::text::counted;

/// A skill fires if Claude chose it in at least this share of the runs that were answered.
pub const FIRING_RATE: f32 = 0.5;

/// Why a run gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The client could not be started.
    NoClient {
        program: String,
        cause: String,
    },
    /// The client has this version, or did not tell its own.
    OldClient(Option<String>),
    /// The client reported this hook, although hooks are switched off.
    HookRan(String),
    LogIn(String),
    /// A rate limit, a usage limit or an empty balance.
    Limited(String),
    /// With the error that the client was retrying, if there was one.
    TimedOut(Duration, Option<String>),
    /// The client did not load these skills, so its answer would say nothing about them.
    Unseen(Vec<String>),
    Cancelled,
    Other(String),
}

impl Failure {
    /// Whether the runs that are still waiting would only fail in the same way.
    pub fn ends_batch(&self) -> bool {
        !matches!(self, Self::TimedOut(..) | Self::Other(_))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoClient { program, cause } => {
                write!(
                    f,
                    "can't start Claude Code as `{program}`: {cause}; install it, or set SKILLTUI_CLAUDE to it"
                )
            }
            Self::OldClient(version) => {
                match version {
                    Some(version) => write!(f, "Claude Code {version} is too old")?,
                    None => f.write_str("Claude Code did not answer --version")?,
                }
                write!(
                    f,
                    ", so nothing was sent: a run is harmless only from {OLDEST_FOR_LIVE_RUNS} on; run `claude update`"
                )
            }
            Self::HookRan(hook) => write!(
                f,
                "Claude Code ran a hook ({hook}) although the run switches them off, so it was stopped; a managed policy may keep hooks on"
            ),
            Self::LogIn(detail) => {
                write!(f, "Claude Code could not log in ({detail}); run `claude` and /login")
            }
            Self::Limited(detail) => {
                write!(f, "Claude Code hit a rate limit or usage limit ({detail})")
            }
            Self::TimedOut(limit, retrying) => {
                write!(f, "Claude Code timed out after {}", humantime::format_duration(*limit))?;
                retrying.iter().try_for_each(|error| write!(f, " while retrying ({error})"))
            }
            Self::Unseen(names) => {
                write!(f, "Claude Code did not load {}, so the run was stopped", names.join(", "))
            }
            Self::Cancelled => f.write_str("the live run was cancelled"),
            Self::Other(detail) => write!(f, "Claude Code failed: {detail}"),
        }
    }
}

impl std::error::Error for Failure {}

/// One run's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The skills that Claude called in its first turn, each once.
    pub skills: Vec<String>,
    /// The model that answered. After an error Claude Code may fall back to another.
    pub model: Option<String>,
    /// What Claude wrote in that turn.
    pub text: String,
}

/// All the runs of one prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub answers: Vec<Answer>,
    pub failures: Vec<Failure>,
    /// Whether no request was needed, as for `/name`. There is then one answer.
    pub is_offline: bool,
}

impl Tally {
    /// In how many runs Claude chose `skill`.
    pub fn count(&self, skill: &str) -> usize {
        self.answers
            .iter()
            .filter(|answer| answer.skills.iter().any(|chosen| chosen == skill))
            .count()
    }

    /// That count as a share of the runs that were answered. With none, there is no rate.
    pub fn rate(&self, skill: &str) -> Option<f32> {
        (!self.answers.is_empty()).then(|| self.count(skill) as f32 / self.answers.len() as f32)
    }

    /// Every skill that was chosen, with its rate, highest first.
    pub fn rates(&self) -> Vec<(&str, f32)> {
        let mut skills: Vec<_> = self.answers.iter().flat_map(|answer| &answer.skills).collect();
        skills.sort_by_cached_key(|skill| (std::cmp::Reverse(self.count(skill)), *skill));
        skills.dedup();
        skills.into_iter().filter_map(|skill| Some((skill.as_str(), self.rate(skill)?))).collect()
    }

    /// The verdict as a phrase.
    pub fn headline(&self) -> String {
        let fired = |skill: &&str| {
            format!(
                "{skill} fired in {} of {}",
                self.count(skill),
                counted(self.answers.len(), "run")
            )
        };
        let verdict = match self.fires() {
            Err(failure) => return format!("no verdict: {failure}"),
            Ok(fires) if self.is_offline => {
                return fires.first().map_or("no skill loads".into(), |skill| {
                    format!("{skill} is called directly")
                });
            }
            Ok(fires) if fires.is_empty() => {
                format!("no skill fires, by {}", counted(self.answers.len(), "run"))
            }
            Ok(fires) => fires.iter().map(fired).collect::<Vec<_>>().join(", "),
        };
        let models = self.models();
        if models.is_empty() { verdict } else { format!("{verdict} on {}", models.join(" and ")) }
    }

    /// The models that answered, each once.
    pub fn models(&self) -> Vec<&str> {
        let models: std::collections::BTreeSet<_> =
            self.answers.iter().filter_map(|answer| answer.model.as_deref()).collect();
        models.into_iter().collect()
    }

    /// The skills that fire, or why that is not known.
    pub fn fires(&self) -> Result<Vec<&str>, &Failure> {
        match self.failures.first() {
            Some(failure) if self.answers.is_empty() => Err(failure),
            _ => Ok(self
                .rates()
                .into_iter()
                .filter(|&(_, rate)| rate >= FIRING_RATE)
                .map(|(skill, _)| skill)
                .collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(runs: &[&[&str]], failures: Vec<Failure>) -> Tally {
        let answer = |skills: &&[&str]| Answer {
            skills: skills.iter().map(|&s| s.into()).collect(),
            ..Answer::default()
        };
        Tally { answers: runs.iter().map(answer).collect(), failures, is_offline: false }
    }

    #[test]
    fn half_the_answered_runs_is_enough() {
        assert_eq!(tally(&[&["a", "b"], &["b"], &[]], vec![]).fires(), Ok(vec!["b"]));
        assert_eq!(tally(&[&["a"], &[]], vec![Failure::Cancelled]).fires(), Ok(vec!["a"]));
    }

    #[test]
    fn failures_alone_give_no_verdict() {
        let failed = tally(&[], vec![Failure::Cancelled]);
        assert_eq!((failed.fires(), failed.rate("a")), (Err(&Failure::Cancelled), None));
    }
}
