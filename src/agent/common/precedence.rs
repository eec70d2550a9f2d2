//! The steps from finds to statuses that several agents take alike.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::agent::{
    Assumptions, Bundled, Entry, Environment, Found, Kind, Reason, SkillId, Status, Switch,
};

/// A rule of thumb for text that skilltui knows only the size of.
pub const CHARACTERS_PER_TOKEN: usize = 4;

pub fn entries(found: &[Arc<Found>]) -> Vec<Entry> {
    found.iter().cloned().map(Entry::new).collect()
}

/// The skills that have passed every step so far, in the order in which they were found.
pub fn listed(entries: &[Entry]) -> Vec<SkillId> {
    let listed = SkillId::enumerate(entries).filter(|(_, entry)| entry.status == Status::Listed);
    listed.map(|(id, _)| id).collect()
}

/// Gives each key to the first of `order` that has it. Returns each loser with its winner.
pub fn first_wins<K: Eq + Hash>(
    order: impl IntoIterator<Item = SkillId>,
    key: impl Fn(SkillId) -> K,
) -> Vec<(SkillId, SkillId)> {
    let mut winners = FxHashMap::default();
    let losers = order.into_iter().filter_map(|id| match winners.entry(key(id)) {
        Occupied(winner) => Some((id, *winner.get())),
        Vacant(slot) => {
            slot.insert(id);
            None
        }
    });
    losers.collect()
}

/// Marks each loser as shadowed by its winner, or as its duplicate if they are one file.
pub fn shadow(entries: &mut [Entry], losers: &[(SkillId, SkillId)], environment: &Environment) {
    for &(loser, winner) in losers {
        let status = match entries[loser].real_path == entries[winner].real_path {
            true => Status::Duplicate { of: winner },
            false => Status::Shadowed { by: winner },
        };
        let reason = shadowing(&status, &entries[winner], environment);
        entries[loser].set_status(status, reason);
    }
}

/// Why a skill that is shadowed by `winner`, or is its duplicate, does not load.
pub fn shadowing(status: &Status, winner: &Found, environment: &Environment) -> Reason {
    let path = environment.shorten(&winner.path);
    match status {
        Status::Duplicate { .. } => Reason::new(
            format!("it is the same file as {path}, which loads once"),
            format!("call it {}, or remove one link", winner.name),
        ),
        _ if winner.kind == Kind::Command => Reason::new(
            format!("shadowed by the {} command at {path}", winner.scope.label()),
            format!("remove or rename {path}; a skill needs no command to be called by name"),
        ),
        _ => Reason::new(
            format!("shadowed by the {} skill at {path}", winner.scope.label()),
            "rename or remove one of the two",
        ),
    }
}

/// Why `name` is off: by a what-if, or else by the `setting` in `file`.
pub fn switched_off(
    name: &str,
    (setting, file): (&str, Option<&Path>),
    assumptions: &Assumptions,
    environment: &Environment,
) -> Option<Reason> {
    match assumptions.switches.get(name) {
        Some(Switch::On) => None,
        Some(_) => Some(Reason::new("it is assumed to be switched off", "switch it on")),
        None => file.map(|file| {
            let cause = format!("{setting} in {} switches it off", environment.shorten(file));
            Reason::new(cause, "remove that entry from the file")
        }),
    }
}

/// Gives `status` to each skill that is still listed and for which there is a `reason`.
pub fn exclude(
    entries: &mut [Entry],
    status: Status,
    reason: impl Fn(SkillId, &Entry) -> Option<Reason>,
) {
    for (id, entry) in SkillId::enumerate(entries) {
        if entry.status == Status::Listed
            && let Some(reason) = reason(id, entry)
        {
            entry.set_status(status.clone(), reason);
        }
    }
}

/// A bundled skill of which only the name is known.
pub fn bundled(name: &str, is_on: bool) -> Bundled {
    let status = if is_on { Status::Listed } else { Status::Off };
    Bundled { name: name.into(), text: None, status }
}
