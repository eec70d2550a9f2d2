//! Gauges, and text and numbers fitted to a width.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::render::{Theme, bar, cut, width};

/// A filled part and its empty track.
pub fn gauge(share: f64, columns: usize, style: Style, theme: &Theme) -> [Span<'static>; 2] {
    let [filled, track] = bar(share, columns);
    [Span::styled(filled, style), Span::styled(track, theme.border)]
}

pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// `text` cut or padded to exactly `columns`.
pub fn left(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    let spare = columns.saturating_sub(width(&text));
    text + &" ".repeat(spare)
}

/// `text` cut or padded to exactly `columns`, against the right edge.
pub fn right(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    " ".repeat(columns.saturating_sub(width(&text))) + &text
}

/// A count in at most four characters: `412`, `2.1k`, `31k`.
pub fn compact(number: usize) -> String {
    match number {
        0..1_000 => number.to_string(),
        1_000..9_950 => format!("{:.1}k", number as f64 / 1e3),
        9_950..999_500 => format!("{:.0}k", number as f64 / 1e3),
        999_500..9_950_000 => format!("{:.1}M", number as f64 / 1e6),
        _ => format!("{:.0}M", number as f64 / 1e6),
    }
}

/// `line` in at most `columns`, ending in `…` if it was longer.
pub fn fitted(line: &Line, columns: usize) -> Line<'static> {
    let mut room = columns;
    let fit = |span: &Span| {
        let text = cut(&span.content, room);
        room = room.saturating_sub(span.width());
        Span::styled(text, span.style)
    };
    line.iter().map(fit).collect::<Line>().style(line.style)
}

pub fn size(bytes: u64) -> String {
    let number = compact(usize::try_from(bytes).unwrap_or(usize::MAX));
    let digits = number.trim_end_matches(['k', 'M']);
    format!("{digits} {}B", &number[digits.len()..])
}
