//! The whole answer to "what will this prompt trigger, and why?", with its wording.

use std::ops::Range;

use super::engine::Tester;
use super::evidence::Evidence;
use super::outcome::{Outcome, Prompt, Ranked};
use crate::agent::ListedSkill;
use crate::base::text::percent;

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub outcome: Outcome,
    /// The verdict as a phrase.
    pub headline: String,
    /// Why the best skill scores as it does. An explicit call needs none.
    pub evidence: Option<Evidence>,
    /// The words of the prompt that matched the best skill.
    pub matches: Vec<Range<usize>>,
    /// The skill that would fire if the budget left its whole description.
    pub lost_to_budget: Option<Ranked>,
    /// What the reader must know to trust the verdict, the weightiest first.
    pub caveats: Vec<String>,
    /// After an explicit call, how the best skill is called: `/deploy [environment]`.
    pub usage: Option<String>,
}

impl Tester {
    pub fn predict(&self, prompt: &Prompt) -> Prediction {
        let (library, outcome) = (&self.library, self.test(prompt));
        let best = outcome.ranking.first().map(|best| best.skill);
        let explained =
            best.filter(|_| !outcome.is_call()).and_then(|best| self.explain(&prompt.text, best));
        let lost_to_budget = self.lost_to_budget(prompt, &outcome);
        let loss = lost_to_budget.map(|Ranked { skill, score }| {
            let (name, score) = (library.name_of(skill), percent(score));
            format!("{name} would win at {score}, but the budget keeps its description out")
        });
        let fired = outcome.fires.iter().filter_map(|skill| skill.id());
        let races = fired.filter_map(|id| Some(library.entries[id].race.as_ref()?.cause.clone()));
        let usage = best.and_then(ListedSkill::id).filter(|_| outcome.is_call()).map(|id| {
            let entry = &library.entries[id];
            let hint = entry.reading.argument_hint.as_deref().unwrap_or_default();
            format!("{} {hint}", library.spell_call(&entry.name))
        });
        Prediction {
            headline: outcome.headline(library),
            evidence: explained.as_ref().map(|(line, why)| Evidence::of(&prompt.text, line, why)),
            matches: explained
                .iter()
                .flat_map(|(_, why)| &why.matches)
                .map(|it| it.prompt.clone())
                .collect(),
            caveats: loss.into_iter().chain(races).collect(),
            lost_to_budget,
            usage,
            outcome,
        }
    }

    fn lost_to_budget(&self, prompt: &Prompt, outcome: &Outcome) -> Option<Ranked> {
        if self.library.over_budget() == 0 {
            return None;
        }
        let in_full = self.test_in_full(prompt);
        let winner = *in_full.ranking.first().filter(|best| in_full.fires.contains(&best.skill))?;
        let is_short = self.library.entries[winner.skill.id()?].status.is_over_budget();
        (is_short && !outcome.fires.contains(&winner.skill)).then_some(winner)
    }
}
