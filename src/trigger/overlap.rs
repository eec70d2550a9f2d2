//! Finds the skills that compete for the same prompts.

use super::Index;
use super::words::words;

/// From this strength on, two skills say so nearly the same that it deserves a warning.
pub const STRONG_OVERLAP: f32 = 0.7;
const OVERLAP: f32 = 0.35;
const LARGEST_GROUP: usize = 8;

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

impl Index {
    /// The groups of competing skills, strongest first.
    pub fn overlaps(&self) -> Vec<Group> {
        let mut taken = vec![false; self.len()];
        let mut groups = Vec::new();
        for first in 0..self.len() {
            if taken[first] {
                continue;
            }
            let mut rivals = self.neighbours(first, LARGEST_GROUP - 1);
            rivals.retain(|&(rival, overlap)| overlap >= OVERLAP && !taken[rival]);
            let Some(&(closest, strength)) = rivals.first() else { continue };
            let members: Vec<_> =
                [first].into_iter().chain(rivals.iter().map(|rival| rival.0)).collect();
            members.iter().for_each(|&member| taken[member] = true);
            let text = &self.candidate(first).text;
            let shared = words(text)
                .into_iter()
                .filter(|word| self.documents[closest].keys.contains(&word.key));
            let shared = shared.take(6).map(|word| text[word.range].to_owned()).collect();
            let matrix = members
                .iter()
                .map(|&a| members.iter().map(|&b| self.overlap(a, b)).collect())
                .collect();
            groups.push(Group { members, strength, shared, matrix });
        }
        groups.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        groups
    }

    /// The `count` other candidates that overlap most with this one, closest first.
    pub fn neighbours(&self, candidate: usize, count: usize) -> Vec<(usize, f32)> {
        let others = (0..self.len()).filter(|&other| other != candidate);
        let mut others: Vec<_> =
            others.map(|other| (other, self.overlap(candidate, other))).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others.truncate(count);
        others
    }

    fn overlap(&self, a: usize, b: usize) -> f32 {
        let (a, b) = (&self.documents[a].keys, &self.documents[b].keys);
        a.intersection(b).count() as f32 / ((a.len() * b.len()).max(1) as f32).sqrt()
    }
}
