//! The small learned ranker: it weighs each term's match with a skill, then the skill as a whole.

use super::inputs::{Features, MATCH_INPUTS, SKILL_INPUTS, TERM_INPUTS};
use super::vector::{add_scaled, dot};

pub const HIDDEN: usize = 32;
pub type Units = [f32; HIDDEN];

/// The weights are rows of [`HIDDEN`] numbers, one for each input. These are where each layer's rows start.
pub mod layer {
    use super::{HIDDEN, MATCH_INPUTS, SKILL_INPUTS, TERM_INPUTS};

    pub const TERM_BIAS: usize = 0;
    pub const TERM: usize = TERM_BIAS + 1;
    pub const MATCH: usize = TERM + TERM_INPUTS;
    pub const SKILL_BIAS: usize = MATCH + MATCH_INPUTS;
    pub const SKILL: usize = SKILL_BIAS + 1;
    pub const VOTES: usize = SKILL + SKILL_INPUTS;
    pub const OUTPUT: usize = VOTES + HIDDEN;
    pub const VOTES_OUTPUT: usize = OUTPUT + 1;
    pub const END: usize = VOTES_OUTPUT + 1;
}

#[derive(Clone)]
pub struct Network(pub Vec<f32>);

/// The units of one pass, which training needs to go back through it.
#[derive(Default)]
pub struct Pass {
    pub matches: Vec<Units>,
    pub votes: Vec<Units>,
    pub skills: Vec<Units>,
    /// The log odds of each finalist against no skill at all.
    pub logits: Vec<f32>,
}

impl Network {
    pub const SIZE: usize = layer::END * HIDDEN;

    pub fn rows(&self) -> &[Units] {
        self.0.as_chunks().0
    }

    fn through(&self, layer: usize, inputs: &[f32], mut sums: Units) -> Units {
        for (row, &input) in self.rows()[layer..].iter().zip(inputs) {
            add_scaled(&mut sums, row, input);
        }
        sums
    }

    pub fn run(&self, features: &Features) -> Pass {
        let rows = self.rows();
        let rectified = |units: Units| units.map(|unit| if unit > 0.0 { unit } else { 0.0 });
        let terms: Vec<_> = features
            .terms
            .iter()
            .map(|term| self.through(layer::TERM, term, rows[layer::TERM_BIAS]))
            .collect();
        let mut pass =
            Pass { matches: Vec::with_capacity(features.matches.len()), ..Pass::default() };
        for (skill, matches) in features.skills.iter().zip(features.matches.chunks(terms.len())) {
            let mut votes = [0.0; HIDDEN];
            for ((matched, term), &vote) in matches.iter().zip(&terms).zip(&features.votes) {
                let units = rectified(self.through(layer::MATCH, matched, *term));
                add_scaled(&mut votes, &units, vote);
                pass.matches.push(units);
            }
            let units = self.through(layer::SKILL, skill, rows[layer::SKILL_BIAS]);
            let units = rectified(self.through(layer::VOTES, &votes, units));
            pass.logits
                .push(dot(&units, &rows[layer::OUTPUT]) + dot(&votes, &rows[layer::VOTES_OUTPUT]));
            pass.votes.push(votes);
            pass.skills.push(units);
        }
        pass
    }
}

/// The mean log odds of each finalist, over networks that were trained apart.
pub fn logits(networks: &[Network], features: &Features) -> Vec<f32> {
    let mut mean = vec![0.0; features.skills.len()];
    networks.iter().for_each(|network| {
        add_scaled(&mut mean, &network.run(features).logits, 1.0 / networks.len() as f32)
    });
    mean
}

/// The probabilities for these log odds. What they leave of 1 is the probability that no skill fits.
pub fn probabilities(logits: &[f32]) -> Vec<f32> {
    let top = logits.iter().copied().fold(0.0, f32::max);
    let odds: Vec<_> = logits.iter().map(|logit| (logit - top).exp()).collect();
    let all = odds.iter().sum::<f32>() + (-top).exp();
    odds.into_iter().map(|odds| odds / all).collect()
}
