//! Which of the skills found load, which are hidden, and which get the name that several want.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::setup::ClaudeSetup;
use super::{obstacles, reasons, release};
use crate::agent::{Assumptions, Entry, Found, SkillId, Status, Switch};

/// Gives each find its status and its alias, but for the budget.
pub fn resolve(setup: &ClaudeSetup, found: &[Arc<Found>], assumptions: &Assumptions) -> Vec<Entry> {
    let mut entries: Vec<_> = found.iter().cloned().map(Entry::new).collect();
    let mut files = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    let mut listed = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    let mut loaded = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    for (id, own) in SkillId::enumerate(found).filter(|(_, own)| own.obstacle.is_none()) {
        if let Some(plugin) = own.plugin().filter(|it| assumptions.without_plugins.contains(&it.id))
        {
            let obstacle =
                obstacles::plugin_disabled(&plugin.id, &setup.settings, &setup.environment);
            let reason = obstacle.reason(&own.path);
            entries[id].set_status(Status::NotLoaded(obstacle), reason);
            continue;
        }
        let switch =
            own.plugin().map_or_else(|| setup.switch(&own.name, assumptions), |_| Switch::On);
        let alone = status_alone(own, switch, setup.no_listing.is_some());
        let status = match files.entry(own.real_path.as_os_str()) {
            Occupied(first) => Status::Duplicate { of: *first.get() },
            Vacant(slot) => {
                slot.insert(id);
                let by = if own.condition.is_some() {
                    listed.get(&*own.name).copied().unwrap_or(id)
                } else {
                    // A skill that Claude can't see takes the name for `/name`, but not in the listing.
                    let first = *loaded.entry(&*own.name).or_insert(id);
                    if alone.is_in_listing() {
                        *listed.entry(&*own.name).or_insert(id)
                    } else {
                        first
                    }
                };
                if by == id { alone } else { Status::Shadowed { by } }
            }
        };
        let entry = &mut entries[id];
        entry.is_bare = switch == Switch::NameOnly;
        entry.reason = reasons::of_status(setup, own, &status, found);
        entry.status = status;
    }

    let mut taken: FxHashSet<_> = setup.bundled.iter().map(|it| it.name.clone()).collect();
    if setup.bundled.iter().any(|bundled| bundled.name != release::BUNDLED_PLUGIN.0) {
        taken.extend(release::BUNDLED_UNLISTED.iter().map(|name| (*name).to_owned()));
    }
    for (entry, naming) in entries.iter_mut().zip(&setup.namings) {
        let alias = naming.wanted_alias(entry).filter(|alias| {
            entry.status.is_read()
                && entry.condition.is_none()
                && !loaded.contains_key(&**alias)
                && !release::is_built_in_command(alias)
                && taken.insert(alias.clone())
        });
        entry.alias = alias.filter(|_| entry.status.is_loaded());
    }
    entries
}

/// The status of a skill that has no rival for its name.
fn status_alone(found: &Found, switch: Switch, is_denied: bool) -> Status {
    match switch {
        Switch::Off => Status::Off,
        _ if found.reading.is_manual_only => Status::ManualOnly,
        Switch::UserOnly => Status::UserOnly,
        _ if found.plugin().is_some() && !found.reading.is_described => Status::NoDescription,
        _ if is_denied => Status::Denied,
        _ if found.condition.is_some() => Status::Conditional,
        Switch::NameOnly => Status::NameOnly,
        Switch::On => Status::Listed,
    }
}
