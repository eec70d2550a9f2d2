//! The lists within a sentence, so that one item can be cut or quoted and a sentence still remains.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::language::han_count;

/// "Use this skill when the user wants to ". The group is what would also follow "Do not use ".
const FRAME: &str = concat!(
    r"(?i-u)(?:\b(?:use[ds]?|trigger(?:s|ed)?|activates?|invoked?)",
    r"(?: (?:this|the|it|skill|proactively|also|only))* |^)",
    r"((?:when(?:ever)?|if|for|to):?\s+(?:(?:the |a )?(?:users?|you|they|someone) (?:explicitly )?",
    r"(?:wants?|asks?|needs?|mentions?|says?|requests?) (?:(?:to|for|about) )?)?)",
);
const CONJUNCTION: &str = r"^(?:(?:or|and|and/or)\s+|或者?|以及)";
/// A piece that opens so is no item, but a remark on the one before.
const REMARK: &str = r"(?i-u)^(?:when(?:ever)?|if|which|that|including|especially|even|such|like|e\.g|i\.e|etc|but|not|so|then|with|without|using|while|before|after|it|this|use|any|other|similar)\b";

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [FRAME, CONJUNCTION, REMARK].map(|it| Regex::new(it).expect("it is a tested constant"))
});

#[derive(Clone, Debug)]
pub struct List {
    /// What leads up to the items, such as `when the user wants to `, if the sentence says when to use the skill.
    pub frame: Option<String>,
    pub items: Vec<Range<usize>>,
    /// Whether any item could stand first or last. Otherwise those two may carry words that all share.
    pub is_parallel: bool,
    /// Whether words follow that may belong to the last item.
    has_tail: bool,
}

impl List {
    /// The positions of the items that the sentence can do without.
    pub fn optional(&self, text: &str) -> Vec<usize> {
        let (last, words) =
            (self.items.len() - 1, |at: usize| words(&text[self.items[at].clone()]));
        // A long item before a short one may open a list of its own: "review diffs, patches, or PRs".
        let opens_list = |at| words(at) > words(at + 1) + usize::from(words(at + 1) > 1);
        let is_optional = |&at: &usize| match self.is_parallel {
            true => last > 0 && (at < last || !self.has_tail),
            false => 0 < at && at < last && !opens_list(at),
        };
        (0..=last).filter(is_optional).collect()
    }

    /// Where the list stands in `text`, and what it becomes with only the items at `kept`.
    pub fn keeping(&self, text: &str, kept: &[usize]) -> (Range<usize>, String) {
        let last = self.items.len() - 1;
        let gap = |at: usize| &text[self.items[at - 1].end..self.items[at].start];
        let mut shorter = String::new();
        for (place, &at) in kept.iter().enumerate() {
            shorter += match place {
                0 => "",
                _ if place + 1 < kept.len() => gap(at),
                1 if gap(last).ends_with("or ") => " or ",
                1 if gap(last).ends_with("and ") => " and ",
                _ => gap(last),
            };
            shorter += &text[self.items[at].clone()];
        }
        (self.items[0].start..self.items[last].end, shorter)
    }
}

/// The lists of `text`, in order. After a frame, a single clause counts as one.
pub fn lists(text: &str) -> Vec<List> {
    let mut found = Vec::new();
    for sentence in crate::rank::sentences(text) {
        let frame = PATTERNS[0].captures(&text[sentence.clone()]).and_then(|it| it.get(1));
        let frame = frame.filter(|it| it.start() > 0 || it.as_str().starts_with("When"));
        let start = sentence.start + frame.map_or(0, |it| it.end());
        let mut frame = frame.map(|it| it.as_str().to_lowercase().replace(':', ""));
        for pieces in segments(text, start..sentence.end) {
            let quotes = pieces.iter().position(|it| quotation(text, it).is_some());
            let (plain, quoted) = pieces.split_at(quotes.unwrap_or(pieces.len()));
            found.extend(of_clauses(text, plain, frame.take(), !quoted.is_empty()));
            found.extend(of_quotations(text, quoted));
        }
    }
    found
}

/// A stretch between commas, and whether "or" or "and" stood before it.
#[derive(Clone)]
struct Piece {
    range: Range<usize>,
    is_closing: bool,
}

/// The pieces of each part of a sentence. Brackets and quotations are never split.
fn segments(text: &str, sentence: Range<usize>) -> Vec<Vec<Piece>> {
    let (mut all, mut start, mut closers) = (vec![Vec::new()], sentence.start, Vec::new());
    let end = sentence.start + text[sentence.clone()].trim_end_matches(['.', '。']).len();
    let characters =
        text[sentence.start..end].char_indices().map(|(at, c)| (sentence.start + at, c));
    for (at, c) in characters.chain([(end, '\0')]) {
        if closers.last() == Some(&c) {
            closers.pop();
        } else if let Some(pair) =
            ["()", "（）", "\"\"", "“”", "「」", "``", "[]"].iter().find(|it| it.starts_with(c))
        {
            closers.extend(pair.chars().next_back());
        } else if at == end || (closers.is_empty() && ",、;:—，；：".contains(c)) {
            let words = text[start..at].trim_start();
            let conjunction = PATTERNS[1].find(words).map_or(0, |it| it.end());
            let range = at - words.len() + conjunction..start + text[start..at].trim_end().len();
            if let Some(pieces) = all.last_mut().filter(|_| !range.is_empty()) {
                pieces.push(Piece { range, is_closing: conjunction > 0 });
            }
            all.extend((!",、".contains(c)).then(Vec::new));
            start = at + c.len_utf8();
        }
    }
    all
}

/// The quotation that a piece ends with, if it has only that one.
fn quotation(text: &str, piece: &Piece) -> Option<Range<usize>> {
    let words = &text[piece.range.clone()];
    let marks = ['"', '“', '”', '「', '」'];
    let is_one = words.ends_with(marks) && words.matches(marks).count() == 2;
    Some(piece.range.start + words.find(marks).filter(|_| is_one)?..piece.range.end)
}

fn of_quotations(text: &str, pieces: &[Piece]) -> Option<List> {
    let (first, rest) = pieces.split_first()?;
    let whole = |piece: &Piece| quotation(text, piece).filter(|it| *it == piece.range);
    let items: Vec<_> =
        quotation(text, first).into_iter().chain(rest.iter().map_while(whole)).collect();
    let frame = Some("when the user says ".into());
    (items.len() > 1).then_some(List { frame, items, is_parallel: true, has_tail: false })
}

fn of_clauses(text: &str, pieces: &[Piece], frame: Option<String>, goes_on: bool) -> Option<List> {
    let words_of = |range: &Range<usize>| &text[range.clone()];
    let is_remark = |piece: &Piece| PATTERNS[2].is_match(words_of(&piece.range));
    let is_gerund = |range: &Range<usize>| {
        words_of(range)
            .split([' ', '/'])
            .next()
            .is_some_and(|it| it.len() > 4 && it.ends_with("ing"))
    };
    let (first, rest) = pieces.split_first()?;
    let has_gerunds = frame.is_some() && is_gerund(&first.range);
    let (mut items, mut count, mut is_closed) = (vec![first.range.clone()], 1, false);
    for piece in rest.iter().take_while(|piece| !is_remark(piece)) {
        let last = items.last_mut()?;
        // "creating, editing and publishing drafts" and "translating videos, podcasts, or talks" are one item each.
        let is_bare_verb = words_of(last)
            .rsplit(", ")
            .next()
            .is_some_and(|it| words(it) == 1 && it.ends_with("ing"));
        match has_gerunds && (is_bare_verb || !is_gerund(&piece.range)) {
            true => last.end = piece.range.end,
            false if is_closed => break,
            false => {
                items.push(piece.range.clone());
                is_closed = piece.is_closing;
            }
        }
        count += 1;
    }
    let has_tail = pieces.get(count).map_or(goes_on, |next| !next.is_closing);
    let has_stem = |ending| frame.as_ref().is_some_and(|it| it.ends_with(ending) && words(it) > 1);
    let are_requests = items.len() > 2 && items.iter().all(|it| words(words_of(it)) > 2);
    let is_parallel = has_gerunds || has_stem("mentions ") || (has_stem(" to ") && are_requests);
    let is_list = items.len() > 2 && (is_closed || han_count(words_of(&first.range)) > 0);
    (is_list || frame.is_some()).then_some(List { frame, items, is_parallel, has_tail })
}

/// Any run of Chinese counts as one.
fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::spliced;

    /// Each sentence that is left by one cut.
    fn cuts(text: &str) -> Vec<String> {
        let without = |list: &List, cut| {
            let kept: Vec<_> = (0..list.items.len()).filter(|&at| at != cut).collect();
            let (range, shorter) = list.keeping(text, &kept);
            spliced(text, range, &shorter)
        };
        let of_list =
            |list: List| list.optional(text).into_iter().map(move |at| without(&list, at));
        lists(text).into_iter().flat_map(of_list).collect()
    }

    #[test]
    fn a_list_within_an_item_stays_whole() {
        assert_eq!(
            cuts(
                "Use when dubbing films, talks, or ads, creating, and fixing subtitles, or timing cues."
            ),
            [
                "Use when creating, and fixing subtitles or timing cues.",
                "Use when dubbing films, talks, or ads or timing cues.",
                "Use when dubbing films, talks, or ads or creating, and fixing subtitles.",
            ]
        );
    }

    #[test]
    fn words_that_all_items_share_are_never_cut() {
        assert_eq!(
            cuts("Use when the user wants to add, fix, or check schema markup, even if unasked."),
            ["Use when the user wants to add or check schema markup, even if unasked."]
        );
        assert_eq!(
            cuts("当用户需要合并、拆分、旋转文档时使用。"),
            ["当用户需要合并、旋转文档时使用。"]
        );
        assert!(cuts("If it fails, retry.").is_empty());
    }

    #[test]
    fn any_quotation_of_a_run_can_go() {
        assert_eq!(
            cuts(r#"Triggers: "ship it", "push, now"."#),
            [r#"Triggers: "push, now"."#, r#"Triggers: "ship it"."#]
        );
        assert_eq!(cuts("触发词：“发布”、“上线”。"), ["触发词：“上线”。", "触发词：“发布”。"]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_cut_only_ever_shortens(text in r#"(Use when |or |making |a b c|合并|[, "、（）:.。]){0,24}"#) {
            proptest::prop_assert!(cuts(&text).iter().all(|it| it.len() < text.len() + " or ".len()));
        }
    }
}
