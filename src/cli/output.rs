//! Standard output for the commands: a skill's text stays text, and a closed pipe is no error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::base::text::{has_unusual, is_control, one_line, printable};

/// Writing to it directly is exact; [`Output::line`], [`Output::table`] and [`Output::json`] escape.
pub struct Output {
    stdout: BufWriter<Stdout>,
    /// The reader has gone. The command still finishes, so that its exit status is right.
    pub is_closed: bool,
}

/// A message for the user, on standard error.
pub fn tell(message: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "skilltui: {}", printable(&message.to_string()));
}

impl Output {
    pub fn new() -> Self {
        Self { stdout: BufWriter::with_capacity(1 << 16, io::stdout()), is_closed: false }
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        Ok(writeln!(self, "{}", printable(&text.to_string()))?)
    }

    /// One JSON value on one line.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value)?;
        // JSON allows some controls bare, and a terminal would obey them.
        let mut copied = 0;
        let searched = if has_unusual(&json, is_control) { &*json } else { "" };
        for (at, control) in searched.match_indices(is_control) {
            let code = control.chars().next().map_or(0, u32::from);
            write!(self, "{}\\u{code:04x}", &json[copied..at])?;
            copied = at + control.len();
        }
        Ok(writeln!(self, "{}", &json[copied..])?)
    }

    /// Rows in aligned columns. `alignment` has an `l` or an `r` for each column.
    pub fn table(
        &mut self,
        alignment: &str,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<()> {
        let escaped = |row: Vec<String>| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>();
        let rows: Vec<_> = rows.into_iter().map(escaped).collect();
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max()
        };
        let widths: Vec<_> =
            (0..alignment.len()).map(|column| width(column).unwrap_or(0)).collect();
        for row in &rows {
            let cells =
                row.iter().zip(&widths).zip(alignment.chars()).map(|((cell, width), side)| {
                    let gap = " ".repeat(width - cell.width());
                    if side == 'r' { gap + cell } else { format!("{cell}{gap}") }
                });
            writeln!(self, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    fn unless_closed(&mut self, result: io::Result<()>) -> io::Result<()> {
        self.is_closed |=
            matches!(&result, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { result }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = if self.is_closed { Ok(()) } else { self.stdout.write_all(bytes) };
        self.unless_closed(result).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.stdout.flush();
        self.unless_closed(result)
    }
}

/// The cells of a [`Output::table`] row, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

/// `share` of `width` cells, filled to an eighth of a cell.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    let partial = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    format!("{}{partial}{}", "█".repeat(eighths / 8), "·".repeat(width - eighths.div_ceil(8)))
}
