//! Cuts a line that a search found down to a row, around its match.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::search::Hit;
use crate::render::{Theme, width};
use crate::tui::widgets::fitted;

/// It starts with the line if that leaves the match in view, and else a little before the match.
pub fn excerpt(
    Hit { excerpt, matched, .. }: &Hit,
    columns: usize,
    style: Style,
    theme: &Theme,
) -> Line<'static> {
    let lead = columns.saturating_sub(width(&excerpt[matched.start..]) + 1).max(columns / 4);
    let is_in_view = width(&excerpt[..matched.end]) + columns / 4 <= columns;
    let mut starts = excerpt[..matched.start].char_indices().map(|(at, _)| at);
    let start = starts.find(|&at| is_in_view || width(&excerpt[at..matched.start]) <= lead);
    let start = start.unwrap_or(matched.start);
    let spans = vec![
        Span::styled(if start > 0 { "…" } else { "" }, theme.muted),
        excerpt[start..matched.start].into(),
        Span::styled(&excerpt[matched.clone()], style),
        excerpt[matched.end..].into(),
    ];
    fitted(&spans.into(), columns)
}
