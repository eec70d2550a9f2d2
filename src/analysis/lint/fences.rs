//! Faults that keep Claude Code from finding the frontmatter at all: its encoding and its fences.

use std::ops::Range;

use super::head::{is_keyed, key_of};
use super::rule::rules;
use super::subject::Subject;
use super::{Diagnostic, Fix, Safety};
use crate::agent::Found;
use crate::agent::claude::{Frontmatter, Syntax};
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::text::{line_end, lines_at, next_line, spliced};
use crate::library::Library;
use crate::skill::written::Written;
use crate::skill::{Content, keys};

/// How far down a file frontmatter that lost its place is looked for.
const SEARCHED_LINES: usize = 60;

rules! {
    NOT_UTF8: Error "not-utf8",
    "The file is not UTF-8",
    "Claude Code reads every file as UTF-8. In GBK or Latin-1 each other character reaches Claude \
     as U+FFFD, and in UTF-16, which Windows PowerShell writes with `>`, the frontmatter is lost \
     too. References are checked like SKILL.md, and get no token count until they are UTF-8. A \
     UTF-8 byte order mark and CRLF line ends are fine, and so are assets in any encoding.";

    FRONTMATTER_IGNORED: Error "frontmatter-ignored",
    "The frontmatter does not open with `---` on line 1",
    "A blank line, a title, a comment or a code fence above it, or any other opening line, makes \
     Claude Code read the frontmatter as body. The body's first line then stands in for the \
     description.";

    FRONTMATTER_UNCLOSED: Error "frontmatter-unclosed",
    "The frontmatter has no closing `---`",
    "Claude Code then reads it as body, or takes the body down to its first rule or table for \
     YAML. Either way the fields are lost.";

    TOO_LARGE: Warning "too-large",
    "Part of a skill is past skilltui's limits, and was not checked",
    "skilltui reads a bounded amount of frontmatter and of bundled files, far above real use. What \
     lies beyond was not checked, not even for what the skill can do.";
}

/// Whether the text is UTF-16, of which nothing else can be checked.
pub(super) fn is_wide(text: &str) -> bool {
    text.bytes().take(16).filter(|byte| *byte == 0).count() >= 3
}

pub(super) fn check_encoding(subject: &Subject) -> Option<Diagnostic> {
    let (reader, remedy) = (subject.reader(), "save it as UTF-8");
    if is_wide(subject.text) {
        let message =
            format!("the file is UTF-16, so {reader} gets garbled text and no frontmatter");
        return Some(subject.whole(&NOT_UTF8, message, remedy));
    }
    let at = (subject.found.skill().content == Content::NotUtf8)
        .then(|| subject.text.find(char::REPLACEMENT_CHARACTER))??;
    let mut message = format!("the file is not UTF-8, so {reader} gets garbled text from here on");
    if subject.claude.description.contains(char::REPLACEMENT_CHARACTER) {
        message = format!("the file is not UTF-8: {}", subject.gets());
    }
    Some(subject.at(&NOT_UTF8, at..at + char::REPLACEMENT_CHARACTER.len_utf8(), message, remedy))
}

/// Why Claude Code does not find the frontmatter that the author wrote, if it does not.
pub fn lost_frontmatter(library: &Library, found: &Found) -> Option<Diagnostic> {
    let subject = Subject::new(library, found);
    check_encoding(&subject)
        .or_else(|| check(&subject).filter(|it| *it.rule == FRONTMATTER_IGNORED))
}

/// What keeps the fields from being looked at, if anything does.
pub(super) fn check(subject: &Subject) -> Option<Diagnostic> {
    let Subject { text, read, written, .. } = subject;
    let too_large = |cause: &str| {
        let message = format!("the frontmatter was not checked: {cause}");
        Some(subject.whole(&TOO_LARGE, message, "make it smaller"))
    };
    if text.trim_start_matches('\u{feff}').strip_prefix("---\r").is_some_and(|rest| {
        !rest.trim_start_matches('\r').starts_with('\n') && read.syntax == Syntax::Absent
    }) {
        let after = text.replace("\r\n", "\n").replace('\r', "\n");
        let fix = subject.rewrite("end the lines with LF", Safety::Safe, after);
        return Some(ignored(subject, 0..0, "its lines end in a bare CR", "save it with LF", fix));
    }
    let Some(written) = written else { return unfenced(subject, 0) };
    if read.syntax == Syntax::Absent
        && (written.fence > 0 || !text.starts_with("---\n"))
        && let Some(misplaced) = misplaced(subject, written)
    {
        return misplaced;
    }
    if let Some(end) = unclosed_at(subject, written) {
        return Some(unclosed(subject, written, end));
    }
    match &read.syntax {
        Syntax::Lost(error) if error.over_limit => too_large(&error.message),
        _ if written.yaml.len() > FRONTMATTER_BYTES => too_large("it is too long"),
        Syntax::Valid if read.description().is_none() => unfenced(subject, read.body_start),
        _ => None,
    }
}

fn ignored(
    subject: &Subject,
    range: Range<usize>,
    cause: &str,
    remedy: &str,
    fix: Option<Fix>,
) -> Diagnostic {
    let message = format!("the frontmatter is read as body, as {cause}: {}", subject.gets());
    subject.at(&FRONTMATTER_IGNORED, range, message, remedy).fixed_by(fix)
}

/// `Some` when the opening fence is not `---` on line 1: the fault, unless it was no frontmatter.
fn misplaced(subject: &Subject, written: &Written) -> Option<Option<Diagnostic>> {
    let text = subject.text;
    let bom = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let (above, fence) = (&text[bom..written.fence], &text[written.fence..written.yaml.start]);
    if above.is_empty() && fence.trim_end() == "---" {
        return None;
    }
    let is_blank =
        above.chars().all(crate::agent::claude::summary::is_invisible) || above.trim().is_empty();
    let is_telling = |key: &str| matches!(key, "name" | "description") || key.contains(['-', '_']);
    let mut keys = written.fields.iter().map(|field| field.key.to_lowercase());
    let is_example = above.trim().lines().skip(1).any(|line| line.starts_with("```"));
    if is_example || !keys.any(|key| keys::known(&key).is_some() && (is_blank || is_telling(&key)))
    {
        return Some(None);
    }
    let opening = ["---", line_end(text)].concat();
    let (cause, remedy) = match (above.is_empty(), is_blank) {
        (true, _) => ("its first line is not exactly `---`", "open it with `---`"),
        (_, true) if above.contains('\n') => ("a blank line stands above it", "remove that line"),
        (_, true) => ("an invisible character stands before it", "remove that character"),
        (_, false) => ("text stands above it", "move that text below the frontmatter"),
    };
    let fix = if is_blank {
        let after = spliced(text, bom..written.yaml.start, &opening);
        subject.rewrite("open the frontmatter with `---` on line 1", Safety::Safe, after)
    } else {
        let block = written.fence..written.head.end;
        written.is_closed.then(|| lifted(subject, block, written.yaml.clone())).flatten()
    };
    Some(Some(ignored(subject, bom..written.yaml.start, cause, remedy, fix)))
}

/// The fix that puts the lines at `yaml` on top between proper fences, in place of `block`.
fn lifted(subject: &Subject, block: Range<usize>, yaml: Range<usize>) -> Option<Fix> {
    let (text, newline) = (subject.text, line_end(subject.text));
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut above, mut below) = (&text[start..block.start], &text[block.end..]);
    // A code fence around the frontmatter or the whole file, as pasted from a chat, goes.
    if above.trim_start().starts_with("```") && !above.trim().contains('\n') {
        let around_file = || below.trim_end().strip_suffix("```").filter(|_| !above.contains("ya"));
        below = match below.split_once('\n').unwrap_or((below, "")) {
            (first, rest) if first.trim() == "```" => rest,
            _ => around_file()?,
        };
        above = "";
    }
    let (bom, fields) = (&text[..start.min('\u{feff}'.len_utf8())], text[yaml.clone()].trim_end());
    let after = format!("{bom}---{newline}{fields}{newline}---{newline}{above}{below}");
    let title = "put the frontmatter first, between `---` lines";
    // Only the language of a code fence goes.
    let fence = text[start..yaml.start].lines().find(|line| line.trim_start().starts_with("```"));
    let language = fence.and_then(|line| line.split_whitespace().next()).unwrap_or("");
    subject.replace(language, title, Safety::Unsafe, after)
}

/// A `description:` line from `start` on that was meant as frontmatter, whatever fences it has.
fn unfenced(subject: &Subject, start: usize) -> Option<Diagnostic> {
    let text = subject.text;
    let start = start.max(text.len() - text.trim_start_matches('\u{feff}').len());
    let lines: Vec<_> = lines_at(text, start..text.len()).take(SEARCHED_LINES).collect();
    let described = lines.iter().position(|(_, line)| key_of(line) == Some("description"))?;
    let is_field = |(_, line): &&(usize, &str)| is_keyed(line) || line.starts_with([' ', '\t']);
    let first = described - lines[..described].iter().rev().take_while(is_field).count();
    let last = described + lines[described + 1..].iter().take_while(is_field).count();
    let is_fence = |(_, line): &&(usize, &str)| {
        let is_rule = line.trim().chars().all(|c| "-—–－+*=_".contains(c) || !c.is_ascii());
        line.starts_with("---")
            || line.starts_with("```")
            || (is_rule && !line.trim().is_empty() && !line.contains(char::is_alphanumeric))
    };
    let opening = first.checked_sub(1).and_then(|above| lines.get(above)).filter(is_fence);
    let closing = lines.get(last + 1).filter(is_fence);
    let yaml = lines[first].0..next_line(text, lines[last].0);
    let block = opening.map_or(yaml.start, |(at, _)| *at)
        ..closing.map_or(yaml.end, |(at, _)| next_line(text, *at));
    let above = &text[start..block.start];
    let is_dashed = |fence: Option<&(usize, &str)>| fence.is_some_and(|(_, l)| l.trim() == "---");
    let is_example = above.contains("```") || above.contains("~~~");
    if !(above.trim().is_empty() || (is_dashed(opening) && is_dashed(closing) && !is_example)) {
        return None;
    }
    let is_toml = !lines[described].1.split('=').next()?.contains([':', '：']);
    let (cause, remedy) = match subject.read.syntax {
        _ if is_toml => ("it is TOML", "write it as YAML, between `---` lines"),
        Syntax::Absent if above.trim().is_empty() => {
            ("its first line is not `---`", "put it between two `---` lines")
        }
        Syntax::Absent => ("text stands above it", "move that text below the frontmatter"),
        _ => ("another `---` has already closed it", "join the two blocks"),
    };
    let is_liftable = !is_toml && subject.read.syntax == Syntax::Absent;
    let fix = is_liftable.then(|| lifted(subject, block.clone(), yaml)).flatten();
    Some(ignored(subject, block, cause, remedy, fix))
}

/// Where the closing fence is missing, even though a rule in the body may look like one.
fn unclosed_at(subject: &Subject, written: &Written) -> Option<usize> {
    let text = subject.text;
    if !written.is_closed {
        return Some(written.yaml.end);
    }
    let last_known = written.fields.iter().rfind(|field| keys::known(&field.key).is_some());
    let last_known = last_known.filter(|_| !subject.is_read())?;
    let below = || lines_at(text, next_line(text, last_known.lines.start)..written.yaml.end);
    let is_heading = |line: &str| line.starts_with('#') && line.trim_matches('#').starts_with(' ');
    let is_prose = |line: &str| {
        !line.trim().is_empty() && !line.starts_with([' ', '\t', '#', '-']) && !is_keyed(line)
    };
    let (body, first) = below().find(|(_, line)| is_heading(line) || is_prose(line))?;
    let is_spaced = |at: usize| text[..at].trim_end_matches([' ', '\r', '\n']).len() + 2 <= at;
    let is_body = is_heading(first) || first.trim() == "..." || is_spaced(written.yaml.end);
    let has_prose = below().any(|(_, line)| is_prose(line) || line.starts_with("- "));
    let is_body = is_body && (is_heading(first) || below().any(|(_, line)| line.is_empty()));
    (is_body && has_prose).then_some(body)
}

fn unclosed(subject: &Subject, written: &Written, end: usize) -> Diagnostic {
    let (text, newline) = (subject.text, line_end(subject.text));
    let last = text[..end].trim_end().len().max(written.yaml.start - 1);
    let at = next_line(text, text.ceil_char_boundary(last));
    let next = text[at..].lines().next().unwrap_or("").trim();
    let is_near_fence = !next.is_empty() && next.chars().all(|c| "-—–－.".contains(c));
    let replaced = at..if is_near_fence { next_line(text, at) } else { at };
    let fence = [if text[..at].ends_with('\n') { "" } else { newline }, "---", newline].concat();
    let after = spliced(text, replaced, &fence);
    let closed = Frontmatter::read(&after);
    let mut fields = subject.read.fields.members().iter();
    let loses_field =
        fields.any(|(key, _)| keys::known(key).is_some() && closed.get(key).is_none());
    let fix =
        subject.rewrite("close it with `---`", Safety::Unsafe, after).filter(|_| !loses_field);
    let loss = if subject.is_read() { "it ends at the next `---`" } else { "every field is lost" };
    let message = format!("the frontmatter is never closed, so {loss}: {}", subject.gets());
    let (opening, remedy) =
        (written.fence..written.yaml.start, "add a `---` line after its last field");
    subject.at(&FRONTMATTER_UNCLOSED, opening, message, remedy).fixed_by(fix)
}
