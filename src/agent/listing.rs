//! What an agent sends of a whole library, and how it shares out its budget.

use super::{Bundled, Entry, ListedSkill, Model, Refusal, SkillId, Status};

/// Everything that an agent makes of the skills found.
#[derive(Clone, Debug)]
pub struct Resolution {
    pub model: Model,
    /// One for each skill found, by `SkillId`.
    pub entries: Vec<Entry>,
    pub bundled: Vec<Bundled>,
    pub listing: Listing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The user's lines before the skills', such as Codex's table of roots.
    pub header: Vec<String>,
    /// The user's skills that have lines of their own, as sent.
    pub order: Vec<SkillId>,
    /// A line after them, such as Copilot CLI's names without room.
    pub footer: Option<String>,
    /// An estimate of the tokens in the agent's own part: bundled skills, and any fixed text.
    pub bundled_tokens: usize,
    /// `None` for an agent that sends everything.
    pub budget: Option<Budget>,
    /// What the user should know about the listing as a whole.
    pub caveats: Vec<String>,
}

/// All sizes are in `unit`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    pub limit: usize,
    /// In the plural, as JSON has it. Text takes [`Self::unit_label`].
    pub unit: &'static str,
    /// The size as sent. It passes the limit where the agent sends names regardless.
    pub used: usize,
    /// The size with every skill in full.
    pub needed: usize,
    /// The bundled skills' part of `used`, but for any claims of theirs.
    pub bundled: usize,
    /// The part of `used` that the user's lines take without their descriptions.
    pub names: usize,
    /// In order of priority.
    pub claims: Vec<Claim>,
    /// How to raise the limit towards `needed`, and the limit that this gives.
    pub raise: (String, usize),
    /// How to do without the bundled skills.
    pub without_bundled: String,
}

impl Budget {
    /// Columns are characters to a user, as in the name of Claude Code's own setting.
    pub fn unit_label(&self) -> &'static str {
        if self.unit_note().is_some() { "characters" } else { self.unit }
    }

    /// What the label leaves unsaid.
    pub fn unit_note(&self) -> Option<&'static str> {
        (self.unit == "columns").then_some("A Chinese or other wide character counts as 2.")
    }
}

/// One skill's claim on the budget.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub skill: ListedSkill,
    /// What its line takes without the description.
    pub bare: usize,
    /// What the description adds to that.
    pub width: usize,
    /// Uses, fading with time, for an agent that grants by them.
    pub usage: f64,
}

impl Resolution {
    /// The user's part of the listing, exactly as sent. An item may span several lines.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let Listing { header, order, footer, .. } = &self.listing;
        let own = order.iter().filter_map(|&id| self.entries[id].line());
        header.iter().map(String::as_str).chain(own).chain(footer.as_deref())
    }

    pub fn name_of(&self, skill: ListedSkill) -> &str {
        match skill {
            ListedSkill::Own(id) => &self.entries[id].name,
            ListedSkill::Bundled(position) => &self.bundled[position].name,
        }
    }

    pub fn status_of(&self, skill: ListedSkill) -> &Status {
        match skill {
            ListedSkill::Own(id) => &self.entries[id].status,
            ListedSkill::Bundled(position) => &self.bundled[position].status,
        }
    }

    /// The usual rule for an explicit call: the loaded skill of exactly that name.
    pub(super) fn called(&self, name: &str) -> Result<ListedSkill, Refusal> {
        let named = SkillId::enumerate(&self.entries).filter(|(_, entry)| entry.name == name);
        let best = named.min_by_key(|(_, it)| (!it.status.is_loaded(), it.status == Status::Off));
        let is_on = |status: &Status| status.is_loaded() && *status != Status::Off;
        let bundled = self.bundled.iter().position(|it| it.name == name && is_on(&it.status));
        match (best, bundled) {
            (Some((id, entry)), _) if is_on(&entry.status) => callable(id, entry),
            (_, Some(position)) => Ok(ListedSkill::Bundled(position)),
            (Some((_, entry)), None) => Err(blocked(entry)),
            (None, None) => Err(Refusal::Unknown),
        }
    }
}

pub(super) fn callable(id: SkillId, entry: &Entry) -> Result<ListedSkill, Refusal> {
    match entry.reading.is_user_invocable {
        true => Ok(ListedSkill::Own(id)),
        false => Err(Refusal::Blocked("its user-invocable field leaves it to the model".into())),
    }
}

pub(super) fn blocked(entry: &Entry) -> Refusal {
    Refusal::Blocked(entry.reason.clone().map(|reason| reason.cause).unwrap_or_default())
}
