//! Judges a skill's coming, going and change of status.

use super::pairing::Pair;
use super::report::{Change, Level};
use super::sides::Sides;
use crate::agent::{Obstacle, Status};

pub fn check(sides: &Sides, pair: Pair) -> Vec<Change> {
    let old = pair.before.map(|id| &sides.before.library.entries[id]);
    let Some(new) = pair.after.map(|id| &sides.after.library.entries[id]) else {
        return vec![Change::new(Level::Warning, "status", "the skill is gone")];
    };
    let renamed = old.filter(|old| old.name != new.name).map(|old| {
        let call = sides.before.library.spell_call(&old.name);
        Change::new(Level::Note, "status", format!("it was called {call}"))
    });
    let was = old.map_or(&Status::Listed, |old| &old.status);
    if was.label() == new.status.label() {
        return Vec::from_iter(renamed);
    }
    // In a listing that was over its budget already, any edit may change who loses.
    let did_fit =
        sides.before.library.over_budget() == 0 && sides.before.library.asked().next().is_some();
    let (level, check) = match &new.status {
        Status::Listed => (Level::Improvement, "status"),
        _ if !was.is_loaded() => (Level::Note, "status"),
        now if now.is_over_budget() && did_fit => (Level::Regression, "budget"),
        now if now.is_over_budget() => (Level::Warning, "budget"),
        Status::NotLoaded(Obstacle::NotOffered(_) | Obstacle::Disabled(_)) => {
            (Level::Warning, "status")
        }
        Status::NotLoaded(_) | Status::Shadowed { .. } | Status::NoDescription if old.is_some() => {
            (Level::Regression, "status")
        }
        _ if old.is_none() => (Level::Note, "status"),
        _ => (Level::Warning, "status"),
    };
    let turn = match old {
        Some(_) => format!("it was {}, and is now {}", was.label(), new.status.label()),
        None => format!("it is {}", new.status.label()),
    };
    let cause = new.reason.as_ref().map(|reason| format!(": {}", reason.cause));
    let change = Change::new(level, check, turn + &cause.unwrap_or_default());
    renamed.into_iter().chain([change]).collect()
}
