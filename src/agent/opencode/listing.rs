//! From OpenCode's finds to its listing. It has no budget.

use std::sync::Arc;

use super::config::Config;
use super::release::{BUNDLED, FIXED_TEXT};
use crate::agent::common::precedence::{self, CHARACTERS_PER_TOKEN, exclude};
use crate::agent::common::xml::{escape, skill_element};
use crate::agent::{Assumptions, Found, Listing, Reason, Resolution, Setup, Status, Switch};
use crate::base::text::collate;

pub fn resolve(found: &[Arc<Found>], config: &Config, assumptions: &Assumptions) -> Resolution {
    let environment = &config.environment;
    let mut entries = precedence::entries(found);
    for entry in &mut entries {
        let location = escape(&entry.path.to_string_lossy(), "&#39;");
        entry.full_line = skill_element("  ", &entry.name, &entry.description, &location);
    }

    // It reads every file at once, and the read that ends last wins: as a rule, the one begun last.
    let loaded = precedence::listed(&entries);
    let losers = precedence::first_wins(loaded.iter().rev().copied(), |id| &found[id].name);
    precedence::shadow(&mut entries, &losers, environment);
    let mut caveats = Vec::new();
    for (loser, winner) in losers {
        if entries[loser].skill().text == entries[winner].skill().text {
            continue;
        }
        for (own, other) in [(loser, winner), (winner, loser)] {
            let other = environment.shorten(&entries[other].path);
            let cause =
                format!("{other} has the same name, and which one wins varies from run to run");
            entries[own].race = Some(Reason::new(cause, "rename or remove one of the two"));
        }
        let name = &entries[winner].name;
        caveats.push(format!(
            "different skills are named {name}, and which one OpenCode lists is a race"
        ));
    }
    caveats.dedup();

    let is_hidden = |name: &str| match assumptions.switches.get(name) {
        Some(switch) => *switch != Switch::On,
        None => config.denial(name).is_some(),
    };
    if config.denies_tool() {
        let reason = Reason::new(
            "`permission` or `tools` in opencode.json takes the skill tool away",
            "allow `skill` there",
        );
        exclude(&mut entries, Status::Denied, |_, _| Some(reason.clone()));
    }
    // Each skill stays a command, whatever the model may use.
    exclude(&mut entries, Status::UserOnly, |_, entry| {
        is_hidden(&entry.name).then(|| {
            let pattern = config.denial(&entry.name).map_or(&entry.name, |rule| &rule.pattern);
            Reason::new(
                format!("permission.skill in opencode.json denies \"{pattern}\""),
                format!("add \"{}\": \"allow\" after that rule", entry.name),
            )
        })
    });
    exclude(&mut entries, Status::NoDescription, |_, entry| {
        let cause = "a skill without a description is not listed";
        (!entry.reading.is_described).then(|| Reason::new(cause, "give it a description"))
    });
    let mut order = precedence::listed(&entries);
    order.sort_by(|&a, &b| collate(&entries[a].name, &entries[b].name));

    let (name, size) = BUNDLED;
    let is_replaced = loaded.iter().any(|&id| entries[id].name == name);
    let is_on = !is_replaced && !is_hidden(name) && !assumptions.without_bundled;
    let characters = if config.denies_tool() { 0 } else { FIXED_TEXT + usize::from(is_on) * size };
    let bundled_tokens = characters / CHARACTERS_PER_TOKEN;
    Resolution {
        model: config.model(assumptions.model.as_deref()),
        entries,
        bundled: vec![precedence::bundled(name, is_on)],
        listing: Listing { order, bundled_tokens, caveats, ..Listing::default() },
    }
}
