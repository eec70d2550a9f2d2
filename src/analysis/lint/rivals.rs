//! What other skills take from a skill: its name, its place in the budget, its prompts.

use super::Diagnostic;
use super::rule::rules;
use super::subject::Subject;
use crate::agent::claude::release;
use crate::agent::{ListedSkill, Status};
use crate::analysis::tester::Tester;
use crate::library::{Library, SkillId};
use crate::rank::STRONG_OVERLAP;

rules! {
    SHADOWED: Warning "shadowed",
    "Another skill has the same name, and wins",
    "A managed skill beats a personal one, a personal one the project's, and a skill a command. \
     The loser is not listed, and `/name` does not reach it.";

    NAME_CLASH: Warning "name-clash",
    "The skill is named like a built-in command or a bundled skill",
    "`/name` can then mean only one of the two. A skill named like a bundled one replaces it in \
     the listing.";

    DROPPED_FOR_BUDGET: Warning "dropped-for-budget",
    "The listing has no room for the description",
    "Over budget, Claude sees only the skill's name, and rarely picks it. `skilltui budget` shows \
     who gets the room and what would make everything fit.";

    STRONG_OVERLAP_RULE: Warning "strong-overlap",
    "Two descriptions say nearly the same",
    "Claude has little to choose between them by, so either may fire. The overlap is an estimate, \
     from their wording; `skilltui overlap` shows the groups.";
}

pub(super) fn check(subject: &Subject, entry: SkillId) -> Vec<Diagnostic> {
    let library = subject.library;
    let status = &library.entries[entry].status;
    let lost = match status {
        Status::Shadowed { .. } => library.entries[entry]
            .reason
            .clone()
            .map(|reason| subject.whole(&SHADOWED, reason.cause, reason.remedy)),
        _ if status.is_over_budget() => {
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
            let remedy = "shorten descriptions, or switch off unused skills; `skilltui budget` says what fits";
            Some(subject.whole(&DROPPED_FOR_BUDGET, message, remedy))
        }
        _ => None,
    };
    lost.into_iter().chain(status.is_loaded().then(|| clash(subject)).flatten()).collect()
}

fn clash(subject: &Subject) -> Option<Diagnostic> {
    let name = &subject.found.name;
    subject.library.claude("a clash of names").ok()?;
    let message = if subject.library.bundled.iter().any(|bundled| bundled.name == *name) {
        format!("the skill replaces Claude Code's bundled skill `{name}`")
    } else if release::is_built_in_command(name) {
        format!("/{name} is also a command of Claude Code's own")
    } else {
        return None;
    };
    Some(subject.at_field(&NAME_CLASH, "name", message, "rename it, unless that is meant"))
}

/// An entry, and the closest of the skills that it strongly overlaps with.
pub(super) struct Rivalry {
    pub entry: SkillId,
    rival: ListedSkill,
    strength: f32,
}

/// In the order of the entries.
pub(super) fn rivalries(tester: &Tester) -> Vec<Rivalry> {
    let mut rivalries = Vec::new();
    for group in tester.overlaps().iter().filter(|group| group.strength >= STRONG_OVERLAP) {
        for (own, (member, row)) in group.members.iter().zip(&group.matrix).enumerate() {
            let others = group.members.iter().zip(row).enumerate().filter(|(at, _)| *at != own);
            let closest = others.map(|(_, other)| other).max_by(|a, b| a.1.total_cmp(b.1));
            if let (Some(entry), Some((&rival, &strength))) = (member.id(), closest) {
                rivalries.push(Rivalry { entry, rival, strength });
            }
        }
    }
    let is_described = |entry: SkillId| tester.library.entries[entry].reading.is_described;
    rivalries.retain(|found| found.strength >= STRONG_OVERLAP && is_described(found.entry));
    rivalries.sort_by_key(|rivalry| rivalry.entry);
    rivalries
}

impl Rivalry {
    pub fn diagnostic(&self, library: &Library, subject: &Subject) -> Diagnostic {
        let (rival, percent) = (library.name_of(self.rival), self.strength * 100.0);
        let message =
            format!("the description overlaps with `{rival}`'s, by an estimated {percent:.0}%");
        let remedy = "say in each what sets it apart, or keep only one";
        subject.at_field(&STRONG_OVERLAP_RULE, "description", message, remedy)
    }
}
