//! The whole answer to "what will this prompt trigger, and why?", with its wording.

use super::engine::Tester;
use super::evidence::Evidence;
use super::listing_index::Texts;
use super::outcome::{Outcome, Ranked, Readings};
use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::base::text::percent;

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub outcome: Outcome,
    /// The verdict as a phrase.
    pub headline: String,
    /// Why the best skill scores as it does, once [`Tester::explained`] has worked it out.
    pub evidence: Option<Evidence>,
    /// The skill that would fire if the budget left its whole description.
    pub lost_to_budget: Option<Ranked>,
    /// What the reader must know to trust the verdict, the weightiest first.
    pub caveats: Vec<String>,
    /// After an explicit call, how the best skill is called: `/deploy [environment]`.
    pub usage: Option<String>,
}

impl Tester {
    /// The first stage's answer. `earlier` are the readings of the prompt as it stood a few keys ago.
    pub fn predict_quickly(&self, prompt: &str, earlier: &Readings) -> Prediction {
        self.worded(self.test_after(prompt, earlier), None)
    }

    /// The verdict of both stages. It gives `None` soon after a cancel.
    pub fn predict(&self, prompt: &str, monitor: Monitor) -> Option<Prediction> {
        let outcome = self.test_on(Texts::AsListed, prompt, monitor)?;
        let lost_to_budget = self.lost_to_budget(prompt, &outcome, monitor);
        (!monitor.is_cancelled()).then(|| self.worded(outcome, lost_to_budget))
    }

    /// With its evidence, which takes a dozen more predictions.
    pub fn explained(&self, prompt: &str, prediction: Prediction, monitor: Monitor) -> Prediction {
        let best = prediction.outcome.ranking.first();
        Prediction {
            evidence: best.and_then(|best| self.explain(prompt, best.skill, monitor)),
            ..prediction
        }
    }

    fn worded(&self, outcome: Outcome, lost_to_budget: Option<Ranked>) -> Prediction {
        let (library, best) = (&self.library, outcome.ranking.first().map(|best| best.skill));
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
            evidence: None,
            caveats: loss.into_iter().chain(races).collect(),
            lost_to_budget,
            usage,
            outcome,
        }
    }

    fn lost_to_budget(&self, prompt: &str, outcome: &Outcome, monitor: Monitor) -> Option<Ranked> {
        if self.library.over_budget() == 0 {
            return None;
        }
        let in_full = self.test_on(Texts::Full, prompt, monitor)?;
        let winner = *in_full.ranking.first().filter(|best| in_full.fires.contains(&best.skill))?;
        let is_short = self.library.entries[winner.skill.id()?].status.is_over_budget();
        (is_short && !outcome.fires.contains(&winner.skill)).then_some(winner)
    }
}
