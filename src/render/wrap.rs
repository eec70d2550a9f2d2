//! Breaks and cuts styled text by display width, with the line-breaking rules of Chinese.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::text::one_line;

/// The columns that `text` takes on a terminal.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Whether `c` is of a script that is written without spaces, or is its punctuation.
pub(super) fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{fe30}'..='\u{fe4f}'
        | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// Beside Chinese and Japanese, Unicode's rules (UAX #14) decide. Elsewhere only a space does:
/// those rules would split `--flag`, and tie `/name` or `.env` to the word before it.
fn may_break(before: char, after: char, is_opportunity: impl FnOnce() -> bool) -> bool {
    after != ' ' && (before == ' ' || (is_cjk(before) || is_cjk(after)) && is_opportunity())
}

/// Where a row may end.
#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    /// Between words, dropping the space.
    Words,
    /// Between words if that leaves little of the row empty, keeping every character: for code.
    Anywhere,
}

/// The bytes of `text` on each row of at most `columns`. A newline always ends a row.
pub fn rows(text: &str, columns: usize, at: Break) -> Vec<Range<usize>> {
    if text.len() <= columns && !text.contains('\n') {
        return std::iter::once(0..text.len()).collect();
    }
    let mut rows = Vec::new();
    let mut end_row = |row: Range<usize>| {
        let kept = if at == Break::Words { text[row.clone()].trim_end().len() } else { row.len() };
        rows.push(row.start..row.start + kept);
    };
    let (mut start, mut used, mut before) = (0, 0, '\n');
    // The last place on this row where it may end, and the columns used up to there.
    let (mut word, mut joint) = (None, None);
    // Lazy, so that text without Chinese or Japanese is not scanned.
    let mut opportunities = unicode_linebreak::linebreaks(text).map(|(at, _)| at).peekable();
    let mut is_opportunity = |offset| {
        while opportunities.next_if(|&at| at < offset).is_some() {}
        opportunities.peek() == Some(&offset)
    };
    for (offset, grapheme) in text.grapheme_indices(true) {
        let first = grapheme.chars().next().unwrap_or(' ');
        if first == '\n' {
            end_row(start..offset);
            (start, used, word, joint) = (offset + 1, 0, None, None);
            continue;
        }
        if offset > start {
            if may_break(before, first, || is_opportunity(offset)) {
                word = Some((offset, used));
            } else if matches!(before, '/' | '-' | '_' | ',') && first.is_alphanumeric() {
                joint = Some((offset, used));
            }
        }
        let needs = width(grapheme);
        let hangs = at == Break::Words && first == ' ';
        while used + needs > columns && offset > start && !hangs {
            // A long path is better split at a joint than moved whole, leaving half a row empty.
            let late_word = word.filter(|&(_, taken)| taken * 2 >= columns);
            let fallback = word.max(joint).filter(|_| at == Break::Words);
            let (end, taken) = late_word.or(fallback).unwrap_or((offset, used));
            end_row(start..end);
            (start, used, word, joint) = (end, used - taken, None, None);
        }
        used += needs;
        before = first;
    }
    end_row(start..text.len());
    rows
}

/// Each piece with the part of its text that lies on a row, row by row.
pub(super) fn split<T>(
    pieces: &[T],
    text_of: impl Fn(&T) -> &str,
    columns: usize,
    at: Break,
) -> Vec<Vec<(&T, String)>> {
    let text: String = pieces.iter().map(&text_of).collect();
    let (mut next, mut offset) = (0, 0);
    let fill = |row: Range<usize>| {
        let mut parts = Vec::new();
        while let Some(piece) = pieces.get(next) {
            let end = offset + text_of(piece).len();
            let shared = offset.max(row.start)..end.min(row.end);
            if !shared.is_empty() {
                parts.push((piece, text[shared].to_owned()));
            }
            if end > row.end {
                break;
            }
            (next, offset) = (next + 1, end);
        }
        parts
    };
    rows(&text, columns.max(2), at).into_iter().map(fill).collect()
}

pub(super) fn wrap_at(spans: &[Span], columns: usize, at: Break) -> Vec<Vec<Span<'static>>> {
    let styled = |(span, text): (&Span, String)| Span::styled(text, span.style);
    let rows = split(spans, |span| &span.content, columns, at);
    rows.into_iter().map(|row| row.into_iter().map(styled).collect()).collect()
}

/// Printable `spans` as rows of at most `columns`, broken between words.
pub fn wrap(spans: &[Span], columns: usize) -> Vec<Vec<Span<'static>>> {
    wrap_at(spans, columns, Break::Words)
}

/// `text` as one printable line of at most `columns`, ending in `…` if it was longer.
pub fn cut(text: &str, columns: usize) -> String {
    let mut text = one_line(text);
    if width(&text) > columns {
        let mut used = 0;
        let overflows = |(_, grapheme): &(usize, &str)| {
            used += width(grapheme);
            used >= columns
        };
        let end = text.grapheme_indices(true).find(overflows).map_or(0, |(offset, _)| offset);
        text.truncate(end);
        text.extend((columns > 0).then_some('…'));
    }
    text
}

/// `line` with `style` laid over the given byte ranges of its text.
pub fn mark(line: &Line, ranges: &[Range<usize>], style: Style) -> Line<'static> {
    let mut marked = Line::default().style(line.style);
    let mut offset = 0;
    for span in &line.spans {
        let is_marked = |at: usize| ranges.iter().any(|range| range.contains(&(offset + at)));
        let chars: Vec<_> = span.content.char_indices().map(|(at, c)| (is_marked(at), c)).collect();
        for run in chars.chunk_by(|a, b| a.0 == b.0) {
            let style = if run[0].0 { span.style.patch(style) } else { span.style };
            marked.push_span(Span::styled(run.iter().map(|(_, c)| c).collect::<String>(), style));
        }
        offset += span.content.len();
    }
    marked
}
