//! Who needs a skill to stay on. Such a skill may show no use at all, as a preload is never counted.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::mentions::{Dependency, Need, calls};
use super::setup::ClaudeSetup;
use super::subagents;
use crate::agent::{Entry, SkillId, Status};

impl ClaudeSetup {
    /// The entries that no adviser may offer to switch off or to hide from Claude: a subagent
    /// preloads them, or a subagent or a skill that is on calls them.
    pub(super) fn needed_among(&self, entries: &[Entry]) -> FxHashSet<SkillId> {
        let off = entries.iter().filter(|entry| entry.status == Status::Off);
        let off: FxHashSet<_> = off.map(|entry| &entry.path).collect();
        let live = self.dependencies(entries).iter().filter(|it| !off.contains(&it.path));
        let needed: FxHashSet<_> = live.map(|it| &*it.skill).collect();
        let is_needed = |(_, entry): &(_, &Entry)| names(entry).any(|it| needed.contains(it));
        SkillId::enumerate(entries).filter(is_needed).map(|(id, _)| id).collect()
    }

    /// The first call reads every skill's body and every subagent.
    pub fn dependencies(&self, entries: &[Entry]) -> &[Dependency] {
        self.dependencies.get_or_init(|| {
            let loaded = || entries.iter().filter(|entry| entry.status.is_loaded());
            let known: FxHashSet<_> = loaded().flat_map(names).collect();
            let unspaced: Vec<_> = known.iter().copied().filter(|it| !it.is_ascii()).collect();
            let of_skill = |entry: &Entry| {
                let mut called = calls(&entry.skill().text, &known, &unspaced);
                called.retain(|name| names(entry).all(|own| own != name));
                let (dependant, path) = (&entry.name, &entry.path);
                dependencies(called, Need::CalledBySkill, dependant, path)
            };
            let callers: Vec<_> = loaded().collect();
            let mut all: Vec<_> = callers.into_par_iter().flat_map_iter(of_skill).collect();
            for agent in subagents::load(&self.environment, &self.plugins) {
                let preloaded = agent.list("skills").into_iter().flatten();
                let preloaded = preloaded.map(|name| name.trim_start_matches('/').into()).collect();
                let called = calls(agent.frontmatter.body(&agent.file.text), &known, &unspaced);
                for (skills, need) in
                    [(preloaded, Need::Preloaded), (called, Need::CalledBySubagent)]
                {
                    all.extend(dependencies(skills, need, &agent.name, &agent.file.path));
                }
            }
            all
        })
    }
}

fn dependencies(
    skills: Vec<String>,
    need: Need,
    dependant: &str,
    path: &std::path::Path,
) -> Vec<Dependency> {
    let dependency =
        |skill| Dependency { skill, need, dependant: dependant.into(), path: path.into() };
    skills.into_iter().map(dependency).collect()
}

/// Every name by which a file may mean this entry.
pub(super) fn names(entry: &Entry) -> impl Iterator<Item = &str> {
    let short = entry.name.rsplit_once(':').map(|(_, short)| short);
    [Some(&*entry.name), entry.alias.as_deref(), short].into_iter().flatten()
}
