//! From Gemini CLI's finds to its listing. It has no budget.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::release::{BUNDLED, FIXED_TEXT};
use super::settings::Settings;
use crate::agent::common::precedence::{self, CHARACTERS_PER_TOKEN, exclude};
use crate::agent::common::xml::skill_element;
use crate::agent::{Assumptions, Found, Listing, Reason, Resolution, Setup, SkillId, Status};

pub fn resolve(found: &[Arc<Found>], settings: &Settings, assumptions: &Assumptions) -> Resolution {
    let environment = &settings.environment;
    let mut entries = precedence::entries(found);
    for entry in &mut entries {
        let location = entry.path.to_string_lossy();
        entry.full_line = skill_element("  ", &entry.name, &entry.description, &location);
    }

    // A later skill replaces one of the same name, and takes its place in the order.
    let loaded = precedence::listed(&entries);
    let name = |id: SkillId| &*found[id].name;
    let mut places = FxHashMap::default();
    let names = BUNDLED.iter().map(|(name, _)| *name).chain(loaded.iter().copied().map(name));
    for (place, name) in names.enumerate() {
        places.entry(name).or_insert(place);
    }
    let replaced = precedence::first_wins(loaded.iter().rev().copied(), name);
    precedence::shadow(&mut entries, &replaced, environment);

    let all_off = settings.layers.switches_off("/skills/enabled").map(|file| {
        let cause =
            format!("skills.enabled in {} switches all skills off", environment.shorten(file));
        Reason::new(cause, "remove that entry from the file")
    });
    let switched_off = |name: &str| {
        let setting = ("skills.disabled", settings.switched_off_in(name));
        all_off
            .clone()
            .or_else(|| precedence::switched_off(name, setting, assumptions, environment))
    };
    exclude(&mut entries, Status::Off, |_, entry| switched_off(&entry.name));
    let mut order = precedence::listed(&entries);
    order.sort_by_key(|&id| places[name(id)]);

    let bundled = BUNDLED.map(|(own, _)| {
        let is_replaced = loaded.iter().any(|&id| name(id) == own);
        precedence::bundled(
            own,
            !is_replaced && !assumptions.without_bundled && switched_off(own).is_none(),
        )
    });
    let listed_bundled = bundled.iter().zip(BUNDLED).filter(|(it, _)| it.status == Status::Listed);
    let sizes =
        listed_bundled.map(|(it, (_, size))| skill_element("  ", &it.name, "", "").len() + size);
    let characters = if all_off.is_some() { 0 } else { FIXED_TEXT + sizes.sum::<usize>() };
    let race = "the order of one folder's skills is a race in Gemini CLI, so neighbours may swap";
    let listing = Listing {
        caveats: Vec::from_iter((order.len() > 1).then(|| race.into())),
        order,
        bundled_tokens: characters / CHARACTERS_PER_TOKEN,
        ..Listing::default()
    };
    let model = settings.model(assumptions.model.as_deref());
    Resolution { model, entries, bundled: bundled.into(), listing }
}
