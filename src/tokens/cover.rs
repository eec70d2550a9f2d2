//! Finds the fewest pieces that cover some bytes. Taking the longest piece first would give other counts.

use super::alphabet::{BASE_SHIFT, ENDS_PIECE};

/// A vocabulary as the build script packed it.
#[derive(Clone, Copy)]
pub struct Trie {
    nodes: &'static [[u8; 4]],
}

impl Trie {
    pub fn new(packed: &'static [u8]) -> Self {
        Self { nodes: packed.as_chunks().0 }
    }

    /// Any byte alone costs one piece. No piece is longer than 128 bytes, so the time is linear.
    pub fn fewest_pieces(self, bytes: &[u8], fewest: &mut Vec<usize>) -> usize {
        let end = bytes.len();
        // `fewest[n]` is the best cover so far of the first `n` bytes.
        fewest.clear();
        fewest.extend(0..=end);
        for start in 0..end {
            let with_piece = fewest[start] + 1;
            if with_piece >= fewest[end] {
                continue;
            }
            fewest[start + 1] = fewest[start + 1].min(with_piece);
            let mut node = self.node(0);
            for (&byte, best) in bytes[start..].iter().zip(&mut fewest[start + 1..]) {
                node = self.node((node >> BASE_SHIFT) as usize + usize::from(byte));
                if node as u8 != byte {
                    break;
                }
                *best = (*best).min(if node & ENDS_PIECE != 0 { with_piece } else { usize::MAX });
            }
        }
        fewest[end]
    }

    fn node(self, index: usize) -> u32 {
        u32::from_le_bytes(self.nodes[index])
    }
}
