//! The one way out for the commands' text. A skill's text stays text, for a terminal and for a CI
//! runner; secrets are covered; and a closed pipe is no error.

mod ci;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::base::secrets;
use crate::base::text::{has_unusual, is_control, one_line, printable, spliced_all};

/// Fewer strings than this are not worth another thread.
const STRINGS_PER_JOB: usize = 1024;

/// Standard output. What is written to it directly keeps its controls, for the sake of colours.
pub struct Output {
    /// Text is screened when it is flushed, so that nothing passes by being written in pieces.
    pending: Vec<u8>,
    /// The user asked to see secrets.
    is_uncovered: bool,
    /// The reader has gone. The command still finishes, so that its exit status is right.
    pub is_closed: bool,
}

/// How a command that could run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Fine,
    /// A lint error, a failed test, a call that loads nothing.
    Findings,
    /// A signal ended the TUI, and this is the status that says so.
    Signalled(u8),
}

/// A message for the user, on standard error.
pub fn tell(message: impl Display) {
    let message = message.to_string();
    // With standard error gone there is nobody left to tell.
    let _ =
        writeln!(io::stderr(), "skilltui: {}", ci::inert(&printable(&secrets::covered(&message))));
}

impl Output {
    pub fn new(is_uncovered: bool) -> Self {
        Self { pending: Vec::new(), is_uncovered, is_closed: false }
    }

    /// `text` as it will be shown. Call it before cutting a text, as half a secret is not recognised.
    pub fn covered<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_uncovered { text.into() } else { secrets::covered(text) }
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        Ok(writeln!(self, "{}", printable(&text.to_string()))?)
    }

    /// One of skilltui's own commands to GitHub Actions, such as `error file=a::message`.
    pub fn workflow_command(&mut self, command: impl Display) -> Result<()> {
        let line = format!("::{}\n", ci::inert(&one_line(&self.covered(&command.to_string()))));
        self.flush()?;
        Ok(self.send(&line)?)
    }

    /// Text that Claude is sent, byte for byte, unless a CI runner may read it and would obey it.
    pub fn exact(&mut self, text: &str) -> Result<()> {
        let shown = if ci::is_running() { ci::inert(text) } else { text.into() };
        if shown != text {
            tell("text that a CI runner would obey was changed; --json has it exactly");
        }
        self.flush()?;
        Ok(self.send(&shown)?)
    }

    /// One JSON value on one line.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value)?;
        self.send_json(&if self.is_uncovered { json } else { covered_json(json)? })
    }

    /// The same for text that Claude is sent, whose secrets stay.
    pub fn exact_json(&mut self, value: &impl Serialize) -> Result<()> {
        self.send_json(&serde_json::to_string(value)?)
    }

    fn send_json(&mut self, json: &str) -> Result<()> {
        self.flush()?;
        let json = ci::inert_json(json);
        // JSON allows some controls bare, and a terminal would obey them.
        let (mut escaped, mut copied) = (String::new(), 0);
        let searched = if has_unusual(&json, is_control) { &*json } else { "" };
        for (at, control) in searched.match_indices(is_control) {
            let code = control.chars().next().map_or(0, u32::from);
            escaped += &format!("{}\\u{code:04x}", &json[copied..at]);
            copied = at + control.len();
        }
        Ok([&escaped, &json[copied..], "\n"].into_iter().try_for_each(|part| self.send(part))?)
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

    fn send(&mut self, text: &str) -> io::Result<()> {
        if self.is_closed || text.is_empty() {
            return Ok(());
        }
        let mut stdout = io::stdout().lock();
        let result = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
        self.is_closed = matches!(&result, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { result }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let pending = String::from_utf8(std::mem::take(&mut self.pending));
        self.send(&ci::inert(&self.covered(&pending.map_err(io::Error::other)?)))
    }
}

/// Each string is judged by its value, since escapes hide what stands around a secret.
fn covered_json(json: String) -> Result<String> {
    let cover = |range: Range<usize>| {
        let literal = &json[range.clone()];
        let value = match literal.contains('\\') {
            true => Cow::Owned(serde_json::from_str::<String>(literal).ok()?),
            false => Cow::Borrowed(&literal[1..literal.len() - 1]),
        };
        let Cow::Owned(covered) = secrets::covered(&value) else { return None };
        Some(serde_json::to_string(&covered).map(|covered| (range, covered)))
    };
    let edits = json_strings(&json).into_par_iter().with_min_len(STRINGS_PER_JOB).filter_map(cover);
    let edits: Vec<_> = edits.collect::<Result<_, _>>()?;
    let edits = edits.iter().map(|(range, covered)| (range.clone(), &**covered));
    Ok(if edits.len() == 0 { json } else { spliced_all(&json, edits) })
}

/// Where each string stands, with its quotes.
fn json_strings(json: &str) -> Vec<Range<usize>> {
    let is_escaped =
        |at: usize| json[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    let mut quotes = memchr::memchr_iter(b'"', json.as_bytes()).filter(|&at| !is_escaped(at));
    std::iter::from_fn(|| Some(quotes.next()?..quotes.next()? + 1)).collect()
}

/// The cells of a [`Output::table`] row, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

/// `share` of `width` cells, filled to an eighth of a cell.
pub fn bar(share: f64, width: usize) -> String {
    crate::render::bar(share, width).concat()
}
