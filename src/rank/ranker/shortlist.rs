//! Candidate retrieval: a coarse score for every skill picks the few that the network ranks.

use std::sync::Arc;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::document::Document;
use super::model::Model;
use super::pair_features::PairFeatures;
use super::query::Query;
use super::query::{MOST_TERMS, Term};

pub const SHORTLIST: usize = 20;
/// A hit on the very word. A hit by spelling counts for less.
const FULL_HIT: u8 = 100;

/// How a query matches one document, whatever else is in the library.
struct CoarseScore {
    cosine: f32,
    partial_name: f32,
    hits: [u8; MOST_TERMS],
}

impl CoarseScore {
    fn new(query: &Query, document: &Document, matcher: &SkimMatcherV2) -> Self {
        let mut hits = [0; MOST_TERMS];
        for (hit, term) in hits.iter_mut().zip(&query.terms) {
            *hit = strength(term, document);
        }
        // The matcher gives about 20 points for each letter in an unbroken run.
        let partial_name =
            query.partial_name.as_deref().filter(|typed| typed.chars().count() > 1).and_then(
                |typed| {
                    Some(
                        matcher.fuzzy_match(&document.candidate.name, typed)? as f32
                            / (24 * typed.chars().count()) as f32,
                    )
                },
            );
        let cosine = query.meaning.cosine(&document.meaning);
        Self { cosine, partial_name: partial_name.unwrap_or(0.0), hits }
    }
}

fn strength(term: &Term, document: &Document) -> u8 {
    if document.has(term.key) {
        FULL_HIT
    } else if term.correction.is_some_and(|key| document.has(key)) {
        FULL_HIT / 4 * 3
    } else if term.grams.len() > 1
        && (term.unfinished || !term.known)
        && document.sketch.share_of(&term.grams) > 0.7
    {
        FULL_HIT / 2
    } else {
        0
    }
}

pub struct Finalist {
    pub position: usize,
    pub cosine: f32,
    pub lexical: f32,
    pub partial_name: f32,
    pub pair: PairFeatures,
}

pub struct Shortlist {
    /// Best first, by their coarse score.
    pub finalists: Vec<Finalist>,
    /// The coarse score of every document, on about the scale of log odds.
    pub coarse_scores: Vec<f32>,
    /// How rare each term is in this library, from 0 to 1.
    pub rarity: Vec<f32>,
}

/// The cheap half of a shortlist: who is on it.
pub struct Retrieval {
    /// Positions, best first.
    pub best: Vec<usize>,
    scores: Vec<CoarseScore>,
    lexical: Vec<f32>,
    coarse_scores: Vec<f32>,
    rarity: Vec<f32>,
}

impl Retrieval {
    pub fn new(documents: &[Arc<Document>], query: &Query) -> Self {
        let matcher = SkimMatcherV2::default().ignore_case();
        let scores: Vec<_> =
            documents.iter().map(|document| CoarseScore::new(query, document, &matcher)).collect();
        let mut holders = [0u32; MOST_TERMS];
        for coarse in scores.iter() {
            holders
                .iter_mut()
                .zip(coarse.hits)
                .for_each(|(holders, hit)| *holders += u32::from(hit));
        }
        let rarity =
            holders.map(|holders| rarity(holders as f32 / f32::from(FULL_HIT), documents.len()));
        let mut weights = [0.0; MOST_TERMS];
        for ((weight, term), rarity) in weights.iter_mut().zip(&query.terms).zip(rarity) {
            *weight = term.importance() * (0.3 + rarity)
                / (f32::from(FULL_HIT) * (3.0 + query.terms.len() as f32).sqrt());
        }
        let lexical = |position: usize| {
            let brevity = 1.0 / (0.75 + documents[position].vocabulary.len() as f32 / 200.0);
            brevity * super::vector::dot(&weights, &scores[position].hits.map(f32::from))
        };
        let lexical: Vec<_> = (0..documents.len()).map(lexical).collect();
        let coarse_score = |(coarse, lexical): (&CoarseScore, &f32)| {
            6.0 * lexical + 10.0 * coarse.cosine + 6.0 * coarse.partial_name
        };
        let coarse_scores: Vec<_> = scores.iter().zip(&lexical).map(coarse_score).collect();
        let (best, rarity) =
            (best_of(&coarse_scores, SHORTLIST), rarity[..query.terms.len()].to_vec());
        Self { best, scores, lexical, coarse_scores, rarity }
    }
}

impl Shortlist {
    pub fn new(documents: &[Arc<Document>], model: &Model, query: &Query) -> Self {
        let Retrieval { best, scores, lexical, coarse_scores, rarity } =
            Retrieval::new(documents, query);
        let finalist = |position: usize| {
            let CoarseScore { cosine, partial_name, .. } = scores[position];
            let pair = PairFeatures::new(query, &documents[position], model);
            Finalist { position, cosine, lexical: lexical[position], partial_name, pair }
        };
        Self { finalists: best.into_iter().map(finalist).collect(), coarse_scores, rarity }
    }
}

/// 1 for a word that no skill has, and near 0 for one that all of many have.
pub fn rarity(holders: f32, skills: usize) -> f32 {
    let skills = skills as f32 + 2.0;
    (skills / (holders + 0.5)).ln() / (2.0 * skills).ln()
}

/// The positions of the `count` highest scores, highest first; of equals, the earliest.
pub fn best_of(scores: &[f32], count: usize) -> Vec<usize> {
    let mut positions: Vec<_> = (0..scores.len()).collect();
    let order = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    if count < positions.len() {
        positions.select_nth_unstable_by(count, order);
        positions.truncate(count);
    }
    positions.sort_unstable_by(order);
    positions
}
