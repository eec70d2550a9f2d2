//! A library's listing, prepared so that each keystroke can rank it.

use std::sync::Arc;

use rayon::prelude::*;

use super::document::Document;
use super::evidence::Evidence;
use super::model::Model;
use super::network::{logits, probabilities};
use super::shortlist::Shortlist;
use super::{Query, Ranking};

/// What Claude sees of one skill.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub name: String,
    /// What the listing line holds after the name; empty for a skill listed by name alone.
    pub text: String,
}

/// The candidates, in the order given. Cloning is cheap.
#[derive(Clone)]
pub struct Index {
    pub(super) model: &'static Model,
    pub(super) documents: Vec<Arc<Document>>,
}

impl Index {
    pub fn new(candidates: Vec<Candidate>) -> Self {
        Self::with_model(candidates, Model::shipped())
    }

    pub(super) fn with_model(candidates: Vec<Candidate>, model: &'static Model) -> Self {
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

    pub fn rank(&self, prompt: &str) -> Ranking {
        self.rank_query(&Query::with_model(prompt, self.model))
    }

    /// The same as [`Index::rank`], and faster when the query has met most of these candidates before.
    pub fn rank_query(&self, query: &Query) -> Ranking {
        if query.terms.is_empty() {
            return Ranking::new(vec![0.0; self.len()]);
        }
        let shortlist = Shortlist::new(self, query);
        let judged = logits(&self.model.networks, &Evidence::new(self, query, &shortlist));
        // The rest follow the weakest finalist, in their rough order.
        let weakest = judged.iter().copied().fold(f32::INFINITY, f32::min);
        let cut = shortlist.finalists.last().map_or(0.0, |last| shortlist.rough[last.position]);
        let mut all: Vec<_> =
            shortlist.rough.iter().map(|rough| weakest + 2.0 * (rough - cut)).collect();
        for (finalist, logit) in shortlist.finalists.iter().zip(judged) {
            all[finalist.position] = logit;
        }
        Ranking::new(probabilities(&all))
    }
}

impl Default for Index {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").field("len", &self.len()).finish_non_exhaustive()
    }
}
