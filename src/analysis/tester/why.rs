//! Walks the chain between a skill on disk and the model choosing it, to the first broken link.

use serde::Serialize;

use super::engine::Tester;
use super::evidence::{Evidence, Part};
use super::outcome::Verdict;
use crate::agent::{ListedSkill, Obstacle, Reason, Status};
use crate::analysis::Monitor;
use crate::base::text::percent;
use crate::library::{Library, SkillId};
use crate::skill::written::{Typed, Written, differs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhyReport {
    pub chain: Vec<Link>,
    /// What makes the result uncertain, whatever the links say.
    pub caveats: Vec<String>,
    /// What to change, or that there is nothing, in a sentence.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum Stage {
    Found,
    Parsed,
    NotShadowed,
    Enabled,
    Listed,
    WithinBudget,
    Ranked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    Broken,
    /// An earlier link is broken, or there is no prompt to rank by.
    NotReached,
}

const STAGES: [(Stage, &str); 7] = [
    (Stage::Found, "found"),
    (Stage::Parsed, "parsed"),
    (Stage::NotShadowed, "not shadowed"),
    (Stage::Enabled, "enabled"),
    (Stage::Listed, "listed"),
    (Stage::WithinBudget, "within budget"),
    (Stage::Ranked, "ranked"),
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

    /// Where a status stops a skill.
    fn of(status: &Status) -> Self {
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
}

impl State {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Holds => "✓",
            Self::Broken => "✗",
            Self::NotReached => "·",
        }
    }
}

impl WhyReport {
    pub fn first_broken(&self) -> Option<&Link> {
        self.chain.iter().find(|link| link.state == State::Broken)
    }
}

impl Tester {
    pub fn why(&self, id: SkillId, prompt: Option<&str>) -> WhyReport {
        let (chain, entry) = (self.chain(id, prompt), &self.library.entries[id]);
        let remedy = chain.iter().find_map(|link| link.remedy.as_ref());
        let conclusion = match remedy.or(entry.race.as_ref().map(|race| &race.remedy)) {
            Some(remedy) => format!("To fix {}: {remedy}.", entry.name),
            None => format!("Nothing stands in the way of {}.", entry.name),
        };
        let caveats = entry.race.iter().map(|race| race.cause.clone()).collect();
        WhyReport { chain, caveats, conclusion }
    }

    fn chain(&self, id: SkillId, prompt: Option<&str>) -> Vec<Link> {
        let (library, entry) = (&self.library, &self.library.entries[id]);
        let is_brought_in = prompt.is_some_and(|prompt| library.is_brought_in(id, prompt));
        let outcome = prompt.map(|prompt| self.test(prompt));
        let is_called = outcome.is_some_and(|it| it.verdict == Verdict::Called && it.is_fired(id));
        let mut stopped = entry.reason.clone().filter(|_| !is_brought_in && !is_called);
        let mut is_reached = true;
        let links = STAGES.map(|(stage, _)| {
            let check = match stage {
                _ if !is_reached => None,
                _ if stopped.is_some() && stage == Stage::of(&entry.status) => {
                    stopped.take().map(Err)
                }
                Stage::Found => Some(Ok(library.shorten(&entry.path))),
                Stage::Parsed => Some(parsed(library, id)),
                Stage::Listed | Stage::WithinBudget if is_called => {
                    Some(Ok("a direct call does not need it".into()))
                }
                Stage::Listed if is_brought_in => {
                    Some(Ok("the prompt names a matching file".into()))
                }
                Stage::Ranked => prompt.map(|prompt| self.ranked(id, prompt)),
                _ => Some(Ok(String::new())),
            };
            let (state, detail, remedy) = match check {
                Some(Ok(detail)) => (State::Holds, detail, None),
                Some(Err(Reason { cause, remedy })) => (State::Broken, cause, Some(remedy)),
                None if is_reached => {
                    (State::NotReached, "give a prompt to test this".into(), None)
                }
                None => (State::NotReached, String::new(), None),
            };
            // A skill without its description still competes by name, so its rank is worth knowing.
            let competes = stage == Stage::of(&entry.status) && entry.status.is_in_listing();
            is_reached &= state == State::Holds || competes;
            Link { stage, state, detail, remedy }
        });
        links.into()
    }

    fn ranked(&self, id: SkillId, prompt: &str) -> Result<String, Reason> {
        let (outcome, entry) = (self.test(prompt), &self.library.entries[id]);
        let (score, headline) = (percent(outcome.score_of(id)), outcome.headline(&self.library));
        let mut detail = format!("{score} (an estimate); {headline}");
        if outcome.is_fired(id) {
            return Ok(detail);
        }
        if entry.status.is_over_budget() {
            let in_full = self.test_in_full(prompt);
            detail +=
                &format!("; with its description it would score {}", percent(in_full.score_of(id)));
            if in_full.is_fired(id) {
                return Err(Reason::new(detail, "get its description into the budget"));
            }
        }
        let evidence = self.explain(prompt, ListedSkill::Own(id), Monitor::none());
        let against = |it: &Evidence| Some(it.of_part(Part::Description, false).next()?.clone());
        let remedy = match (evidence.as_ref().and_then(against), outcome.fires.first()) {
            _ if entry.status == Status::NameOnly => {
                "get its description listed, or give it a name that says what it is for".into()
            }
            (Some(sentence), _) if sentence.without >= 0.5 => {
                format!(
                    "{} rules this prompt out ({}); narrow it, unless that is meant",
                    sentence.quoted(),
                    sentence.consequence()
                )
            }
            (_, Some(&winner)) => format!(
                "say in the description what sets it apart from {}",
                self.library.name_of(winner)
            ),
            _ => "if it should cover this kind of request, describe that occasion in a sentence"
                .into(),
        };
        Err(Reason::new(detail, remedy))
    }
}

fn parsed(library: &Library, id: SkillId) -> Result<String, Reason> {
    let (entry, reader) = (&library.entries[id], library.profile().reader);
    if let Some(reason) = library.misreading(id) {
        return Err(reason);
    }
    let text = &entry.skill().text;
    let written = Written::find(text).and_then(|it| Some(it.field("description")?.meant(text)));
    match (written, &entry.reading.declared_description) {
        (Some(Typed::Text(meant)), Some(read)) if differs(&meant, read) => Err(Reason::new(
            format!("{reader} gets only this of the description: {read}"),
            "`skilltui lint` shows the fix",
        )),
        _ if !entry.reading.is_described && entry.status != Status::NoDescription => {
            Err(Reason::new(
                format!(
                    "it has no usable description, so {reader} gets: {}",
                    entry.reading.description
                ),
                "give it a description that says what it does and when to use it",
            ))
        }
        _ => Ok(String::new()),
    }
}
