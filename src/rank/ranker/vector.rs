//! The meaning of a word or a passage, as a direction.

pub const WIDTH: usize = 256;
/// The length of a [`Meaning`]. Whole numbers make its products fast on any processor.
pub const LENGTH: f32 = 8192.0;

/// A direction, or all zeros for text of which no word is known.
#[derive(Clone)]
pub struct Meaning(pub [i16; WIDTH]);

impl Meaning {
    pub const UNKNOWN: Self = Self([0; WIDTH]);

    pub fn unit(&self) -> Blend {
        Blend(self.0.map(|value| f32::from(value) / LENGTH))
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let product = self
            .0
            .iter()
            .zip(&other.0)
            .fold(0i32, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)));
        product as f32 / (LENGTH * LENGTH)
    }
}

/// A weighted sum of meanings.
#[derive(Clone)]
pub struct Blend(pub [f32; WIDTH]);

impl Default for Blend {
    fn default() -> Self {
        Self([0.0; WIDTH])
    }
}

impl Blend {
    pub fn add(&mut self, meaning: &Meaning, weight: f32) {
        for (sum, &value) in self.0.iter_mut().zip(&meaning.0) {
            *sum += weight * f32::from(value);
        }
    }

    pub fn cosine(&self, unit: &Self) -> f32 {
        dot(&self.0, &unit.0) / dot(&self.0, &self.0).sqrt().max(1e-6)
    }

    pub fn meaning(&self) -> Meaning {
        let scale = LENGTH / dot(&self.0, &self.0).sqrt().max(1e-6);
        Meaning(self.0.map(|value| (value * scale) as i16))
    }
}

/// Adds up in eight lanes, because the compiler may not reorder a sum of floats by itself.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}

pub fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}
