//! Which skill `/name` loads.

use super::release;
use super::setup::ClaudeSetup;
use crate::agent::listing::{blocked, callable};
use crate::agent::{Entry, Kind, ListedSkill, Refusal, Resolution, SkillId, Status, Switch};

/// The user's skill that answers to a name, whether or not it can be called.
pub fn answering(resolution: &Resolution, name: &str) -> Option<SkillId> {
    let skills = || SkillId::enumerate(&resolution.entries);
    let present = || skills().filter(|(_, entry)| is_present(entry));
    let is_claude_codes = release::is_built_in_command(name)
        || resolution.bundled.iter().any(|bundled| bundled.name == name);
    let has_alias = |(_, entry): &(_, &Entry)| {
        let has_name_field = entry.kind == Kind::Skill || entry.plugin().is_some();
        let bare = entry.reading.declared_name.as_deref().filter(|_| has_name_field);
        entry.alias.as_deref() == Some(name) || (bare == Some(name) && !is_claude_codes)
    };
    let has_name = |(_, entry): &(_, &Entry)| entry.name == name;
    let found = present().find(has_name).or_else(|| present().find(has_alias));
    found.or_else(|| skills().find(has_name)).map(|(id, _)| id)
}

pub fn called(
    setup: &ClaudeSetup,
    resolution: &Resolution,
    name: &str,
) -> Result<ListedSkill, Refusal> {
    let own = answering(resolution, name).ok_or(Refusal::Unknown).and_then(|id| {
        let entry = &resolution.entries[id];
        let switch = setup.settings.switch(&entry.name).filter(|_| !entry.status.is_loaded());
        let is_off = entry.status == Status::Off
            || (entry.plugin().is_none() && matches!(switch, Some((Switch::Off, ..))));
        if is_present(entry) && !is_off { callable(id, entry) } else { Err(blocked(entry)) }
    });
    let is_on = |status: &Status| status.is_loaded() && *status != Status::Off;
    let bundled = resolution.bundled.iter().position(|it| it.name == name && is_on(&it.status));
    own.or_else(|refusal| bundled.map(ListedSkill::Bundled).ok_or(refusal))
}

fn is_present(entry: &Entry) -> bool {
    entry.status.is_read() && entry.condition.is_none()
}
