//! What other skills take from a skill: its name, its place in the budget, its prompts.

use rustc_hash::FxHashMap;

use super::Diagnostic;
use super::diagnostic::clipped;
use super::rule::rules;
use super::shared::{Shared, are_installed_together, offered_in};
use super::subject::Subject;
use super::twins;
use crate::agent::claude::release;
use crate::agent::{ListedSkill, Status};
use crate::analysis::tester::Tester;
use crate::base::text::thousands;
use crate::library::{Library, SkillId};
use crate::rank::STRONG_OVERLAP;

/// From here on, hardly a word of two descriptions differs.
const NEARLY_EQUAL: f32 = (1.0 + STRONG_OVERLAP) / 2.0;
/// No more of a skill's closest neighbours are compared with it word by word.
const MOST_RIVALS: usize = 8;

rules! {
    SHADOWED: Warning "shadowed",
    "Another skill has the same name, and wins",
    "A managed skill beats a personal one, a personal one the project's, and a skill a command. \
     The loser is not listed, and `/name` does not reach it.";

    NAME_CLASH: Warning "name-clash",
    "The skill is named like a built-in command or a bundled skill",
    "`/name` can then mean only one of the two. A skill named like a bundled one replaces it in \
     the listing. A plugin's skill loses only the short form of its name, and gets a hint.";

    DROPPED_FOR_BUDGET: Warning "dropped-for-budget",
    "The listing has no room for the description",
    "Over budget, Claude sees only the skill's name, and rarely picks it. `skilltui budget` shows \
     who gets the room, and `skilltui fit` plans the change that loses least. One finding \
     stands for all that are dropped, and each plugin of a marketplace is judged as if it alone were installed.";

    STRONG_OVERLAP_RULE: Warning "strong-overlap",
    "Two descriptions say nearly the same",
    "Claude has little to choose between them by, so either may fire. The overlap is an estimate, \
     from their wording; `skilltui overlap` shows the groups. A looser overlap is a hint. Left alone are \
     skills that each name their own product, a skill that hands over to the other by name, and \
     skills in different plugins of a marketplace.";
}

pub(super) fn check(subject: &Subject, entry: SkillId, shared: &Shared) -> Vec<Diagnostic> {
    let library = subject.library;
    let status = &library.entries[entry].status;
    let lost = match status {
        Status::Shadowed { by }
            if !are_installed_together(subject.found, &library.entries[*by]) =>
        {
            None
        }
        Status::Shadowed { .. } => library.entries[entry]
            .reason
            .clone()
            .map(|reason| subject.whole(&SHADOWED, reason.cause, reason.remedy)),
        _ if status.is_over_budget() && !shared.fits_alone(library, entry) => {
            let reader = library.profile().reader;
            let message = match status {
                Status::Cut => {
                    format!("the description is cut for budget, so {reader} sees only its start")
                }
                Status::Omitted => {
                    format!("the skill is left out for budget, so {reader} does not see it")
                }
                _ => {
                    format!("the description is dropped for budget, so {reader} sees only the name")
                }
            };
            let remedy = match library.claude("fit") {
                Ok(_) => "`skilltui fit` plans the change that makes room with the least loss",
                Err(_) => "`skilltui budget` says what would make everything fit",
            };
            Some(subject.whole(&DROPPED_FOR_BUDGET, message, remedy))
        }
        _ => None,
    };
    lost.into_iter().chain(status.is_loaded().then(|| clash(subject)).flatten()).collect()
}

/// Keeps one finding for all the skills that a listing has no room for, as they have one cause.
pub(super) fn fold_dropped(library: &Library, found: &mut Vec<Diagnostic>) {
    let listing = |found: &Diagnostic| {
        let entry = found.entry.filter(|_| *found.rule == DROPPED_FOR_BUDGET)?;
        Some((offered_in(&library.entries[entry]), &*library.entries[entry].name))
    };
    let mut dropped: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (plugin, name) in found.iter().filter_map(listing) {
        dropped.entry(plugin).or_default().push(name);
    }
    found.retain_mut(|found| {
        let Some((plugin, _)) = listing(found) else { return true };
        let Some(names) = dropped.remove(&plugin) else { return false };
        if let others @ [_, ..] = &names[1..] {
            let shown = clipped(&others[..others.len().min(20)].join(", "));
            found.message += &format!("; likewise {} more: {shown}", thousands(others.len()));
        }
        true
    });
}

fn clash(subject: &Subject) -> Option<Diagnostic> {
    let (full, library) = (&subject.found.name, subject.library);
    library.claude("a clash of names").ok()?;
    let short = subject.found.plugin().and_then(|_| Some(full.split_once(':')?.1));
    let name = short.unwrap_or(full);
    let is_bundled = library.bundled.iter().any(|bundled| bundled.name == name);
    let (message, remedy) = match short {
        _ if !is_bundled && !release::is_built_in_command(name) => return None,
        Some(_) => (format!("/{name} is Claude Code's own"), format!("call this one as /{full}")),
        None if is_bundled => (
            format!("the skill replaces Claude Code's bundled skill `{name}`"),
            "rename it, unless that is meant".into(),
        ),
        None => (format!("/{name} is also a command of Claude Code's own"), "rename it".into()),
    };
    Some(subject.at_field(&NAME_CLASH, "name", message, remedy).softened(short.is_some()))
}

/// An entry, and the closest of the skills that it strongly overlaps with.
pub(super) struct Rivalry {
    pub entry: SkillId,
    rival: ListedSkill,
    strength: f32,
}

/// In the order of the entries.
pub(super) fn rivalries(tester: &Tester) -> Vec<Rivalry> {
    let (entries, mut rivalries) = (&tester.library.entries, Vec::new());
    for group in tester.overlaps().iter().filter(|group| group.strength >= STRONG_OVERLAP) {
        for (member, row) in group.members.iter().zip(&group.matrix) {
            let Some(entry) = member.id().filter(|id| entries[*id].reading.is_described) else {
                continue;
            };
            let others = group.members.iter().zip(row);
            let mut close: Vec<_> =
                others.filter(|(other, it)| *other != member && **it >= STRONG_OVERLAP).collect();
            close.sort_by(|a, b| b.1.total_cmp(a.1));
            let competes = |other: SkillId| {
                let (own, other) = (&entries[entry], &entries[other]);
                are_installed_together(own, other) && !twins::are_told_apart(own, other)
            };
            let mut close = close.into_iter().take(MOST_RIVALS);
            let closest = close.find(|(other, _)| other.id().is_none_or(competes));
            rivalries.extend(closest.map(|(&rival, &strength)| Rivalry { entry, rival, strength }));
        }
    }
    rivalries.sort_by_key(|rivalry| rivalry.entry);
    rivalries
}

impl Rivalry {
    pub fn diagnostic(&self, library: &Library, subject: &Subject) -> Diagnostic {
        let (rival, percent) = (library.name_of(self.rival), self.strength * 100.0);
        let message =
            format!("the description overlaps with `{rival}`'s, by an estimated {percent:.0}%");
        let remedy = "say in each what sets it apart, or keep only one";
        let is_series = |rival: SkillId| {
            twins::differ_by_prefix(&library.entries[self.entry], &library.entries[rival])
        };
        let is_slight = self.strength < NEARLY_EQUAL || self.rival.id().is_some_and(is_series);
        subject.at_field(&STRONG_OVERLAP_RULE, "description", message, remedy).softened(is_slight)
    }
}
