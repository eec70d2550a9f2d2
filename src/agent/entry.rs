//! What becomes of each skill under precedence, the settings and the budget.

use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use super::{Found, Obstacle, Reason};

/// A skill's place in one revision of a library. What-ifs and drafts keep it; a reload may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(usize);

impl SkillId {
    /// This skill's item in a list that may be of another revision.
    pub fn of<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.0)
    }

    /// Each item of a list that has one for every skill, with that skill's id.
    pub fn enumerate<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (SkillId, T)> {
        items.into_iter().enumerate().map(|(position, item)| (Self(position), item))
    }
}

macro_rules! indexed_by_skill {
    ($($list:ty),*) => {$(
        impl<T> Index<SkillId> for $list {
            type Output = T;

            fn index(&self, id: SkillId) -> &T {
                &self[id.0]
            }
        }

        impl<T> IndexMut<SkillId> for $list {
            fn index_mut(&mut self, id: SkillId) -> &mut T {
                &mut self[id.0]
            }
        }
    )*};
}
indexed_by_skill!([T], Vec<T>);

/// Whose line of the listing it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListedSkill {
    Own(SkillId),
    /// By position among the agent's bundled skills.
    Bundled(usize),
}

impl ListedSkill {
    pub fn id(self) -> Option<SkillId> {
        match self {
            Self::Own(id) => Some(id),
            Self::Bundled(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The model sees its name and description.
    Listed,
    /// The model sees only the start of its description, because the budget ran out.
    Cut,
    /// The model sees only its name, because the budget ran out.
    Dropped,
    /// The model sees not even its name, because the budget ran out.
    Omitted,
    /// The model sees only its name, because of the settings.
    NameOnly,
    /// It joins the listing once the model touches a matching file.
    Conditional,
    /// Its author hides it from the model.
    ManualOnly,
    /// The settings hide it from the model.
    UserOnly,
    /// It is hidden from the model for want of a description.
    NoDescription,
    /// The settings take the whole listing away.
    Denied,
    Off,
    /// Another skill has its name.
    Shadowed {
        by: SkillId,
    },
    /// It is the same file as another, which loads once.
    Duplicate {
        of: SkillId,
    },
    NotLoaded(Obstacle),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub found: Arc<Found>,
    pub status: Status,
    /// Why the model does not get the whole description. `None` when it is listed.
    pub reason: Option<Reason>,
    /// Set when the agent's own result varies from run to run, so that `status` is only likely.
    pub race: Option<Reason>,
    /// A second name that calls it.
    pub alias: Option<String>,
    /// The name part of its line: `name`, or `name (alias)`.
    pub label: String,
    /// What its line says when there is room: the description, within the agent's limit.
    pub description: String,
    /// The bytes of `description` that are sent while it is in the listing.
    pub(super) sent: usize,
    /// Whether the settings keep the description out, however much room there is.
    pub(super) is_bare: bool,
    /// Its entry in the listing with the whole description, whether or not it is sent so.
    pub full_line: String,
    /// Its entry as sent, where that is less.
    pub(super) short_line: Option<String>,
}

/// A skill that comes with the agent. skilltui ships only its name and its size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundled {
    pub name: String,
    /// What its line holds after the name, where that is known. Only then can it compete.
    pub text: Option<String>,
    pub status: Status,
}

impl Deref for Entry {
    type Target = Found;

    fn deref(&self) -> &Found {
        &self.found
    }
}

impl Entry {
    /// Listed in full, unless something stops it from loading. The agent has yet to spell its line.
    pub(super) fn new(found: Arc<Found>) -> Self {
        let rejection = || found.reading.rejection.clone().map(|it| Obstacle::Rejected(it.reason));
        let obstacle = found.obstacle.clone().or_else(rejection);
        Self {
            reason: obstacle.as_ref().map(|obstacle| obstacle.reason(&found.path)),
            status: obstacle.map_or(Status::Listed, Status::NotLoaded),
            race: None,
            alias: None,
            label: found.name.clone(),
            description: found.reading.description.clone(),
            sent: usize::MAX,
            is_bare: false,
            full_line: String::new(),
            short_line: None,
            found,
        }
    }

    pub(super) fn set_status(&mut self, status: Status, reason: Reason) {
        (self.status, self.reason) = (status, Some(reason));
    }

    /// Sends only `bytes` of the description, in this line.
    pub(super) fn shorten(&mut self, bytes: usize, line: String) {
        (self.sent, self.short_line) = (bytes, Some(line));
    }

    pub(super) fn rename(&mut self, name: String) {
        self.label.clone_from(&name);
        Arc::make_mut(&mut self.found).name = name;
    }

    /// Its entry in the listing exactly as sent, if it has one.
    pub fn line(&self) -> Option<&str> {
        self.status
            .is_in_listing()
            .then(|| self.short_line.as_ref().unwrap_or(&self.full_line).as_str())
    }

    /// The description as the model would get it if there were no budget.
    pub fn unbudgeted_description(&self) -> &str {
        if self.is_bare { "" } else { &self.description }
    }

    /// The name that opens its line in the listing.
    pub fn listed_name(&self) -> &str {
        if self.is_synced {
            self.label.split(" (").next().unwrap_or(&self.label)
        } else {
            &self.name
        }
    }

    /// As much of the description as the model gets while the skill is in the listing.
    pub fn sent_description(&self) -> &str {
        let whole = self.unbudgeted_description();
        &whole[..self.sent.min(whole.len())]
    }
}

impl Status {
    /// Whether the listing has a line for it.
    pub fn is_in_listing(&self) -> bool {
        matches!(self, Self::Listed | Self::Cut | Self::Dropped | Self::NameOnly)
    }

    /// Whether the model would get more of it if the budget were larger.
    pub fn is_over_budget(&self) -> bool {
        matches!(self, Self::Cut | Self::Dropped | Self::Omitted)
    }

    /// Whether the agent reads it, even if another has its name.
    pub fn is_read(&self) -> bool {
        !matches!(self, Self::NotLoaded(_) | Self::Duplicate { .. })
    }

    /// Whether the agent holds it under its name, even if hidden or switched off.
    pub fn is_loaded(&self) -> bool {
        self.is_read() && !matches!(self, Self::Shadowed { .. })
    }

    /// Its name in the list and in JSON.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Cut => "cut",
            Self::Dropped => "dropped",
            Self::Omitted => "omitted",
            Self::NameOnly => "name-only",
            Self::Conditional => "conditional",
            Self::ManualOnly => "manual-only",
            Self::UserOnly => "user-invocable-only",
            Self::NoDescription => "no-description",
            Self::Denied => "denied",
            Self::Off => "off",
            Self::Shadowed { .. } => "shadowed",
            Self::Duplicate { .. } => "duplicate",
            Self::NotLoaded(_) => "not-loaded",
        }
    }
}
