//! Explains a probability by ablation: the whole prediction is made again without each part of the two texts.

use std::ops::Range;

use rayon::prelude::*;

use super::ranker::clauses::sentences;
use super::ranker::document::Candidate;
use super::ranker::index::Index;
use super::ranker::query::terms;
use super::ranker::words::each_word;
use super::reader::Reader;
use super::stages::IsCancelled;

/// Of a longer prompt, the most telling words are tried.
const MOST_WORDS: usize = 10;
/// Of a longer description, neighbouring sentences are tried together.
const MOST_SENTENCES: usize = 6;
/// A smaller change of the log odds is noise.
const LEAST_EFFECT: f32 = 0.5;

/// What one word or sentence does to a candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub range: Range<usize>,
    /// What it adds to the candidate's log odds; negative if it counts against.
    pub effect: f32,
    /// The candidate's probability without it.
    pub without: f32,
}

/// Each list is strongest first, and leaves out what makes no difference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The candidate's probability, with every part in place.
    pub probability: f32,
    /// Ranges of the prompt.
    pub words: Vec<Influence>,
    /// Ranges of the candidate's text.
    pub sentences: Vec<Influence>,
}

impl Index {
    pub fn explain(
        &self,
        prompt: &str,
        candidate: usize,
        is_cancelled: IsCancelled,
    ) -> Option<Explanation> {
        let odds = |index: &Self, prompt: &str| {
            index.read_logits(prompt, is_cancelled).map(|(logits, _)| log_odds(&logits, candidate))
        };
        let whole = odds(self, prompt)?;
        let influence = |range, odds: f32| Influence {
            range,
            effect: whole - odds,
            without: probability(odds),
        };
        let words = self.telling_words(prompt).into_par_iter().map(|ranges| {
            Some(influence(ranges[0].clone(), odds(self, &without(prompt, &ranges))?))
        });
        let Candidate { name, text } = self.candidate(candidate);
        let sentences = sentences(text);
        let groups =
            sentences.par_chunks(sentences.len().div_ceil(MOST_SENTENCES).max(1)).map(|group| {
                let range = group[0].start..group[group.len() - 1].end;
                let text = without(text, std::slice::from_ref(&range)).trim().to_owned();
                let shorter =
                    self.with_candidate(candidate, Candidate { name: name.clone(), text });
                Some(influence(range, odds(&shorter, prompt)?))
            });
        let (words, sentences) =
            Reader::shipped().in_pool(|| rayon::join(|| words.collect(), || groups.collect()));
        Some(Explanation {
            probability: probability(whole),
            words: strongest(words)?,
            sentences: strongest(sentences)?,
        })
    }

    /// Every occurrence of each word.
    fn telling_words(&self, prompt: &str) -> Vec<Vec<Range<usize>>> {
        let mut terms = terms(prompt, self.model);
        terms.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        terms.truncate(MOST_WORDS);
        let mut words = vec![Vec::new(); terms.len()];
        each_word(prompt, self.model, |word| {
            if let Some(at) = terms.iter().position(|term| term.key == word.key) {
                words[at].push(word.range);
            }
        });
        words.retain(|ranges| !ranges.is_empty());
        words
    }
}

fn strongest(influences: Option<Vec<Influence>>) -> Option<Vec<Influence>> {
    let mut influences = influences?;
    influences.retain(|influence| influence.effect.abs() >= LEAST_EFFECT);
    influences.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
    Some(influences)
}

fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Against every other choice. Unlike a probability, this still moves near 0 and 1.
fn log_odds(logits: &[f32], candidate: usize) -> f32 {
    let rivals = logits.iter().enumerate().filter(|(at, _)| *at != candidate);
    (logits[candidate] - rivals.map(|(_, logit)| logit.exp()).sum::<f32>().ln_1p()).max(-30.0)
}

/// `ranges` are in order, and apart.
fn without(text: &str, ranges: &[Range<usize>]) -> String {
    let starts = [0].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end.max(start)]).collect()
}
