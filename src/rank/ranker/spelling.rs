//! Compares words by their characters, which works in any language and survives a typo.

use super::model::{Model, Row, hash};
use super::words::Script;

/// The hashes of a word's short runs of characters. Its end is not marked, so a half-typed word is
/// wholly inside the finished one.
pub fn grams(spelling: &[char], script: Script) -> impl Iterator<Item = u64> {
    let (opening, singles, width) = match script {
        Script::Spaced => (Some(&spelling[..spelling.len().min(2)]), 0, 3),
        Script::Han => (None, spelling.len(), 2),
        _ => (None, usize::from(spelling.len() == 1), 2),
    };
    let runs =
        opening.into_iter().chain(spelling.chunks(1).take(singles)).chain(spelling.windows(width));
    runs.map(|run| hash(run.iter().copied()))
}

/// A set of hashes in `64 * N` bits. It never forgets one, and now and then claims one too many.
#[derive(Clone, Copy)]
pub struct Sketch<const N: usize>([u64; N]);

impl<const N: usize> Sketch<N> {
    pub const EMPTY: Self = Self([0; N]);

    pub fn insert(&mut self, hash: u64) {
        self.0[(hash >> 6) as usize % N] |= 1 << (hash % 64);
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.0[(hash >> 6) as usize % N] & (1 << (hash % 64)) != 0
    }

    /// For a hash that counts on its own, rather than as one gram of several: it takes two bits.
    pub fn insert_surely(&mut self, hash: u64) {
        self.insert(hash);
        self.insert(hash >> 32);
    }

    pub fn surely_contains(&self, hash: u64) -> bool {
        self.contains(hash) && self.contains(hash >> 32)
    }

    pub fn share_of(&self, grams: &[u64]) -> f32 {
        grams.iter().filter(|&&gram| self.contains(gram)).count() as f32 / grams.len().max(1) as f32
    }
}

impl Sketch<1> {
    /// How alike two words' grams are, from 0 to 1; 0 for what could be chance.
    pub fn likeness(self, other: Self) -> f32 {
        let ([a], [b]) = (self.0, other.0);
        let shared = a & b;
        if shared & shared.wrapping_sub(1) == 0 {
            return 0.0;
        }
        let dice = 2.0 * shared.count_ones() as f32 / (a.count_ones() + b.count_ones()) as f32;
        if dice > 0.5 { dice } else { 0.0 }
    }
}

/// The commonest known word that one slip of the fingers would turn into `typed`.
pub fn corrected(typed: &[char], model: &Model) -> Option<Row> {
    if !(4..=20).contains(&typed.len()) || !typed.iter().all(char::is_ascii_lowercase) {
        return None;
    }
    let mut known = Vec::new();
    let mut tried = Vec::new();
    let mut attempt = |parts: [&[char]; 3]| {
        tried.clear();
        parts.iter().for_each(|part| tried.extend_from_slice(part));
        known.extend(model.find(&tried));
    };
    for at in 1..=typed.len() {
        let (before, after) = typed.split_at(at);
        let rest = after.get(1..).unwrap_or_default();
        attempt([before, &[], rest]);
        if let [a, b, rest @ ..] = after {
            attempt([before, &[*b, *a], rest]);
        }
        for letter in 'a'..='z' {
            attempt([before, &[letter], after]);
            // Nearly any short word is one letter away from another.
            if typed.len() > 5 {
                attempt([before, &[letter], rest]);
            }
        }
    }
    let rarity = |row: &Row| {
        let traits = model.traits(Some(*row));
        traits.rare_in_prompts + traits.rare_in_skills + 0.1 * traits.rare_in_general
    };
    known.into_iter().min_by(|a, b| rarity(a).total_cmp(&rarity(b)))
}
