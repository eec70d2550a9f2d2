//! The tokenizers of every maker that skilltui can count for.

use super::Vocabulary;

/// tiktoken's pattern backtracks, and gives up on a run of about a million like characters.
const LONGEST_PART: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tokenizer {
    Claude(Vocabulary),
    /// OpenAI's `o200k_base`. Its table is loaded on first use.
    O200k,
}

impl Tokenizer {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Claude(vocabulary) => vocabulary.count(text),
            Self::O200k => parts(text)
                .map(|part| tiktoken_rs::o200k_base_singleton().count_ordinary(part))
                .sum(),
        }
    }
}

/// `text` in parts of bounded length, cut where a token ends anyway: before a line's first letter.
fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let head = &text[..text.floor_char_boundary(LONGEST_PART)];
        let mut starts = head.rmatch_indices('\n').map(|(at, _)| at + 1);
        let start = starts.find(|&at| text[at..].starts_with(char::is_alphabetic));
        let part;
        (part, text) = text.split_at(start.filter(|_| head != text).unwrap_or(head.len()));
        (!part.is_empty()).then_some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_counts_the_same_in_parts() {
        let text = "Merge PDFs.\n\n合并文件。\n  - item\n".repeat(4_000);
        assert!(parts(&text).count() > 1);
        let whole = tiktoken_rs::o200k_base_singleton().count_ordinary(&text);
        assert_eq!(Tokenizer::O200k.count(&text), whole);
        assert_eq!(Tokenizer::O200k.count("hello world"), 2);
    }
}
