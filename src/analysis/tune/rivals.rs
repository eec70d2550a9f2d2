//! The skills that the tuned one trades prompts with.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::probes::Source;
use super::trial::Trial;
use crate::agent::ListedSkill;
use crate::library::SkillId;

#[derive(Clone, Debug)]
pub struct Rival {
    pub skill: ListedSkill,
    /// Positions of probes: those that it wins from the tuned skill,
    pub wins: Vec<usize>,
    /// its own that the tuned skill takes,
    pub loses: Vec<usize>,
    /// and its own on which the tuned skill would fire too.
    pub shares: Vec<usize>,
}

/// One phrase that goes astray is mostly a scrap of a sentence.
const FEWEST_PHRASES: usize = 2;

impl Rival {
    /// Whether the tuned skill takes one of its tests, or fires on several of its phrases and loses no test to it.
    pub fn is_reached(&self, trial: &Trial) -> bool {
        let phrases = self.loses.len() + self.shares.len();
        tests(trial, &self.loses) > 0
            || (phrases >= FEWEST_PHRASES && tests(trial, &self.wins) == 0)
    }
}

fn tests(trial: &Trial, probes: &[usize]) -> usize {
    probes.iter().filter(|&&at| trial.probes[at].source.is_test()).count()
}

/// The closest first.
pub fn of(trial: &Trial) -> Vec<Rival> {
    let mut rivals = BTreeMap::new();
    let scored = trial.probes.iter().zip(&trial.scores).enumerate();
    for (at, (probe, score)) in scored.filter(|(_, (_, score))| !score.is_right) {
        let skill = match (probe.source.rival(), score.winner) {
            (Some(id), _) => ListedSkill::Own(id),
            (None, Some((winner, _))) if probe.is_wanted => winner,
            _ => continue,
        };
        let new = || Rival { skill, wins: Vec::new(), loses: Vec::new(), shares: Vec::new() };
        let rival = rivals.entry(trial.library.name_of(skill)).or_insert_with(new);
        match probe.source {
            Source::Shared(_) => rival.shares.push(at),
            _ if probe.is_wanted => rival.wins.push(at),
            _ => rival.loses.push(at),
        }
    }
    let mut rivals: Vec<_> = rivals.into_values().collect();
    rivals.retain(|Rival { wins, loses, shares, .. }| {
        tests(trial, wins) + tests(trial, loses) > 0
            || wins.len() + loses.len() + shares.len() >= FEWEST_PHRASES
    });
    rivals.sort_by_key(|Rival { wins, loses, shares, .. }| {
        Reverse((
            tests(trial, wins) + tests(trial, loses),
            2 * (wins.len() + loses.len()) + shares.len(),
        ))
    });
    rivals
}

/// Positions of the clauses of its own description that a rival wins, where it also reaches into that rival's field.
pub fn contested(trial: &Trial) -> Vec<usize> {
    let reached = of(trial).into_iter().filter(|it| it.is_reached(trial));
    reached
        .flat_map(|rival| rival.wins)
        .filter(|&at| trial.probes[at].source == Source::Clause)
        .collect()
}

/// The rival whose description may be the one to change: the user's own, and not one that an update would replace.
pub fn other_side(trial: &Trial) -> Option<SkillId> {
    let reaching = of(trial).into_iter().filter(|it| !it.wins.is_empty() || !it.shares.is_empty());
    reaching.filter_map(|rival| rival.skill.id()).find(|&id| {
        let entry = &trial.library.entries[id];
        trial.library.is_asked(id)
            && !entry.is_synced
            && entry.scope != crate::agent::Scope::Managed
            && entry.plugin().is_none_or(|plugin| !plugin.is_cached)
    })
}
