//! Measures models on the owners that they never saw, through the product's own ranking.

use std::collections::BTreeMap;
use std::fmt;

use super::data::{Case, Data, Source};
use super::examples::Listings;
use crate::rank::model::Model;
use crate::rank::{Index, Ranking};

const BANDS: usize = 10;
/// A figure leaves out the libraries that have fewer cases for it than this.
const FEWEST_CASES: usize = 10;

/// The figures of one situation.
#[derive(Default)]
struct Figures {
    /// Each figure's value in each library.
    values: BTreeMap<&'static str, Vec<f32>>,
    /// For each band of scores: their sum, how many were right, and how many there were.
    bands: [[f32; 3]; BANDS],
}

#[derive(Default)]
pub struct Report(BTreeMap<&'static str, Figures>);

fn share(hits: impl Iterator<Item = bool>, fewest: usize) -> Option<f32> {
    let hits: Vec<_> = hits.collect();
    (hits.len() >= fewest)
        .then(|| hits.iter().filter(|hit| **hit).count() as f32 / hits.len() as f32)
}

impl Report {
    pub fn add_fold(&mut self, data: &Data, fold: usize, model: &'static Model, everyday: &[&str]) {
        let mut listings = Listings::of_fold(data, fold, model);
        listings.retain(|own| !own.library.invented);
        for own in &listings {
            let cases: Vec<_> =
                own.library.cases.iter().filter(|case| case.source == Source::Published).collect();
            let mut crowd = own.described.clone();
            let strangers =
                listings.iter().filter(|other| other.library.owner() != own.library.owner());
            crowd
                .documents
                .extend(strangers.flat_map(|other| other.described.documents.iter().cloned()));
            for (situation, index) in [
                ("as published", &own.described),
                ("names alone", &own.named),
                ("with the fold's other owners", &crowd),
            ] {
                if !cases.is_empty() {
                    self.0.entry(situation).or_default().add(
                        index,
                        own.described.len(),
                        &cases,
                        everyday,
                    );
                }
            }
        }
    }
}

impl Figures {
    fn add(&mut self, index: &Index, skills: usize, cases: &[&Case], everyday: &[&str]) {
        let answers: Vec<_> = cases.iter().map(|case| (*case, index.rank(&case.prompt))).collect();
        let labelled = |wanted: bool| answers.iter().filter(move |(case, _)| case.wanted == wanted);
        let first = |(case, ranking): &(&Case, Ranking)| ranking.scores[0].candidate == case.skill;
        let right = |(case, ranking): &(&Case, Ranking)| {
            ranking.fires().contains(&case.skill) == case.wanted
        };
        let [recall, rejection] =
            [true, false].map(|wanted| share(labelled(wanted).map(right), FEWEST_CASES));
        let figures = [
            ("first", share(labelled(true).map(first), FEWEST_CASES).filter(|_| skills >= 5)),
            (
                "first_zh",
                share(labelled(true).filter(|(case, _)| case.chinese).map(first), FEWEST_CASES)
                    .filter(|_| skills >= 5),
            ),
            (
                "verdict",
                recall.zip(rejection).map(|(recall, rejection)| (recall + rejection) / 2.0),
            ),
            ("verdict: wanted", recall.filter(|_| rejection.is_some())),
            ("verdict: unwanted", rejection.filter(|_| recall.is_some())),
            (
                "quiet",
                share(everyday.iter().map(|prompt| index.rank(prompt).fires().is_empty()), 1),
            ),
        ];
        for (name, value) in figures {
            self.values.entry(name).or_default().extend(value);
        }
        for (case, ranking) in &answers {
            // A positive case says of every skill whether it is right, and a negative one only of its own.
            for scored in
                ranking.scores.iter().filter(|scored| case.wanted || scored.candidate == case.skill)
            {
                let [sum, right, count] =
                    &mut self.bands[((scored.score * BANDS as f32) as usize).min(BANDS - 1)];
                *sum += scored.score;
                *right += f32::from(case.wanted && scored.candidate == case.skill);
                *count += 1.0;
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (situation, Figures { values, bands }) in &self.0 {
            writeln!(
                f,
                "## {situation}\n\n| figure | % | standard error | libraries |\n|---|--:|--:|--:|"
            )?;
            for (name, values) in values.iter().filter(|(_, values)| !values.is_empty()) {
                let count = values.len() as f32;
                let mean = values.iter().sum::<f32>() / count;
                let error =
                    values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt() / count;
                writeln!(f, "| {name} | {:.1} | {:.1} | {count} |", 100.0 * mean, 100.0 * error)?;
            }
            writeln!(f, "\n| mean score, % | right, % | scores |\n|--:|--:|--:|")?;
            for [sum, right, count] in bands.iter().filter(|band| band[2] > 0.0) {
                writeln!(
                    f,
                    "| {:.1} | {:.1} | {count} |",
                    100.0 * sum / count,
                    100.0 * right / count
                )?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
