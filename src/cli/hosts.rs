//! What a code host shows: Markdown and annotations, in which a skill's text stays text.

use std::path::Path;

use anyhow::Result;

use super::output::Output;
use crate::base::disk::slashed;
use crate::base::text::one_line;
use crate::library::Library;

/// Of a quoted text. GitHub takes 65,536 characters in a comment.
const LONGEST_QUOTE: usize = 1_600;
/// The rows or items of one table or list.
pub const MOST_ROWS: usize = 50;

/// `text` as a code span, in which nothing is a link, a tag, a mention or an issue's number.
pub fn code(out: &Output, text: &str) -> String {
    let text = one_line(&out.covered(text));
    let text = match text.char_indices().nth(LONGEST_QUOTE) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    };
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) =
        ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The same for a table, whose cells a bar would end. Hosts differ on a backslash before one.
pub fn cell(out: &Output, text: &str) -> String {
    code(out, text).replace('|', "¦")
}

/// A Markdown table. `alignment` has an `l` or an `r` for each column.
pub fn table(
    out: &mut Output,
    alignment: &str,
    headings: &[&str],
    rows: Vec<Vec<String>>,
) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let rules: String =
        alignment.chars().map(|side| if side == 'r' { "--:|" } else { "---|" }).collect();
    out.line(format_args!("\n| {} |\n|{rules}", headings.join(" | ")))?;
    list(out, rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect())
}

/// Lines of Markdown, with those past the limit counted.
pub fn list(out: &mut Output, lines: Vec<String>) -> Result<()> {
    lines.iter().take(MOST_ROWS).try_for_each(|line| out.line(line))?;
    match lines.len().saturating_sub(MOST_ROWS) {
        0 => Ok(()),
        more => out.line(format_args!("\nAnd {more} more.")),
    }
}

/// An annotation of GitHub Actions.
pub struct Annotation<'a> {
    /// `error`, `warning` or `notice`.
    pub level: &'static str,
    /// A file, a line, and perhaps a column.
    pub place: Option<(&'a Path, usize, Option<usize>)>,
    pub title: &'a str,
    pub message: &'a str,
}

impl Annotation<'_> {
    pub fn print(&self, library: &Library, out: &mut Output) -> Result<()> {
        let data = |text: &str| one_line(&out.covered(text)).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let place = self.place.map(|(path, line, column)| {
            let column = column.map(|it| format!("col={it},")).unwrap_or_default();
            format!("file={},line={line},{column}", property(&in_repository(library, path)))
        });
        let (place, title) = (place.unwrap_or_default(), property(self.title));
        let command = format!("{} {place}title={title}::{}", self.level, data(self.message));
        out.workflow_command(command)
    }
}

/// The path from the root of its repository, which is how a code host knows the file.
pub fn in_repository(library: &Library, path: &Path) -> String {
    let root = path.ancestors().find(|up| up.join(".git").exists());
    let path = path.strip_prefix(root.unwrap_or(&library.scan.environment.cwd)).unwrap_or(path);
    slashed(path)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_text_is_one_code_span(text in r"[`|\\<>\[\]()*@#a周 \n]{0,12}") {
            let row = format!("| a |\n|---|\n| {} |", cell(&Output::new(false), &text));
            let events = Parser::new_ext(&row, Options::ENABLE_TABLES);
            let inline: Vec<_> = events.filter(|it| !matches!(it, Event::Start(_) | Event::End(_))).collect();
            prop_assert!(matches!(inline[..], [Event::Text(_), Event::Code(_)]), "{inline:?}");
        }
    }
}
