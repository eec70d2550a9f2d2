//! Listwise features: how each finalist compares with the others.

use std::sync::Arc;

use super::document::Document;
use super::inputs::LIST_FEATURES;
use super::model::Model;
use super::query::Query;
use super::shortlist::Finalist;

/// One measure over all the finalists.
pub struct Spread {
    pub best: f32,
    second: f32,
    pub mean: f32,
}

impl Spread {
    pub fn of(finalists: &[Finalist], measure: impl Fn(&Finalist) -> f32) -> Self {
        let mut spread = Self { best: 0.0, second: 0.0, mean: 0.0 };
        for value in finalists.iter().map(measure) {
            spread.second = spread.second.max(value.min(spread.best));
            spread.best = spread.best.max(value);
            // Two unseen rivals keep a lone skill from being the whole list.
            spread.mean += value / (finalists.len() + 2) as f32;
        }
        spread
    }

    /// How far a finalist with this value is ahead of its best rival.
    pub fn lead(&self, value: f32) -> f32 {
        value - if value >= self.best { self.second } else { self.best }
    }
}

pub fn list_features(
    documents: &[Arc<Document>],
    model: &Model,
    query: &Query,
    finalists: &[Finalist],
) -> Vec<[f32; LIST_FEATURES]> {
    let documents: Vec<_> =
        finalists.iter().map(|finalist| &*documents[finalist.position]).collect();
    let alike: Vec<Vec<_>> = documents
        .iter()
        .map(|a| documents.iter().map(|b| a.meaning.cosine(&b.meaning)).collect())
        .collect();
    let shares = own_shares(&alike, finalists);
    let cosines = Spread::of(finalists, |finalist| finalist.cosine);
    let lexicals = Spread::of(finalists, |finalist| finalist.lexical);
    let features = |(at, finalist): (usize, &Finalist)| {
        let [name_share, name_met, name_missed] = own_name(documents[at], finalist, &documents);
        [
            5.0 * shares[at],
            2.0 * name_share,
            name_met,
            name_missed,
            5.0 * (finalist.cosine - query.strangers[0]),
            4.0 * alike[at].iter().zip(&shares).map(|(alike, share)| alike * share).sum::<f32>(),
            4.0 * finalist.cosine,
            4.0 * cosines.lead(finalist.cosine),
            4.0 * cosines.mean,
            2.0 * finalist.lexical,
            2.0 * lexicals.lead(finalist.lexical),
            2.0 * (finalist.lexical - lexicals.mean),
            2.0 * finalist.partial_name,
            3.0 * (alike[at].iter().sum::<f32>() - alike[at][at]) / (finalists.len() + 1) as f32,
            4.0 * documents[at].meaning.cosine(&model.small_talk),
        ]
    };
    finalists.iter().enumerate().map(features).collect()
}

/// Each finalist's own share in the prompt's meaning, once what it has in common with the others is
/// set aside: a ridge regression, by Gauss-Seidel.
fn own_shares(alike: &[Vec<f32>], finalists: &[Finalist]) -> Vec<f32> {
    const RIDGE: f32 = 0.3;
    let mut shares = vec![0.0; finalists.len()];
    for at in (0..finalists.len()).cycle().take(8 * finalists.len()) {
        let explained: f32 =
            alike[at].iter().zip(&shares).map(|(alike, share)| alike * share).sum();
        shares[at] += (finalists[at].cosine - explained - RIDGE * shares[at]) / (1.0 + RIDGE);
    }
    shares
}

/// Of the words that set its name apart from its rivals': the share met, the amount met, and the worst miss.
fn own_name(document: &Document, finalist: &Finalist, all: &[&Document]) -> [f32; 3] {
    let (mut met, mut whole, mut missed) = (0.0, 0.05, 0.0f32);
    for (token, seen) in document.name().iter().zip(&finalist.pair.seen) {
        let namesakes = all
            .iter()
            .filter(|other| other.name().iter().any(|word| word.key == token.key))
            .count();
        let weight = seen.importance / namesakes as f32;
        met += weight * seen.likeness;
        whole += weight;
        missed = missed.max(weight * (1.0 - seen.likeness));
    }
    [met / whole, met, missed]
}
