//! Trains the model from a data folder, and cross-validates the whole procedure.

mod data;
mod examples;
mod ranker;
mod report;
mod table;
mod vectors;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use self::data::{Data, FOLDS};
use self::examples::examples;
use self::report::Report;
use super::model::Model;
use super::network::Network;

pub struct Trained {
    /// The model file, trained on everything.
    pub model: Vec<u8>,
    /// In Markdown.
    pub report: String,
}

/// Trains on `data`, which `training/prepare.py` makes, and on the model-written text in `written`.
/// The prompts in `everyday` are only measured.
pub fn train(
    data: &Path,
    written: &Path,
    everyday: &Path,
    progress: impl Fn(&str),
) -> Result<Trained> {
    let everyday = data::text(everyday)?;
    let everyday: Vec<_> = everyday.lines().collect();
    let data = Data::read(data, written)?;
    progress("word vectors without each pair of folds");
    let pairs: Vec<_> = (0..FOLDS).flat_map(|a| (a + 1..FOLDS).map(move |b| [a, b])).collect();
    let inner: BTreeMap<_, _> =
        pairs.into_par_iter().map(|pair| (pair, vectors::trained(&data, &pair).model())).collect();
    let (mut report, mut outer) = (Report::default(), Vec::new());
    for fold in 0..FOLDS {
        progress(&format!("fold {} of {FOLDS}", fold + 1));
        let mut table = vectors::trained(&data, &[fold]);
        let others = (0..FOLDS).filter(|&other| other != fold);
        table.networks = networks(
            &data,
            others.map(|other| (other, inner[&[fold.min(other), fold.max(other)]])).collect(),
        );
        let model = table.model();
        report.add_fold(&data, fold, model, &everyday);
        outer.push((fold, model));
    }
    progress("the model");
    let mut table = vectors::trained(&data, &[]);
    table.networks = networks(&data, outer);
    Ok(Trained { model: table.file(), report: report.to_string() })
}

/// The networks learn from each fold through vectors that never saw it, or they would trust vectors too much.
fn networks(data: &Data, folds: Vec<(usize, &'static Model)>) -> Vec<Network> {
    let examples: Vec<_> =
        folds.into_par_iter().flat_map_iter(|(fold, model)| examples(data, fold, model)).collect();
    ranker::fitted(&examples)
}
