//! Prices one run. Text repeats its words, so each thread remembers the short runs that it has priced.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Vocabulary;
use super::alphabet::{CAPS, END, SHIFT, START};

/// Bytes `start..end` of a text, and whether they have a start and an end marker.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    /// The 16 bytes from `start` on.
    pub window: u128,
    pub opens: bool,
    pub closes: bool,
}

// A slot holds a run's bytes in its low 15 bytes, then the two markers, the vocabulary and a 5-bit price.
const REMEMBERED_BYTES: usize = 15;
const PRICE_SHIFT: u32 = 123;
/// The table grows with the bytes counted, as its pages would cost a short command more than they save.
const BYTES_PER_SLOT: usize = 32;
const FEWEST_SLOTS: usize = 1 << 10;
const MOST_SLOTS: usize = 1 << 16;
/// Rules and indents are too long for a slot, and slow to cover. So many are kept, up to this length.
const MOST_RULES: usize = 2048;
const LONGEST_RULE: usize = 400;
/// Scratch space past this many bytes is given back after a count.
const KEPT_SCRATCH: usize = 4096;

pub struct Pricer {
    vocabulary: Vocabulary,
    slots: Vec<u128>,
    counted_bytes: usize,
    /// By their marked bytes, for each of the two sets of pieces.
    rules: [FxHashMap<Box<[u8]>, usize>; 2],
    marked: Vec<u8>,
    fewest: Vec<usize>,
}

pub fn with_pricer(
    vocabulary: Vocabulary,
    bytes: usize,
    count: impl FnOnce(&mut Pricer) -> usize,
) -> usize {
    thread_local! {
        static PRICER: RefCell<Pricer> = RefCell::new(Pricer {
            vocabulary: Vocabulary::Claude3,
            slots: Vec::new(),
            counted_bytes: 0,
            rules: Default::default(),
            marked: Vec::new(),
            fewest: Vec::new(),
        });
    }
    PRICER.with_borrow_mut(|pricer| {
        pricer.vocabulary = vocabulary;
        pricer.make_room(bytes);
        let tokens = count(pricer);
        if pricer.marked.capacity() > KEPT_SCRATCH {
            (pricer.marked, pricer.fewest) = Default::default();
        }
        tokens
    })
}

impl Pricer {
    fn make_room(&mut self, bytes: usize) {
        self.counted_bytes = self.counted_bytes.saturating_add(bytes);
        let wanted = (self.counted_bytes / BYTES_PER_SLOT).clamp(FEWEST_SLOTS, MOST_SLOTS);
        if wanted > self.slots.len() {
            let length = (8 * self.slots.len()).max(wanted.next_power_of_two()).min(MOST_SLOTS);
            // Written, not lazily zeroed: a page that is read first faults twice.
            self.slots = vec![u128::MAX; length];
        }
    }

    #[inline(always)]
    pub fn price(&mut self, text: &str, run: Run) -> usize {
        let length = run.end - run.start;
        if length > REMEMBERED_BYTES {
            return self.price_long(&text[run.start..run.end], run.opens, run.closes);
        }
        let older = self.vocabulary == Vocabulary::Claude3;
        let context = u8::from(run.opens) | u8::from(run.closes) << 1 | u8::from(older) << 2;
        let key = (run.window & ((1 << (8 * length)) - 1))
            | u128::from(context) << (8 * REMEMBERED_BYTES);
        let hash =
            (key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (hash >> 48) as usize & (self.slots.len() - 1);
        if self.slots[slot] & ((1 << PRICE_SHIFT) - 1) != key {
            let price = self.work_out(&text[run.start..run.end], run.opens, run.closes);
            self.slots[slot] = key | (price as u128) << PRICE_SHIFT;
        }
        (self.slots[slot] >> PRICE_SHIFT) as usize
    }

    /// The framing goes on with two newlines and pays for one token, which can reach back into the text's own.
    pub fn final_newlines(&mut self, newlines: usize) -> usize {
        if newlines == 0 { 0 } else { self.work_out(&"\n".repeat(newlines + 2), false, false) - 1 }
    }

    #[inline(never)]
    fn price_long(&mut self, run: &str, opens: bool, closes: bool) -> usize {
        if run.len() > LONGEST_RULE {
            return self.work_out(run, opens, closes);
        }
        self.mark(run, opens, closes);
        let rules = &mut self.rules[usize::from(self.vocabulary == Vocabulary::Claude3)];
        rules.get(&*self.marked).copied().unwrap_or_else(|| {
            if rules.len() == MOST_RULES {
                rules.clear();
            }
            let price = self.vocabulary.trie().fewest_pieces(&self.marked, &mut self.fewest);
            rules.insert(self.marked.as_slice().into(), price);
            price
        })
    }

    #[inline(never)]
    fn work_out(&mut self, run: &str, opens: bool, closes: bool) -> usize {
        self.mark(run, opens, closes);
        self.vocabulary.trie().fewest_pieces(&self.marked, &mut self.fewest)
    }

    fn mark(&mut self, run: &str, opens: bool, closes: bool) {
        let case = case_marker(run, self.vocabulary);
        self.marked.clear();
        self.marked.extend(case);
        self.marked.extend(opens.then_some(START));
        if case.is_some() {
            run.chars()
                .for_each(|c| self.marked.extend(lower(c).encode_utf8(&mut [0; 4]).as_bytes()));
        } else {
            self.marked.extend(run.as_bytes());
        }
        self.marked.extend(closes.then_some(END));
    }
}

/// The marker that stands for the capitals of `word`. Mixed case, such as `WiFi`, is spelled as it is.
fn case_marker(word: &str, vocabulary: Vocabulary) -> Option<u8> {
    let is_capital = |c: char| c.is_uppercase() && lower(c) != c;
    let rest = word.strip_prefix(is_capital).filter(|_| word.chars().all(|c| c != 'ẞ'))?;
    if !rest.contains(is_capital) {
        return Some(SHIFT);
    }
    (vocabulary == Vocabulary::Claude3 && rest.chars().all(is_capital) && rest.chars().count() >= 3)
        .then_some(CAPS)
}

fn lower(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        // The tokenizer treats these as caseless. Beyond the BMP no letter is part of a word.
        'İ' | 'ϴ' | '\u{10000}'.. => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}
