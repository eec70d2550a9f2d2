//! The little that the rules need to know of Markdown, found without parsing the rest.

use std::cell::OnceCell;
use std::ops::Range;

/// A line is looked at for this many bytes around a place, so that a huge one costs no more.
const REACH: usize = 400;

/// A Markdown text, and where its fenced code is.
pub(super) struct Markdown<'t> {
    pub text: &'t str,
    blocks: OnceCell<Vec<Range<usize>>>,
}

impl<'t> Markdown<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, blocks: OnceCell::new() }
    }

    /// The fenced block that holds `at`, from its opening fence.
    pub fn block(&self, at: usize) -> Option<&'t str> {
        let blocks = self.blocks.get_or_init(|| fenced_blocks(self.text));
        let block = blocks.get(blocks.partition_point(|block| block.end <= at))?;
        (block.start <= at).then(|| &self.text[block.clone()])
    }

    /// The text of the line before and after `range`.
    pub fn around(&self, range: &Range<usize>) -> (&'t str, &'t str) {
        let text = self.text;
        let before =
            &text[text.floor_char_boundary(range.start.saturating_sub(REACH))..range.start];
        let after = &text[range.end..text.floor_char_boundary(range.end + REACH)];
        (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""))
    }

    /// Whether `at` is inside backticks on its line.
    pub fn is_in_span(&self, at: usize) -> bool {
        let runs =
            self.around(&(at..at)).0.split(|c| c != '`').map(str::len).filter(|run| *run > 0);
        runs.fold(0, |open, run| {
            if open == 0 {
                run
            } else if open == run {
                0
            } else {
                open
            }
        }) > 0
    }

    pub fn is_code(&self, at: usize) -> bool {
        self.is_in_span(at) || self.block(at).is_some()
    }
}

fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut blocks, mut open, mut from) = (Vec::new(), None::<(usize, u8, usize)>, 0);
    while let Some(at) = memchr::memchr2(b'`', b'~', &bytes[from..]).map(|at| from + at) {
        let mark = bytes[at];
        let length = bytes[at..].iter().take_while(|byte| **byte == mark).count();
        from = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end);
        let before = text[..at].trim_end_matches([' ', '\t', '>', '-']);
        if length < 3 || !(before.is_empty() || before.ends_with('\n')) {
            continue;
        }
        let info = text[at + length..from].trim();
        match open {
            None if !info.contains('`') => open = Some((at, mark, length)),
            Some((start, opened, least))
                if opened == mark && length >= least && info.is_empty() =>
            {
                blocks.push(start..from);
                open = None;
            }
            _ => {}
        }
    }
    blocks.extend(open.map(|(start, ..)| start..text.len()));
    blocks
}
