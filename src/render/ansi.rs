//! Styled lines as text for a pipe, or with the escape sequences of a terminal.

use std::fmt::Write;

use ratatui::backend::IntoCrossterm;
use ratatui::style::Style;
use ratatui::text::Line;

pub fn to_plain(lines: &[Line]) -> String {
    lines.iter().map(|line| line.to_string().trim_end().to_owned() + "\n").collect()
}

pub fn to_ansi(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        for span in &line.spans {
            let style: Style = line.style.patch(span.style);
            // Writing to a string can't fail.
            let _ = write!(text, "{}", style.into_crossterm().apply(&span.content));
        }
        text.push('\n');
    }
    text
}
