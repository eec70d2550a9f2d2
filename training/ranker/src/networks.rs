//! Fits the networks. Their loss is the likelihood of the labels, which is what calibrates the scores.

use fastrand::Rng;
use rayon::prelude::*;

use super::examples::{Example, Label};
use crate::ranker::model::NETWORKS;
use crate::ranker::network::{HIDDEN, Network, Units, layer, probabilities};
use crate::ranker::vector::{add_scaled, dot};

const BATCH: usize = 32;
const EPOCHS: usize = 3;
const RATE: f32 = 0.008;
const DECAY: f32 = 0.3;
/// The order among the finalists counts this much more than whether any of them fits.
const ORDER_WEIGHT: f32 = 2.0;

pub fn fitted(examples: &[Example]) -> Vec<Network> {
    (0..NETWORKS as u64)
        .into_par_iter()
        .map(|seed| fit(examples.iter().collect(), &mut Rng::with_seed(seed)))
        .collect()
}

/// Adam, with decay of the weights and a pace that falls to zero.
fn fit(mut examples: Vec<&Example>, rng: &mut Rng) -> Network {
    let mut network = Network((0..Network::SIZE).map(|_| 0.3 * (rng.f32() - 0.5)).collect());
    let (mut means, mut squares) = (vec![0.0f32; Network::SIZE], vec![0.0f32; Network::SIZE]);
    let (mut done, steps) = (0, EPOCHS * examples.len().div_ceil(BATCH));
    for _ in 0..EPOCHS {
        rng.shuffle(&mut examples);
        for batch in examples.chunks(BATCH) {
            let mut gradient = vec![[0.0; HIDDEN]; layer::END];
            batch.iter().for_each(|example| add_gradient(&network, example, &mut gradient));
            done += 1;
            let pace = RATE * (1.0 - done as f32 / steps as f32);
            let warmed = (1.0 - 0.99f32.powi(done)).sqrt();
            for (((weight, slope), mean), square) in
                network.0.iter_mut().zip(gradient.as_flattened()).zip(&mut means).zip(&mut squares)
            {
                // The tiny constants keep the state of an idle weight out of the slow, subnormal numbers.
                *mean += 0.1 * (slope + 1e-12 - *mean);
                *square += 0.01 * (slope * slope + 1e-12 - *square);
                *weight -= pace * (warmed * *mean / square.sqrt() + DECAY * *weight);
            }
            // Facts about a whole skill or prompt also give away its library, so they decay twice.
            network.0[layer::SKILL * HIDDEN..layer::VOTES * HIDDEN]
                .iter_mut()
                .for_each(|weight| *weight *= 1.0 - pace * DECAY);
        }
    }
    network
}

/// The slope of the loss for each finalist's logit.
fn errors(label: &Label, mut chances: Vec<f32>) -> Vec<f32> {
    match label {
        Label::AnyOf { skills, quiet } => {
            let any = chances.iter().sum::<f32>() + 1e-9;
            let nothing = if *quiet { (1.0 - any).max(0.0) } else { 0.0 };
            let right = skills.iter().map(|&skill| chances[skill]).sum::<f32>() + nothing + 1e-20;
            let order = if *quiet { 0.0 } else { ORDER_WEIGHT };
            for (skill, chance) in chances.iter_mut().enumerate() {
                let share = if skills.contains(&skill) { *chance / right } else { 0.0 };
                *chance += order * *chance / any - (1.0 + order) * share;
            }
        }
        &Label::NotThis(wrong) => {
            let chance = chances[wrong];
            chances.iter_mut().for_each(|other| *other *= -chance / (1.0 - chance).max(1e-5));
            chances[wrong] = chance;
        }
    }
    chances
}

fn add_gradient(
    network: &Network,
    Example { features, label, weight }: &Example,
    gradient: &mut [Units],
) {
    let (pass, rows) = (network.run(features), network.rows());
    let mut blame = |layer: usize, inputs: &[f32], slopes: &Units| {
        gradient[layer..]
            .iter_mut()
            .zip(inputs)
            .for_each(|(row, &input)| add_scaled(row, slopes, input));
    };
    let where_active = |units: &Units, slopes: &Units, scale: f32| -> Units {
        std::array::from_fn(|at| if units[at] > 0.0 { scale * slopes[at] } else { 0.0 })
    };
    let mut terms = vec![[0.0; HIDDEN]; features.terms.len()];
    let errors = errors(label, probabilities(&pass.logits)).into_iter().enumerate();
    for (skill, error) in
        errors.filter(|(_, error)| error.abs() > 1e-3).map(|(skill, error)| (skill, error * weight))
    {
        blame(layer::OUTPUT, &[error], &pass.skills[skill]);
        blame(layer::VOTES_OUTPUT, &[error], &pass.votes[skill]);
        let slopes = where_active(&pass.skills[skill], &rows[layer::OUTPUT], error);
        blame(layer::SKILL_BIAS, &[1.0], &slopes);
        blame(layer::SKILL, &features.skills[skill], &slopes);
        blame(layer::VOTES, &pass.votes[skill], &slopes);
        let votes = std::array::from_fn(|at| {
            dot(&rows[layer::VOTES + at], &slopes) + error * rows[layer::VOTES_OUTPUT][at]
        });
        for (matched, (term, &vote)) in
            (skill * terms.len()..).zip(terms.iter_mut().zip(&features.votes))
        {
            let slopes = where_active(&pass.matches[matched], &votes, vote);
            blame(layer::MATCH, &features.matches[matched], &slopes);
            add_scaled(term, &slopes, 1.0);
        }
    }
    for (inputs, slopes) in features.terms.iter().zip(&terms) {
        blame(layer::TERM_BIAS, &[1.0], slopes);
        blame(layer::TERM, inputs, slopes);
    }
}
