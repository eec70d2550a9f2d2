//! Fits the name of a skill or a file into too few columns, keeping the part that tells it apart.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::text::one_line;
use crate::render::width;

/// Fewer columns of a prefix say nothing.
const SHORTEST_PREFIX: usize = 3;

/// A printable name in at most some columns: `…` stands for the bytes of `gap`.
pub struct ShortName {
    pub text: String,
    gap: Range<usize>,
}

/// The bytes of the leading `graphemes` that fit in `columns`.
fn bytes_within<'a>(graphemes: impl Iterator<Item = &'a str>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += width(grapheme);
        used <= columns
    };
    graphemes.take_while(fits).map(str::len).sum()
}

impl ShortName {
    /// `plugin:skill` and `folder/file` lose their prefix first. Any other name loses its middle,
    /// since a family of skills differs at the end.
    pub fn new(name: &str, columns: usize) -> Self {
        let mut text = one_line(name);
        if width(&text) <= columns {
            return Self { text, gap: 0..0 };
        }
        let room = columns.saturating_sub(1);
        let front = match text.rfind([':', '/']) {
            Some(end) => room.checked_sub(width(&text[end..])).filter(|&it| it >= SHORTEST_PREFIX),
            None => Some(room / 2),
        };
        let start = bytes_within(text.graphemes(true), front.unwrap_or(0));
        let mut end =
            text.len() - bytes_within(text.graphemes(true).rev(), room - width(&text[..start]));
        end = end.max(text.rfind([':', '/']).unwrap_or(0));
        text.replace_range(start..end, if columns > 0 { "…" } else { "" });
        Self { text, gap: start..end }
    }

    /// Where a byte of the whole name is in `text`. One that was left out is on the `…`.
    pub fn locate(&self, byte: usize) -> usize {
        match byte {
            _ if byte < self.gap.start || self.gap.is_empty() => byte,
            _ if byte < self.gap.end => self.gap.start,
            _ => byte - self.gap.len() + '…'.len_utf8(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_name_keeps_its_end() {
        let short = |name, columns| ShortName::new(name, columns).text;
        assert_eq!(short("superpowers:brainstorming", 25), "superpowers:brainstorming");
        assert_eq!(short("superpowers:brainstorming", 20), "super…:brainstorming");
        assert_eq!(short("superpowers:brainstorming", 16), "…:brainstorming");
        assert_eq!(short("superpowers:brainstorming", 9), "…storming");
        assert_eq!(short("azure-storage-blob-java", 15), "azure-s…ob-java");
        assert_eq!(short("写作工具箱:公众号排版", 16), "写作…:公众号排版");
        let name = ShortName::new("superpowers:brainstorming", 20);
        assert_eq!(&name.text[name.locate("superpowers:".len())..], "brainstorming");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_name_fits(name in "[a-c:/中文\x1b]{0,20}", columns in 0..24usize) {
            prop_assert!(width(&ShortName::new(&name, columns).text) <= columns);
        }
    }
}
