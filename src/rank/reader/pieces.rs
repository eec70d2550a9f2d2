//! SentencePiece's unigram segmentation, on a sorted table that is searched in place, so nothing is built at
//! start-up. `training/pieces.py` splits alike.

use unicode_normalization::UnicodeNormalization;

pub type Piece = i32;

const START: Piece = 0;
const END: Piece = 2;
const UNKNOWN: Piece = 3;
const SPECIALS: Piece = 4;
/// Below the log probability of any piece.
const UNKNOWN_SCORE: f64 = -40.0;
/// No piece is longer, in characters, so text beyond this many for each wanted piece is never reached.
const LONGEST_PIECE: usize = 16;

pub struct Vocabulary {
    text: &'static [u8],
    /// For each piece in byte order: where it ends in `text`, and its log probability.
    table: &'static [[[u8; 4]; 2]],
}

impl Vocabulary {
    pub fn new(text: &'static [u8], table: &'static [u8]) -> Self {
        Self { text, table: table.as_chunks().0.as_chunks().0 }
    }

    /// Of more than `longest` pieces, the two ends are kept: the request, and a "not for" clause, stand there.
    pub fn encode(&self, text: &str, longest: usize) -> Vec<Piece> {
        let reach = 4 * LONGEST_PIECE * longest;
        let head = text.floor_char_boundary(reach);
        let tail = text.ceil_char_boundary(text.len().saturating_sub(reach)).max(head);
        let ends = text[..head].chars().chain(text[tail..].chars());
        let mut pieces = vec![START];
        for word in ends.nfkc().collect::<String>().to_lowercase().split_whitespace() {
            self.split(&format!("▁{word}"), &mut pieces);
        }
        if pieces.len() > 1 + longest {
            pieces.drain(1 + longest - longest / 3..pieces.len() - longest / 3);
        }
        pieces.push(END);
        pieces
    }

    /// Viterbi's search for the likeliest split.
    fn split(&self, word: &str, pieces: &mut Vec<Piece>) {
        // For each byte offset: the best score of the text before it, where its last piece starts, and that piece.
        let mut best = vec![(f64::NEG_INFINITY, 0, UNKNOWN); word.len() + 1];
        best[0].0 = 0.0;
        for (start, first) in word.char_indices() {
            let before = best[start].0;
            let mut offer = |length: usize, piece, score: f64| {
                if before + score > best[start + length].0 {
                    best[start + length] = (before + score, start, piece);
                }
            };
            offer(first.len_utf8(), UNKNOWN, UNKNOWN_SCORE);
            let (rest, mut row) = (&word[start..], 0);
            for (at, c) in rest.char_indices() {
                let prefix = &rest.as_bytes()[..at + c.len_utf8()];
                row = self.first_from(row, prefix);
                if row == self.table.len() || !self.bytes(row).starts_with(prefix) {
                    break;
                }
                if self.bytes(row) == prefix {
                    let score = f32::from_le_bytes(self.table[row][1]);
                    offer(prefix.len(), SPECIALS + row as Piece, score.into());
                }
            }
        }
        let (first, mut end) = (pieces.len(), word.len());
        while end > 0 {
            let (_, start, piece) = best[end];
            if piece != UNKNOWN || pieces[first..].last() != Some(&UNKNOWN) {
                pieces.push(piece);
            }
            end = start;
        }
        pieces[first..].reverse();
    }

    /// The first row from `low` on that does not sort before `prefix`.
    fn first_from(&self, low: usize, prefix: &[u8]) -> usize {
        let rows = &self.table[low..];
        low + rows.partition_point(|row| {
            self.table.element_offset(row).is_some_and(|row| self.bytes(row) < prefix)
        })
    }

    fn bytes(&self, row: usize) -> &[u8] {
        let end = |row: usize| u32::from_le_bytes(self.table[row][0]) as usize;
        &self.text[row.checked_sub(1).map_or(0, end)..end(row)]
    }
}
