//! Finds the skills that compete for the same prompts.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{Document, Role, Token, pair_hash};
use super::index::Index;
use super::shortlist::{best_of, rarity};
use super::words::Key;

/// From this strength on, two skills say so nearly the same that it deserves a warning.
pub const STRONG_OVERLAP: f32 = 0.7;
/// From this strength on, two skills are grouped.
const OVERLAP: f32 = 0.4;
const LARGEST_GROUP: usize = 8;
const SHARED_PHRASES: usize = 6;
/// Comparing all pairs would not scale. An inverted index holds each skill under a few cues, and a skill
/// is compared with the few that share most cues with it, among its neighbours in each posting list.
const WORD_CUES: usize = 16;
const MEANING_CUES: usize = 10;
const NEAR_IN_POSTINGS: usize = 100;
const COMPARED: usize = 16;

/// A few skills that compete with each other. A skill is in one group at most.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Positions in the index.
    pub members: Vec<usize>,
    /// The overlap of the closest pair, from 0 to 1.
    pub strength: f32,
    /// The wording that they share, most telling first.
    pub shared: Vec<String>,
    /// The overlap of each member with each, in the order of `members`.
    pub matrix: Vec<Vec<f32>>,
}

/// How many of a library's skills have each word.
struct Wording<'a> {
    index: &'a Index,
    holders: FxHashMap<Key, u32>,
}

impl Index {
    /// The groups of competing skills, strongest first.
    pub fn overlaps(&self) -> Vec<Group> {
        let wording = Wording::new(self);
        let profiles: Vec<_> =
            self.documents.par_iter().map(|document| wording.profile(document)).collect();
        let between = |a: usize, b: usize| profiles[a].overlap(&profiles[b]);
        let measured = likely_pairs(&profiles).into_par_iter().map(|(a, b)| (a, b, between(a, b)));
        let mut pairs: Vec<_> = measured.filter(|pair| pair.2 >= OVERLAP).collect();
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut groups: Vec<(Vec<usize>, f32)> = Vec::new();
        let mut group_of = vec![None; self.len()];
        for (a, b, strength) in pairs {
            let (newcomer, group): (usize, usize) = match (group_of[a], group_of[b]) {
                (None, None) => {
                    group_of[a] = Some(groups.len());
                    groups.push((vec![a], strength));
                    (b, groups.len() - 1)
                }
                (Some(group), None) => (b, group),
                (None, Some(group)) => (a, group),
                (Some(_), Some(_)) => continue,
            };
            // A newcomer must be close to the group as a whole, or groups would be chains.
            let members = &mut groups[group].0;
            let closeness = |members: &[usize]| {
                members.iter().map(|&member| between(member, newcomer)).sum::<f32>()
                    / members.len() as f32
            };
            if members.len() < LARGEST_GROUP && closeness(members) >= 0.85 * strength {
                members.push(newcomer);
                group_of[newcomer] = Some(group);
            }
        }
        let group = |(members, strength): (Vec<usize>, f32)| Group {
            shared: shared(&members.iter().map(|&member| &profiles[member]).collect::<Vec<_>>()),
            matrix: members
                .iter()
                .map(|&a| {
                    members.iter().map(|&b| if a == b { 1.0 } else { between(a, b) }).collect()
                })
                .collect(),
            members,
            strength,
        };
        groups.into_par_iter().map(group).collect()
    }

    /// The `count` other candidates that overlap most with this one, closest first.
    pub fn neighbours(&self, candidate: usize, count: usize) -> Vec<(usize, f32)> {
        let wording = Wording::new(self);
        let own = wording.profile(&self.documents[candidate]);
        let overlaps: Vec<_> =
            self.documents.par_iter().map(|other| own.overlap(&wording.profile(other))).collect();
        let others = best_of(&overlaps, count.saturating_add(1))
            .into_iter()
            .filter(|&other| other != candidate);
        others.take(count).map(|other| (other, overlaps[other])).collect()
    }
}

impl<'a> Wording<'a> {
    fn new(index: &'a Index) -> Self {
        let mut holders = FxHashMap::default();
        for (key, _) in index.documents.iter().flat_map(|document| &document.vocabulary) {
            *holders.entry(*key).or_default() += 1;
        }
        Self { index, holders }
    }

    fn profile(&self, document: &'a Document) -> Profile<'a> {
        let holders: Vec<_> =
            document.vocabulary.iter().map(|(key, _)| self.holders[key]).collect();
        let weights = document.vocabulary.iter().zip(&holders).map(|((_, row), &holders)| {
            // That two skills have a word is the very thing looked for, so only further holders cheapen it.
            self.index.model.traits(*row).importance()
                * rarity(holders.max(2) as f32 - 2.0, self.index.len())
        });
        let mut weights: Vec<_> = weights.collect();
        let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt().max(1e-6);
        weights.iter_mut().for_each(|weight| *weight /= length);
        Profile { document, weights, holders }
    }
}

/// One skill's wording. The lists are in the order of its vocabulary.
struct Profile<'a> {
    document: &'a Document,
    /// Scaled to a length of 1.
    weights: Vec<f32>,
    holders: Vec<u32>,
}

impl Profile<'_> {
    fn weight(&self, key: Key) -> f32 {
        self.document.place_of(key).map_or(0.0, |at| self.weights[at])
    }

    fn overlap(&self, other: &Self) -> f32 {
        let words = self.document.vocabulary.iter().zip(&self.weights);
        let wording: f32 = words.map(|((key, _), weight)| weight * other.weight(*key)).sum();
        let meaning = self.document.meaning.cosine(&other.document.meaning).max(0.0);
        // Skills in different languages can share only their meaning, and those in unknown ones only their words.
        (0.5 * (meaning + wording)).max(0.75 * meaning).max(0.9 * wording).min(1.0)
    }

    /// Its weightiest words that another skill has too, and the strongest axes of its meaning.
    fn cues(&self) -> Vec<u64> {
        let shared: Vec<_> = self
            .weights
            .iter()
            .zip(&self.holders)
            .map(|(&weight, &holders)| weight * f32::from(holders > 1))
            .collect();
        let mut cues: Vec<_> = best_of(&shared, WORD_CUES)
            .into_iter()
            .map(|at| u64::from(self.document.vocabulary[at].0))
            .collect();
        let meaning = &self.document.meaning.0;
        let axes = best_of(&meaning.map(|value| f32::from(value).abs()), MEANING_CUES);
        cues.extend(
            axes.into_iter().map(|axis| (2 * axis as u64 + u64::from(meaning[axis] > 0) + 1) << 32),
        );
        cues
    }
}

fn likely_pairs(profiles: &[Profile]) -> Vec<(usize, usize)> {
    let cues: Vec<_> = profiles.par_iter().map(Profile::cues).collect();
    let mut inverted = FxHashMap::<u64, Vec<usize>>::default();
    for (skill, cues) in cues.iter().enumerate() {
        cues.iter().for_each(|&cue| inverted.entry(cue).or_default().push(skill));
    }
    let partners = |votes: &mut Vec<f32>, (skill, cues): (usize, &Vec<u64>)| {
        let mut met = Vec::new();
        for postings in cues.iter().map(|cue| &inverted[cue]) {
            let start = postings
                .partition_point(|&other| other < skill)
                .saturating_sub(NEAR_IN_POSTINGS / 2);
            let vote = 1.0 / (postings.len() as f32 + 1.0).ln();
            for &other in
                postings[start..].iter().take(NEAR_IN_POSTINGS).filter(|&&other| other != skill)
            {
                met.extend((votes[other] == 0.0).then_some(other));
                votes[other] += vote;
            }
        }
        let counted: Vec<_> = met.iter().map(|&other| std::mem::take(&mut votes[other])).collect();
        best_of(&counted, COMPARED)
            .into_iter()
            .map(|at| (skill.min(met[at]), skill.max(met[at])))
            .collect::<Vec<_>>()
    };
    let mut pairs: Vec<_> = cues
        .par_iter()
        .enumerate()
        .map_init(|| vec![0.0; profiles.len()], partners)
        .flatten_iter()
        .collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}

/// The weightiest short runs of the first member's words that most members have.
fn shared(members: &[&Profile]) -> Vec<String> {
    let (first, document) = (members[0], members[0].document);
    let common = |key: Key| {
        2 * members.iter().filter(|member| member.document.has(key)).count() > members.len()
    };
    let floor = 0.6 * first.weights.iter().sum::<f32>() / first.weights.len() as f32;
    let telling = |token: &Token| {
        token.role != Role::Excluded && first.weight(token.key) >= floor && common(token.key)
    };
    let together = |a: &Token, b: &Token| {
        a.phrase == b.phrase
            && b.range().start <= a.range().end + 1
            && telling(a)
            && telling(b)
            && members[1].document.sketch.surely_contains(pair_hash(a.key, b.key))
    };
    let mut runs: Vec<_> = document
        .tokens
        .chunk_by(together)
        .flat_map(|run| run.chunks(4))
        .filter(|run| telling(&run[0]))
        .collect();
    let weight = |run: &[Token]| run.iter().map(|token| first.weight(token.key)).sum::<f32>();
    runs.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut said = FxHashSet::default();
    runs.retain(|run| run.iter().filter(|token| said.insert(token.key)).count() * 2 > run.len());
    runs.into_iter().take(SHARED_PHRASES).map(|run| document.text_of(run).to_owned()).collect()
}
