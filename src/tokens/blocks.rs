//! Finds the runs of ASCII text 64 bytes at a time, as bit masks. Run by run, most of the time goes to mispredicted
//! branches. The rules are those of `runs.rs`, which takes over wherever a block stops.

use wide::u8x16;

use super::price::{Pricer, Run};

const BLOCK: usize = 64;
/// A block, and the window of its last run.
pub const REACH: usize = BLOCK + 16;
/// A run's markers depend on the two bytes after it.
const LAST_STOP: usize = BLOCK - 2;

/// How far a count has come. `at` is where a run starts.
pub struct Cursor {
    pub at: usize,
    pub tokens: usize,
    pub after_space: bool,
    /// A seam is a single space after an end marker. It is counted at once, and given back if a start marker follows.
    pub after_seam: bool,
}

/// Counts the whole runs in `bytes`, which are `text` from the cursor on. It gives the place where blocks may go on.
#[inline]
pub fn advance(text: &str, bytes: &[u8; REACH], cursor: &mut Cursor, pricer: &mut Pricer) -> usize {
    let lanes: [u8x16; 4] =
        std::array::from_fn(|lane| u8x16::from_array(bytes.as_chunks().0[lane]));
    let within = |fold: u8, first: u8, last: u8| {
        mask(lanes.map(|lane| {
            let offset = (lane | u8x16::splat(fold)) - u8x16::splat(first);
            offset.min(u8x16::splat(last - first)).simd_eq(offset)
        }))
    };
    let equal = |byte| mask(lanes.map(|lane| lane.simd_eq(u8x16::splat(byte))));
    let (letters, digits) = (within(0x20, b'a', b'z'), within(0, b'0', b'9'));
    let (spaces, newlines, tabs, foreign) = (equal(b' '), equal(b'\n'), equal(b'\t'), mask(lanes));
    let signs = !(letters | digits | spaces | newlines | tabs);

    let edges = |kind: u64| kind ^ (kind << 1);
    let starts = 1 | edges(letters) | edges(digits) | edges(spaces) | edges(newlines) | edges(tabs);
    let single_spaces = spaces & !(spaces << 1) & !(spaces >> 1) & !1;
    let contractions = equal(b'\'') & starts & ((letters | foreign) >> 1);
    let stop = (foreign | contractions | 1 << LAST_STOP).trailing_zeros() as usize;
    // The run that reaches the stop may go on past it.
    let end = (starts & !single_spaces & below(stop) | 1).ilog2() as usize;
    let resume = cursor.at + if stop < LAST_STOP || end == 0 { stop + 1 } else { 0 };
    if end == 0 {
        return resume;
    }

    let opening = letters | (signs & (spaces << 1 | u64::from(cursor.after_space)));
    let closing = letters | (signs & (single_spaces >> 1));
    let after_seams = (single_spaces & (closing << 1)) << 1 | u64::from(cursor.after_seam);
    cursor.tokens += (single_spaces & below(end)).count_ones() as usize;
    cursor.tokens -= (after_seams & opening & below(end)).count_ones() as usize;

    let counted = !single_spaces & below(end);
    let (mut firsts, mut lasts) = (starts & counted, (starts >> 1) & counted);
    while firsts != 0 {
        let [first, last] = [firsts, lasts].map(|bits| bits.trailing_zeros() as usize % BLOCK);
        let run = Run {
            start: cursor.at + first,
            end: cursor.at + last + 1,
            window: super::characters::window(bytes, first),
            opens: has(opening, first),
            closes: has(closing, last),
        };
        cursor.tokens += pricer.price(text, run);
        (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
    }
    cursor.at += end;
    (cursor.after_space, cursor.after_seam) = (has(spaces, end - 1), has(after_seams, end));
    resume
}

/// The top bit of each byte, first byte lowest.
#[inline(always)]
fn mask(lanes: [u8x16; 4]) -> u64 {
    lanes.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(lane.to_bitmask()))
}

fn below(bit: usize) -> u64 {
    (1 << bit) - 1
}

fn has(bits: u64, bit: usize) -> bool {
    bits >> bit & 1 != 0
}
