//! Joins the two stages' log odds into calibrated ones. `training/fusion.py` fits the weights.

/// The reader's log odds count up to this size.
const SURE: f32 = 6.0;

pub struct Fusion {
    /// The slopes below zero and above it.
    reader: [f32; 2],
    ranker: [f32; 2],
    bias: f32,
    /// What the reader is taken to say of a skill that it has not read.
    unread: f32,
}

impl Fusion {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let [a, b, c, d, bias, unread] = bytes.as_chunks().0.first_chunk()?.map(f32::from_le_bytes);
        Some(Self { reader: [a, b], ranker: [c, d], bias, unread })
    }

    pub fn logit(&self, ranked: f32, read: Option<f32>) -> f32 {
        let sloped = |slopes: [f32; 2], logit: f32| slopes[usize::from(logit > 0.0)] * logit;
        let read = read.unwrap_or(self.unread).clamp(-SURE, SURE);
        sloped(self.reader, read) + sloped(self.ranker, ranked) + self.bias
    }

    /// The most that any reading could make of a skill.
    pub fn ceiling(&self, ranked: f32) -> f32 {
        self.logit(ranked, Some(SURE))
    }
}
