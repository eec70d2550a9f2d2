//! How much of one skill one agent's model sees.

use crate::agent::{AGENTS, Entry, Reason, Status};
use crate::skill::written::differs;

/// The most comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Full,
    /// The start of its description, or a garbled one.
    Part,
    Name,
    /// It loads, but is not in the listing.
    Hidden,
    Nothing,
}

impl Extent {
    pub const ALL: [Self; 5] = [Self::Full, Self::Part, Self::Name, Self::Hidden, Self::Nothing];

    /// Its name in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Part => "part",
            Self::Name => "name",
            Self::Hidden => "hidden",
            Self::Nothing => "nothing",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Full => "in full",
            Self::Part => "in part",
            Self::Name => "by name",
            Self::Hidden => "hidden",
            Self::Nothing => "not loaded",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sight {
    /// The status, as `list` gives it.
    pub status: &'static str,
    pub extent: Extent,
    /// Why the model gets less than the whole description, or why that varies from run to run.
    pub reason: Option<Reason>,
    /// `None` where the agent finds no copy.
    pub entry: Option<Entry>,
}

impl Sight {
    pub(super) fn of(entry: &Entry) -> Self {
        let is_cut = entry.description.ends_with(['…', '.'])
            && entry.description.chars().count() < entry.reading.description.chars().count()
            && differs(&entry.reading.description, &entry.description);
        let cut = is_cut.then(|| {
            let cause = "its description is longer than the listing allows, and loses its end";
            Reason::new(cause, "shorten it")
        });
        let loss = entry.reading.misreading.clone().or(cut);
        let extent = match &entry.status {
            Status::Listed if loss.is_none() => Extent::Full,
            Status::Listed | Status::Cut => Extent::Part,
            Status::Dropped | Status::NameOnly => Extent::Name,
            status if status.is_loaded() => Extent::Hidden,
            _ => Extent::Nothing,
        };
        let reason = entry.reason.clone().or(loss).or(entry.race.clone());
        Self { status: entry.status.label(), extent, reason, entry: Some(entry.clone()) }
    }

    pub(super) fn unfound(reason: Reason) -> Self {
        Self { status: "not-loaded", extent: Extent::Nothing, reason: Some(reason), entry: None }
    }

    /// The remedy for `count` skills with this reason, so without this one's name in a call.
    pub fn remedy_for(&self, count: usize) -> String {
        let remedy = self.reason.as_ref().map_or("", |reason| &reason.remedy);
        let Some(entry) = self.entry.as_ref().filter(|_| count > 1) else { return remedy.into() };
        let unnamed = |remedy: String, sigil| {
            remedy.replace(&format!(" {sigil}{}", entry.name), &format!(" {sigil}NAME"))
        };
        AGENTS.iter().map(|agent| agent.profile().sigil).fold(remedy.into(), unnamed)
    }

    /// The status, and with it what a status of `listed` leaves unsaid.
    pub fn word(&self) -> &'static str {
        match (&self.entry, self.extent) {
            (Some(entry), Extent::Part) if entry.reading.misreading.is_some() => "misread",
            (_, Extent::Part) => "cut",
            _ => self.status,
        }
    }
}
