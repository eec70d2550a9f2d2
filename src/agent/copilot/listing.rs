//! From Copilot CLI's finds to its listing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::budget;
use super::release::BUNDLED;
use super::settings::Settings;
use crate::agent::common::precedence::{self, exclude};
use crate::agent::common::xml::{escape, skill_element};
use crate::agent::{
    Assumptions, Entry, Found, Kind, ListedSkill, Listing, Reason, Resolution, Scope, SkillId,
    Status,
};

pub fn resolve(
    found: &[Arc<Found>],
    roots: &[PathBuf],
    settings: &Settings,
    assumptions: &Assumptions,
) -> Resolution {
    let environment = &settings.environment;
    let mut entries = precedence::entries(found);
    settle_names(&mut entries, settings);
    let switched_off = |name: &str| {
        let setting = ("disabledSkills", settings.switched_off_in(name));
        precedence::switched_off(name, setting, assumptions, environment)
    };
    let bundled = BUNDLED.map(|(name, _)| {
        let is_replaced = entries.iter().any(|it| it.status.is_loaded() && it.name == name);
        precedence::bundled(
            name,
            !is_replaced && !assumptions.without_bundled && switched_off(name).is_none(),
        )
    });
    exclude(&mut entries, Status::Off, |_, entry| {
        switched_off(&entry.name).or_else(|| switched_off(&entry.reading.name))
    });
    exclude(&mut entries, Status::ManualOnly, |_, entry| {
        entry.reading.is_manual_only.then(|| {
            let remedy = format!("remove that field, or call it as /{}", entry.name);
            Reason::new("disable-model-invocation hides it from Copilot", remedy)
        })
    });
    for entry in &mut entries {
        let [name, description] = [&entry.name, &entry.description].map(|it| escape(it, "&apos;"));
        entry.full_line = skill_element("", &name, &description, location(&entry.scope));
    }

    // Each unbroken run of skills from one kind of source is sorted by name.
    let mut order = precedence::listed(&entries);
    let source = |id: SkillId| {
        let (entry, root) = (&entries[id], &*roots[id]);
        let place = match entry.scope {
            Scope::Project => root.ancestors().nth(2).filter(|project| *project == environment.cwd),
            Scope::Personal => Some(root),
            _ => None::<&Path>,
        };
        (entry.kind, entry.scope.label(), place)
    };
    for run in order.chunk_by_mut(|&a, &b| source(a) == source(b)) {
        run.sort_by_key(|&id| &entries[id].name);
    }
    let (skills, commands) =
        order.split_at(order.partition_point(|&id| entries[id].kind == Kind::Skill));
    let listed_bundled = (0..BUNDLED.len()).filter(|&at| bundled[at].status == Status::Listed);
    let mut queue: Vec<_> = skills.iter().copied().map(ListedSkill::Own).collect();
    queue.extend(listed_bundled.map(ListedSkill::Bundled));
    queue.extend(commands.iter().copied().map(ListedSkill::Own));

    let model = settings.model(assumptions.model.as_deref());
    let mut resolution =
        Resolution { model, entries, bundled: bundled.into(), listing: Listing::default() };
    let limit = assumptions.budget.unwrap_or_else(|| settings.budget());
    budget::apply(&mut resolution, &queue, limit, assumptions.ignore_budget);
    resolution
}

/// The first of a name wins. But where plugins share one, each skill gets its plugin's prefix.
fn settle_names(entries: &mut [Entry], settings: &Settings) {
    let loaded = precedence::listed(entries);
    let clashes = precedence::first_wins(loaded.iter().copied(), |id| &entries[id].name);
    let is_between_plugins = |&(a, b): &(SkillId, SkillId)| {
        entries[a].plugin().zip(entries[b].plugin()).is_some_and(|(a, b)| a != b)
    };
    let shared: FxHashSet<_> =
        clashes.into_iter().filter(is_between_plugins).flat_map(<[_; 2]>::from).collect();
    for id in shared {
        let plugin = entries[id].plugin().map_or("", |plugin| &plugin.name);
        let name = format!("{plugin}:{}", entries[id].name);
        entries[id].rename(name);
    }
    let losers = precedence::first_wins(loaded, |id| &entries[id].name);
    precedence::shadow(entries, &losers, &settings.environment);
}

fn location(scope: &Scope) -> &'static str {
    match scope {
        Scope::Project => "project",
        Scope::Plugin(_) => "plugin",
        Scope::Custom => "custom",
        Scope::Managed | Scope::Personal | Scope::Synced | Scope::Path => "user",
    }
}
