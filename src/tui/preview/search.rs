//! Finds text in a preview.

use super::content::{Preview, TextRanges};

/// Every match of `query`, in any case, including those that wrap from one row to the next.
pub fn find(preview: &Preview, query: &str) -> Vec<TextRanges> {
    let piece = |c: char| match c {
        ' ' => "(?: |\n[ ▎]*)".to_owned(),
        c => regex::escape(&c.to_string()),
    };
    let pieces: Vec<_> = query.chars().map(piece).collect();
    let pattern = format!("(?i){}", pieces.join("(?:\n[ ▎┆]*)?"));
    let Some(Ok(pattern)) = (!pieces.is_empty()).then(|| regex::Regex::new(&pattern)) else {
        return Vec::new();
    };
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in preview.lines() {
        starts.push(text.len());
        text.extend(line.iter().map(|span| &*span.content).chain(["\n"]));
    }
    let row_of = |offset| starts.partition_point(|&start| start <= offset) - 1;

    let ranges = |found: regex::Match| {
        let on = |row: usize| found.start().saturating_sub(starts[row])..found.end() - starts[row];
        (row_of(found.start())..=row_of(found.end() - 1)).map(|row| (row, on(row))).collect()
    };
    pattern.find_iter(&text).map(ranges).collect()
}
