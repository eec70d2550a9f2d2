//! Lays out what the network reads: the prompt, each finalist, and how it compares with its rivals.

use std::sync::Arc;

use super::document::Document;
use super::inputs::{Features, PROMPT_INPUTS, TERM_INPUTS};
use super::list_features::{Spread, list_features};
use super::model::Model;
use super::query::Query;
use super::query::Term;
use super::shortlist::Shortlist;
use super::vector::{Meaning, WIDTH};
use super::words::Script;

impl Features {
    pub fn new(
        documents: &[Arc<Document>],
        model: &Model,
        query: &Query,
        shortlist: &Shortlist,
    ) -> Self {
        let finalists = &shortlist.finalists;
        let spreads = |term: usize| {
            let strengths =
                Spread::of(finalists, |finalist| finalist.pair.matches[term].strength());
            (strengths, Spread::of(finalists, |finalist| finalist.pair.matches[term].cosine))
        };
        let spreads: Vec<_> = (0..query.terms.len()).map(spreads).collect();
        let terms = query.terms.iter().enumerate();
        let terms = terms.map(|(at, term)| {
            term_inputs(
                term,
                &query.meanings[at],
                query,
                shortlist.rarity[at],
                &spreads[at].0,
                model,
            )
        });
        let matches =
            finalists.iter().flat_map(|finalist| finalist.pair.matches.iter().zip(&spreads));
        let matches = matches.map(|(matched, (strengths, cosines))| {
            joined(&[
                &matched.features(),
                &[strengths.lead(matched.strength()), 4.0 * (matched.cosine - cosines.mean)],
            ])
        });
        let mass = query.terms.iter().map(|term| term.importance().powi(2)).sum::<f32>();
        let prompt = prompt_inputs(documents.len(), model, query, mass);
        let skills = finalists.iter().zip(list_features(documents, model, query, finalists));
        Self {
            terms: terms.collect(),
            votes: query.terms.iter().map(|term| term.importance() / (mass + 0.5).sqrt()).collect(),
            matches: matches.collect(),
            skills: skills
                .map(|(finalist, in_list)| joined(&[&finalist.pair.features, &in_list, &prompt]))
                .collect(),
        }
    }
}

fn term_inputs(
    term: &Term,
    meaning: &Meaning,
    query: &Query,
    rarity: f32,
    spread: &Spread,
    model: &Model,
) -> [f32; TERM_INPUTS] {
    // The last axes are the teachers' broadest, which tell kinds of words apart.
    let kind: [f32; 8] =
        std::array::from_fn(|axis| f32::from(meaning.0[WIDTH - 1 - axis]) / 1024.0);
    let facts = [
        2.0 * term.traits.weight - 1.0,
        2.0 * term.traits.rare_in_skills - 1.0,
        2.0 * term.traits.rare_in_prompts - 1.0,
        2.0 * term.traits.rare_in_general - 1.0,
        3.0 * (term.traits.promotion - 1.0),
        2.0 * rarity - 1.0,
        spread.best,
        2.0 * spread.mean,
        4.0 * meaning.cosine(&model.small_talk),
        2.0 * meaning.cosine(&query.meaning),
        3.0 / (3.0 + term.position as f32),
        term.position as f32 / query.words as f32,
        f32::from(term.count > 1),
        f32::from(!term.known),
        f32::from(term.script != Script::Spaced),
        f32::from(term.grams.len() == 1),
        f32::from(term.quoted),
        f32::from(term.negated),
        f32::from(term.capitalised || term.extension),
        f32::from(term.unfinished),
    ];
    joined(&[&facts, &kind])
}

fn prompt_inputs(skills: usize, model: &Model, query: &Query, mass: f32) -> [f32; PROMPT_INPUTS] {
    [
        4.0 * query.meaning.cosine(&model.small_talk),
        4.0 * query.meaning.cosine(&model.near_miss),
        (mass + 0.1).ln() / 2.0,
        (query.words.min(200) as f32).ln() / 2.0 - 1.0,
        f32::from(query.question),
        f32::from(query.sentences > 1),
        query.unspaced(),
        2.0 * query.share(|term| !term.known),
        (skills.min(2000) as f32).ln() / 3.0 - 1.0,
        4.0 * query.strangers[0] - 1.5,
        6.0 * query.strangers[1] - 1.5,
    ]
}

fn joined<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let mut whole = [0.0; N];
    let mut start = 0;
    for part in parts {
        whole[start..start + part.len()].copy_from_slice(part);
        start += part.len();
    }
    whole
}
