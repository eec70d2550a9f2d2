//! Which of the skills found load, which are hidden, and which get the name that several want.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundled::Bundled;
use super::{Entry, Found, Status, Switch, release};

/// Gives each find its status, but for the budget. `switch` is a name's entry in `skillOverrides`.
pub fn resolve(
    found: &[Arc<Found>],
    bundled: &[Bundled],
    switch: impl Fn(&str) -> Switch,
    is_tool_denied: bool,
) -> Vec<Entry> {
    let mut files = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    let mut listed = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    let mut loaded = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    let mut status_of = |index: usize| {
        let found = &found[index];
        if let Some(obstacle) = &found.obstacle {
            return Status::NotLoaded(obstacle.clone());
        }
        match files.entry(found.real_path.as_os_str()) {
            Occupied(first) => return Status::Duplicate { of: *first.get() },
            Vacant(slot) => slot.insert(index),
        };
        let is_plugin = found.plugin().is_some();
        let own = match if is_plugin { Switch::On } else { switch(&found.name) } {
            Switch::Off => Status::Off,
            _ if found.skill.frontmatter.is_hidden_from_model() => Status::ManualOnly,
            Switch::UserOnly => Status::UserOnly,
            _ if is_plugin && !found.is_described => Status::NoDescription,
            _ if is_tool_denied => Status::ToolDenied,
            _ if found.condition.is_some() => Status::Conditional,
            Switch::NameOnly => Status::NameOnly,
            Switch::On => Status::Listed,
        };
        if found.condition.is_some() {
            return listed.get(&*found.name).map_or(own, |&by| Status::Shadowed { by });
        }
        // A skill that Claude can't see takes the name for `/name`, but not in the listing.
        let first = *loaded.entry(&*found.name).or_insert(index);
        let by =
            if own.is_in_listing() { *listed.entry(&*found.name).or_insert(index) } else { first };
        if by == index { own } else { Status::Shadowed { by } }
    };
    let statuses: Vec<_> = (0..found.len()).map(&mut status_of).collect();

    let mut aliases: FxHashSet<&str> = bundled.iter().map(|bundled| &*bundled.name).collect();
    if bundled.iter().any(|bundled| bundled.name != release::BUNDLED_PLUGIN.0) {
        aliases.extend(release::BUNDLED_UNLISTED);
    }
    let entries = found.iter().zip(statuses).map(|(found, status)| {
        let alias = found.wanted_alias.as_deref().filter(|alias| {
            status.is_read()
                && found.condition.is_none()
                && !loaded.contains_key(alias)
                && !release::is_built_in_command(alias)
                && aliases.insert(alias)
        });
        Entry {
            found: found.clone(),
            alias: alias.filter(|_| status.is_loaded()).map(str::to_owned),
            status,
        }
    });
    entries.collect()
}
