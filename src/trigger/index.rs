//! A library's listing, prepared so that each keystroke can rank it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Ranking;
use super::words::{Word, words};

/// What Claude sees of one skill.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub name: String,
    /// What the listing line holds after the name; empty for a skill listed by name alone.
    pub text: String,
}

pub(super) struct Document {
    pub candidate: Candidate,
    pub keys: FxHashSet<u64>,
}

impl Document {
    fn new(candidate: Candidate) -> Arc<Self> {
        let keys = [&candidate.name, &candidate.text]
            .into_iter()
            .flat_map(|t| words(t))
            .map(|w| w.key)
            .collect();
        Arc::new(Self { candidate, keys })
    }
}

/// A prompt prepared once, to rank again and again while a description is edited.
pub struct Query {
    words: Vec<Word>,
}

impl Query {
    pub fn new(prompt: &str) -> Self {
        Self { words: words(prompt) }
    }
}

/// The candidates, in the order given. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Index {
    pub(super) documents: Vec<Arc<Document>>,
}

impl Index {
    pub fn new(candidates: Vec<Candidate>) -> Self {
        Self { documents: candidates.into_par_iter().map(Document::new).collect() }
    }

    /// This index with the candidate at `position` replaced, or appended if `position` is past the end.
    pub fn with_candidate(&self, position: usize, candidate: Candidate) -> Self {
        let mut index = self.clone();
        match index.documents.get_mut(position) {
            Some(document) => *document = Document::new(candidate),
            None => index.documents.push(Document::new(candidate)),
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
        self.rank_query(&Query::new(prompt))
    }

    /// The same as [`Index::rank`], and faster when the query has met most of these candidates before.
    pub fn rank_query(&self, query: &Query) -> Ranking {
        let weights: Vec<_> = query.words.iter().map(|word| self.rarity(word.key)).collect();
        let total = weights.iter().sum::<f32>().max(1.0);
        let odds = |document: &Arc<Document>| {
            let met = query
                .words
                .iter()
                .zip(&weights)
                .filter(|(word, _)| document.keys.contains(&word.key));
            let share = met.map(|(_, weight)| weight).sum::<f32>() / total;
            (14.0 * share).exp_m1()
        };
        let odds: Vec<_> = self.documents.iter().map(odds).collect();
        let all = odds.iter().sum::<f32>() + 40.0;
        Ranking::new(odds.iter().map(|odds| odds / all))
    }

    pub(super) fn rarity(&self, key: u64) -> f32 {
        let holders = self.documents.iter().filter(|document| document.keys.contains(&key)).count();
        ((self.len() + 20) as f32 / (holders + 1) as f32).ln()
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skill_that_shares_the_words_fires() {
        let skills = [("hugo", "发布博客文章"), ("pdf", "Merge PDF files and fill forms")];
        let index = Index::new(
            skills.map(|(name, text)| Candidate { name: name.into(), text: text.into() }).into(),
        );
        assert_eq!(index.rank("fill in this form").fires(), [1]);
        assert_eq!(index.rank("发布博客").fires(), [0]);
        assert!(index.rank("good night").fires().is_empty());
    }
}
