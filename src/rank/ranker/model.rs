//! The ranker's model, read in place from its file.
//!
//! In order, little-endian: the simplified form of each Han character, a hash table from spellings to
//! rows, the probes, the networks, and one row for each word.

use super::network::Network;
use super::vector::{Meaning, WIDTH};

pub const HAN: std::ops::RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
pub const SIMPLIFIED_BYTES: usize = 2 * 0x5200;
pub const SLOTS: usize = 1 << 17;
/// A four-byte check of the spelling's hash, then the row. The check is zero in an empty slot.
pub const SLOT_BYTES: usize = 6;
/// Four bits for each number of the meaning, their scale, and the [`Traits`].
pub const ROW_BYTES: usize = WIDTH / 2 + 1 + 5;
/// The last rows are no words, but the meanings of this many made-up skills of all trades.
pub const STRANGERS: usize = 800;
pub const NETWORKS: usize = 3;
/// A trait is stored as a whole number of these.
pub const TRAIT_STEP: f32 = 1.0 / 128.0;

pub type Row = u16;

/// How telling a word is. Each lies between 0 and 2.
#[derive(Clone, Copy)]
pub struct Traits {
    /// Its learned share in the meaning of a passage.
    pub weight: f32,
    pub rare_in_skills: f32,
    pub rare_in_prompts: f32,
    pub rare_in_general: f32,
    /// How much of its weight training added or took away; 1 is neither.
    pub promotion: f32,
}

impl Traits {
    pub const UNKNOWN: Self = Self {
        weight: 0.7,
        rare_in_skills: 1.0,
        rare_in_prompts: 1.0,
        rare_in_general: 1.2,
        promotion: 1.0,
    };

    /// How much it says when a prompt and a skill share this word.
    pub fn importance(&self) -> f32 {
        0.5 * self.weight + 0.25 * (self.rare_in_skills + self.rare_in_prompts)
    }
}

pub struct Model {
    simplified: &'static [[u8; 2]],
    slots: &'static [[u8; SLOT_BYTES]],
    rows: &'static [[u8; ROW_BYTES]],
    /// Points from tasks to small talk.
    pub small_talk: Meaning,
    /// Points from prompts that want a skill to those that only brush its subject.
    pub near_miss: Meaning,
    pub networks: Vec<Network>,
}

impl Model {
    pub fn read(bytes: &'static [u8]) -> Self {
        let (simplified, bytes) = bytes.split_at(SIMPLIFIED_BYTES);
        let (slots, bytes) = bytes.split_at(SLOTS * SLOT_BYTES);
        let (probes, bytes) = bytes.split_at(2 * 2 * WIDTH);
        let (networks, rows) = bytes.split_at(NETWORKS * 4 * Network::SIZE);
        let probe = |start: usize| {
            Meaning(std::array::from_fn(|i| i16::from_le_bytes(probes.as_chunks().0[start + i])))
        };
        let network =
            |bytes: &[[u8; 4]]| Network(bytes.iter().copied().map(f32::from_le_bytes).collect());
        Self {
            simplified: simplified.as_chunks().0,
            slots: slots.as_chunks().0,
            rows: rows.as_chunks().0,
            small_talk: probe(0),
            near_miss: probe(WIDTH),
            networks: networks.as_chunks().0.chunks(Network::SIZE).map(network).collect(),
        }
    }

    pub fn simplified(&self, c: char) -> char {
        let stored =
            (c as usize).checked_sub(*HAN.start() as usize).and_then(|at| self.simplified.get(at));
        stored.and_then(|&code| char::from_u32(u16::from_le_bytes(code).into())).unwrap_or(c)
    }

    pub fn find(&self, spelling: &[char]) -> Option<Row> {
        let (wanted, slots) = probe(spelling);
        let slots =
            slots.map(|at| self.slots[at]).map(|[check @ .., low, high]| (check, [low, high]));
        let (_, row) =
            slots.take_while(|(check, _)| *check != [0; 4]).find(|(check, _)| *check == wanted)?;
        Some(Row::from_le_bytes(row))
    }

    pub fn meaning(&self, row: Option<Row>) -> Meaning {
        let mut meaning = Meaning::UNKNOWN;
        if let Some(row) = row {
            let row = &self.rows[usize::from(row)];
            let scale = i16::from(row[WIDTH / 2]);
            let (low, high) = meaning.0.split_at_mut(WIDTH / 2);
            for ((low, high), &byte) in low.iter_mut().zip(high).zip(row) {
                *low = (2 * i16::from(byte & 15) - 15) * scale;
                *high = (2 * i16::from(byte >> 4) - 15) * scale;
            }
        }
        meaning
    }

    pub fn strangers(&self) -> impl Iterator<Item = Meaning> {
        (self.rows.len() - STRANGERS..self.rows.len()).map(|row| self.meaning(Some(row as Row)))
    }

    pub fn traits(&self, row: Option<Row>) -> Traits {
        let Some(row) = row else { return Traits::UNKNOWN };
        let [.., a, b, c, d, e] = self.rows[usize::from(row)];
        let [weight, rare_in_skills, rare_in_prompts, rare_in_general, promotion] =
            [a, b, c, d, e].map(|steps| f32::from(steps) * TRAIT_STEP);
        Traits { weight, rare_in_skills, rare_in_prompts, rare_in_general, promotion }
    }
}

/// The file depends on this hash, so it can't be one that a library is free to change.
pub fn hash(values: impl IntoIterator<Item = impl Into<u64>>) -> u64 {
    values.into_iter().fold(0x243f_6a88_85a3_08d3, |hash, value| {
        let mixed = (hash ^ value.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    })
}

/// A spelling's check, and the slots in which to look for it.
pub fn probe(spelling: &[char]) -> ([u8; 4], impl Iterator<Item = usize> + use<>) {
    let hash = hash(spelling.iter().copied());
    ((((hash >> 32) as u32) | 1).to_le_bytes(), (hash as usize % SLOTS..).map(|at| at % SLOTS))
}
