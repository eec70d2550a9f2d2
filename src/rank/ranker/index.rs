//! A library's listing, prepared so that each keystroke can rank it.

use std::sync::Arc;

use rayon::prelude::*;

use super::document::{Candidate, Document};
use super::inputs::Features;
use super::model::Model;
use super::network::logits;
use super::query::Query;
use super::shortlist::Shortlist;

/// The candidates, in the order given. Cloning is cheap.
#[derive(Clone)]
pub struct Index {
    pub model: &'static Model,
    pub documents: Vec<Arc<Document>>,
}

impl Index {
    pub fn new(candidates: Vec<Candidate>, model: &'static Model) -> Self {
        let documents =
            candidates.into_par_iter().map(|candidate| Arc::new(Document::new(candidate, model)));
        Self { model, documents: documents.collect() }
    }

    /// This index with the candidate at `position` replaced, or appended if `position` is past the end.
    pub fn with_candidate(&self, position: usize, candidate: Candidate) -> Self {
        let mut index = self.clone();
        let new = Arc::new(Document::new(candidate, self.model));
        match index.documents.get_mut(position) {
            Some(document) => *document = new,
            None => index.documents.push(new),
        }
        index
    }

    pub fn len(&self) -> usize {
        self.documents.len()
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    pub fn candidate(&self, position: usize) -> &Candidate {
        &self.documents[position].candidate
    }

    /// Each candidate's log odds against no skill. A prompt with no word in it has none.
    pub fn logits(&self, query: &Query) -> Vec<f32> {
        if query.terms.is_empty() {
            return vec![f32::NEG_INFINITY; self.len()];
        }
        let shortlist = Shortlist::new(&self.documents, self.model, query);
        let features = Features::new(&self.documents, self.model, query, &shortlist);
        let ranked = logits(&self.model.networks, &features);
        // The rest follow the weakest finalist, in the order of their coarse scores.
        let weakest = ranked.iter().copied().fold(f32::INFINITY, f32::min);
        let coarse = &shortlist.coarse_scores;
        let cut = shortlist.finalists.last().map_or(0.0, |last| coarse[last.position]);
        let mut all: Vec<_> = coarse.iter().map(|score| weakest + 2.0 * (score - cut)).collect();
        for (finalist, logit) in shortlist.finalists.iter().zip(ranked) {
            all[finalist.position] = logit;
        }
        all
    }
}
