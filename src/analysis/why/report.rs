//! The chain, with its wording.

use serde::Serialize;

use crate::agent::{Obstacle, Reason, Status};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhyReport {
    pub skill: String,
    pub chain: Vec<Link>,
    /// What makes the result uncertain, whatever the links say.
    pub caveats: Vec<String>,
    /// What may yet stop the skill, and skilltui can't see. Empty once a link is surely broken.
    pub unchecked: Vec<String>,
    /// What to change, in a sentence for each broken link, or that none was found.
    pub conclusion: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    #[serde(rename = "link")]
    pub stage: Stage,
    pub state: State,
    pub detail: String,
    /// For a broken link, what to change.
    #[serde(rename = "mend")]
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
pub enum Stage {
    Found,
    Parsed,
    NotShadowed,
    Enabled,
    Listed,
    WithinBudget,
    Ranked,
    Allowed,
    Loads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    Broken,
    /// skilltui can't tell.
    Unknown,
    /// An earlier link is broken, or there is no prompt to rank by.
    NotReached,
}

const STAGES: [(Stage, &str); 9] = [
    (Stage::Found, "found"),
    (Stage::Parsed, "parsed"),
    (Stage::NotShadowed, "not shadowed"),
    (Stage::Enabled, "enabled"),
    (Stage::Listed, "listed"),
    (Stage::WithinBudget, "within budget"),
    (Stage::Ranked, "ranked"),
    (Stage::Allowed, "allowed"),
    (Stage::Loads, "loads"),
];

impl From<Stage> for &'static str {
    fn from(stage: Stage) -> Self {
        stage.label()
    }
}

impl Stage {
    pub fn label(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub(super) fn all() -> [Self; 9] {
        STAGES.map(|(stage, _)| stage)
    }

    /// Where a status stops a skill.
    pub(super) fn of(status: &Status) -> Self {
        match status {
            Status::NotLoaded(Obstacle::Disabled(_) | Obstacle::Startup(_)) | Status::Off => {
                Self::Enabled
            }
            Status::NotLoaded(Obstacle::Rejected(_)) => Self::Parsed,
            Status::NotLoaded(_) => Self::Found,
            Status::Shadowed { .. } | Status::Duplicate { .. } => Self::NotShadowed,
            _ if status.is_over_budget() => Self::WithinBudget,
            _ => Self::Listed,
        }
    }

    pub(super) fn with(self, state: State, detail: impl Into<String>) -> Link {
        Link { stage: self, state, detail: detail.into(), remedy: None }
    }

    pub(super) fn holds(self, detail: impl Into<String>) -> Link {
        self.with(State::Holds, detail)
    }

    pub(super) fn broken(self, Reason { cause, remedy }: Reason) -> Link {
        Link { remedy: Some(remedy), ..self.with(State::Broken, cause) }
    }
}

impl State {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Holds => "✓",
            Self::Broken => "✗",
            Self::Unknown => "?",
            Self::NotReached => "·",
        }
    }
}

impl WhyReport {
    pub const UNCHECKED_TITLE: &str = "Not checked";

    /// `fallback` is the advice where no link is broken.
    pub(super) fn new(skill: &str, chain: Vec<Link>, fallback: Option<&str>) -> Self {
        // The rank is an estimate, so what is certain comes first.
        let mut broken: Vec<_> = chain.iter().filter(|link| link.remedy.is_some()).collect();
        broken.sort_by_key(|link| link.stage == Stage::Ranked);
        let mut remedies: Vec<_> = broken.iter().filter_map(|it| it.remedy.as_deref()).collect();
        remedies.dedup();
        remedies.extend(fallback.filter(|_| broken.is_empty()));
        let conclusion = match remedies.is_empty() {
            true => format!("skilltui found no obstacle to {skill} in what it can check."),
            false => format!("To fix {skill}: {}.", remedies.join(".\nAlso: ")),
        };
        Self { skill: skill.into(), chain, caveats: Vec::new(), unchecked: Vec::new(), conclusion }
    }

    /// The same chain, concluded for someone who does not want the skill to fire.
    pub fn reversed(self, has_pulls: bool) -> Self {
        let skill = &self.skill;
        let conclusion = match self.first_broken() {
            _ if has_pulls => format!("What follows can draw {skill} in."),
            Some(link) => format!(
                "skilltui does not expect {skill} to fire: it stops at \"{}\".",
                link.stage.label()
            ),
            None => format!(
                "skilltui found nothing but its description that draws {skill} in. Add the prompt on which it fired, to see which words do."
            ),
        };
        Self { conclusion, ..self }
    }

    pub fn first_broken(&self) -> Option<&Link> {
        self.chain.iter().find(|link| link.state == State::Broken)
    }
}
