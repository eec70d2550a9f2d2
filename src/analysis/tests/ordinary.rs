//! How often each skill fires on prompts of an ordinary day, which were written with no skill in mind.

use std::collections::BTreeMap;

use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::library::SkillId;

/// Model-written, in English and Chinese. The trigger model was not trained on them.
pub fn ordinary_prompts() -> Vec<&'static str> {
    include_str!("../../../assets/ordinary-prompts.txt").lines().collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct OrdinaryReport {
    pub prompts: usize,
    /// The skills that fire at all, the most eager first.
    pub firings: Vec<Firing>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Firing {
    pub skill: SkillId,
    /// The likeliest first.
    pub prompts: Vec<&'static str>,
}

impl OrdinaryReport {
    pub fn of(tester: &Tester, skills: &[SkillId], monitor: Monitor) -> Option<Self> {
        tester.warm();
        let prompts = ordinary_prompts();
        let winners = monitor.map(&prompts, |&prompt| {
            let is_tested = |skill: ListedSkill| skill.id().is_some_and(|id| skills.contains(&id));
            let outcome = tester.may_read(prompt, is_tested).then(|| tester.test(prompt))?;
            let id = *outcome.loaded().first().filter(|id| skills.contains(id))?;
            Some((id, outcome.score_of(id), prompt))
        })?;
        let mut winners: Vec<_> = winners.into_iter().flatten().collect();
        winners.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut by_skill = BTreeMap::<_, Vec<_>>::new();
        winners
            .into_iter()
            .for_each(|(id, _, prompt)| by_skill.entry(id).or_default().push(prompt));
        let firings = by_skill.into_iter().map(|(skill, prompts)| Firing { skill, prompts });
        let mut firings: Vec<_> = firings.collect();
        firings.sort_by_key(|firing| std::cmp::Reverse(firing.prompts.len()));
        Some(Self { prompts: prompts.len(), firings })
    }

    pub fn count(&self, skill: SkillId) -> usize {
        self.firings.iter().find(|it| it.skill == skill).map_or(0, |it| it.prompts.len())
    }

    pub fn headline(&self) -> String {
        let (prompts, total) = (self.prompts, self.firings.iter().map(|it| it.prompts.len()).sum());
        match total {
            0usize => format!("Nothing tested here fires on any of {prompts} ordinary prompts"),
            _ => format!("A skill likely fires on {total} of {prompts} ordinary prompts"),
        }
    }
}
