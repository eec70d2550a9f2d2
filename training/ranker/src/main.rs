//! Trains the first-stage ranker on the data folder that `training/train.py` prepares, and writes there:
//!
//! - `ranker.bin`, the model, trained on everything;
//! - `finalists.jsonl`, for each case of each home the best skills, by word vectors that never saw it.

mod data;
mod examples;
mod networks;
#[allow(dead_code, reason = "the program uses the rest")]
#[path = "../../../src/rank/ranker/mod.rs"]
mod ranker;
mod table;
mod vectors;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;

use data::{Data, FOLDS, HELD_OUT, Home};
use examples::examples;
use ranker::index::Index;
use ranker::model::Model;
use ranker::network::Network;
use ranker::query::Query;
use ranker::shortlist::best_of;

const FINALISTS: usize = 8;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: train-ranker DATA")?);
    let data = Data::read(&folder)?;
    let without = |held_out: &[usize]| vectors::trained(&data, held_out);
    eprintln!("word vectors without each fold");
    let mut tables: Vec<_> = (0..FOLDS).into_par_iter().map(|fold| without(&[fold])).collect();
    eprintln!("networks without the held-out fold");
    let others = (0..FOLDS).into_par_iter().filter(|&fold| fold != HELD_OUT);
    let inner = others.map(|fold| (fold, without(&[fold, HELD_OUT]).model()));
    let held_out_networks = networks(&data, inner.collect());
    tables.iter_mut().for_each(|table| table.networks.clone_from(&held_out_networks));
    let models: Vec<_> = tables.iter().map(table::Table::model).collect();
    let lines = data.homes.par_iter().map(|home| finalists(home, models[home.fold]));
    fs::write(folder.join("finalists.jsonl"), lines.collect::<Result<String>>()?)?;
    eprintln!("the model");
    let mut table = without(&[]);
    table.networks = networks(&data, models.into_iter().enumerate().collect());
    Ok(fs::write(folder.join("ranker.bin"), table.file())?)
}

/// The networks learn from each fold through vectors that never saw it, or they would trust vectors too much.
fn networks(data: &Data, folds: Vec<(usize, &'static Model)>) -> Vec<Network> {
    let examples: Vec<_> =
        folds.into_par_iter().flat_map_iter(|(fold, model)| examples(data, fold, model)).collect();
    networks::fitted(&examples)
}

fn finalists(home: &Home, model: &'static Model) -> Result<String> {
    let index = Index::new(home.skills.clone(), model);
    let best = home.cases.iter().map(|case| {
        let logits = index.logits(&Query::new(&case.prompt, model));
        let best = best_of(&logits, FINALISTS).into_iter().map(|skill| (skill, logits[skill]));
        best.filter(|(_, logit)| logit.is_finite()).collect::<Vec<_>>()
    });
    Ok(serde_json::to_string(&best.collect::<Vec<_>>())? + "\n")
}
