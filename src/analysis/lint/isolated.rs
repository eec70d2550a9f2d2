//! One field as a frontmatter of its own, so that it is judged and fixed whatever the others do.

use std::ops::Range;

use crate::agent::claude::{Frontmatter, Syntax};
use crate::agent::edit;
use crate::base::text::{is_among, line_end, lines_at};
use crate::skill::written::{Field, Typed, Written};
use crate::skill::{Value, keys};

/// After one of these words a sentence goes on, so a ` # ` there opens no comment.
const OPEN_ENDINGS: &str = "a an the with by of to in on for from and or as use uses using like \
    via issue issues ticket order invoice pr bug step number item channel leading";
const CHINESE_OPEN_ENDINGS: &str = "用 以 的 带 把 将 和 或 在 问题 编号";
/// Words that speak of the `#` before them.
const NAMES_OF_THE_MARK: [&str; 9] =
    ["symbol", "sign", "character", "heading", "prefix", "号", "符", "开头", "标签"];
const NOTES: [&str; 6] = ["TODO", "FIXME", "NOTE", "XXX", "noqa", "yamllint"];

pub(super) struct IsolatedField {
    text: String,
    field: Field,
    pub read: Frontmatter,
}

/// The field's lines, with those below that only look like comments: a wrapped `#12 in the code`.
pub(super) fn lines_of(text: &str, field: &Field) -> Range<usize> {
    let is_plain = !text[field.value.clone()].trim_start().starts_with(['"', '\'', '|', '>']);
    let is_wrapped = |line: &str| {
        let mark = line.strip_prefix(' ').and_then(|line| line.trim_start().strip_prefix('#'));
        mark.is_some_and(|rest| rest.starts_with(char::is_alphanumeric) && !is_note(rest))
    };
    let below = text[field.lines.end..].split_inclusive('\n');
    let below = below.take_while(|line| is_plain && keys::is_prose(&field.key) && is_wrapped(line));
    field.lines.start..field.lines.end + below.map(str::len).sum::<usize>()
}

fn is_note(comment: &str) -> bool {
    NOTES.iter().any(|note| comment.trim_start().starts_with(note))
}

impl IsolatedField {
    pub fn new(lines: &str) -> Option<Self> {
        let newline = line_end(lines);
        let text = format!("---{newline}{}{newline}---{newline}", lines.trim_end());
        let field = Written::find(&text)?.fields.into_iter().next()?;
        Some(Self { read: Frontmatter::read(&text), text, field })
    }

    pub fn key(&self) -> &str {
        &self.field.key
    }

    /// The value as written, without a comment.
    pub fn source(&self) -> &str {
        self.text[self.field.value.clone()].trim()
    }

    pub fn is_one_line(&self) -> bool {
        !self.text[self.field.value.clone()].contains('\n')
    }

    /// Whether it is a list or a map in brackets, under a key that may hold one.
    pub fn is_flow(&self) -> bool {
        !keys::is_prose(self.key())
            && self.source().starts_with(['[', '{'])
            && self.source().ends_with([']', '}'])
    }

    pub fn starts_below(&self) -> bool {
        let first_line = self.text[self.field.value.clone()].lines().next().unwrap_or("");
        first_line.trim().is_empty() || first_line.starts_with('#')
    }

    /// Whether a later line stands as far left as the key.
    pub fn has_unindented_line(&self) -> bool {
        let mut later = lines_at(&self.text, self.field.lines.clone()).skip(1);
        later.any(|(_, line)| !line.is_empty() && !line.starts_with([' ', '\t', '#', '-']))
    }

    /// Whether Claude Code ends the frontmatter inside it.
    pub fn is_cut(&self) -> bool {
        self.read.range.end + "---\r\n".len() < self.text.len()
    }

    /// Its value, if it is YAML as it stands.
    pub fn value(&self) -> Option<&Value> {
        self.read.get(self.key()).filter(|_| self.read.syntax == Syntax::Valid && !self.is_cut())
    }

    /// The text that the author meant, if that is text.
    pub fn meant(&self) -> Option<String> {
        let source = self.source();
        let parsed = self.field.parsed(&self.text);
        if parsed.is_none() && source.starts_with(['"', '\'']) {
            return Some(without_broken_quotes(&folded(source)));
        }
        if parsed.is_none() && self.is_one_line() {
            return Some(source.to_owned());
        }
        if source.starts_with('"') && has_drive_path(source) {
            return Some(without_broken_quotes(&folded(source)));
        }
        let is_text = keys::known(self.key()).is_some_and(|key| key.holds == keys::Holds::Text);
        let meant = match (self.field.meant(&self.text), parsed) {
            (Typed::Text(text), _) => text,
            (Typed::Yaml(_), Some(Value::List(items))) if self.key() == "description" => {
                let is_flat = !items.iter().any(Value::is_collection);
                let texts: Vec<_> = items.iter().map(Value::to_string).collect();
                if is_flat { texts.join("; ") } else { folded(source) }
            }
            (Typed::Yaml(_), None) if !self.starts_below() => folded(source),
            (Typed::Yaml(_), _) if is_text => folded(source),
            (Typed::Yaml(_), _) => return None,
        };
        let wrapped = &self.text[self.field.lines.end..lines_of(&self.text, &self.field).end];
        let comment = self.field.comment.clone().map_or("", |comment| &self.text[comment]);
        if source.starts_with(['"', '\'', '|', '>']) {
            return Some(meant);
        }
        Some(match meant.rsplit_once(" #") {
            _ if !wrapped.is_empty() => format!("{meant} {}", folded(wrapped)),
            _ if self.is_sentence_end(&meant, comment) => {
                [&meant, &self.text[self.field.value.end..][..self.gap()], comment].concat()
            }
            Some((before, rest)) if is_note(rest) && self.value().is_some() => before.to_owned(),
            _ => meant,
        })
    }

    fn gap(&self) -> usize {
        let start = self.field.comment.as_ref().map_or(0, |comment| comment.start);
        start.saturating_sub(self.field.value.end)
    }

    /// Whether what YAML takes for a comment reads as the rest of `before`.
    fn is_sentence_end(&self, before: &str, comment: &str) -> bool {
        let Some(rest) = comment.strip_prefix('#').filter(|rest| !is_note(rest)) else {
            return false;
        };
        if self.key() == "argument-hint" {
            return self.gap() <= 1 && rest.starts_with(|c: char| !c.is_whitespace());
        }
        let last_word = before.rsplit(' ').next().unwrap_or("").to_lowercase();
        let is_finished = before.is_empty() || before.ends_with(['.', '。', '!', '！']);
        let goes_on = is_among(OPEN_ENDINGS, &last_word)
            || (CHINESE_OPEN_ENDINGS.split(' ').any(|word| before.ends_with(word))
                && !before.ends_with("时使用"))
            || before.ends_with([',', '，', '(', '、'])
            || NAMES_OF_THE_MARK.iter().any(|name| rest.trim_start().starts_with(name));
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        keys::is_prose(self.key()) && !is_finished && (is_number || (self.gap() == 1 && goes_on))
    }

    /// Its lines, spelled so that every client reads `value`.
    pub fn respelled(&self, value: &str) -> Option<String> {
        let newline = line_end(&self.text);
        let own = [&self.text[..self.field.lines.end], "---", newline].concat();
        let set = |text: &str| edit::set(text, self.key(), &Typed::Text(value.into())).ok();
        // A plain value may be valid here and yet be refused by others, so quotes come first.
        let quoted = crate::base::text::spliced(&own, self.field.value.clone(), "\"\"");
        let is_marked = self.source().starts_with(['|', '>'])
            || self.source().is_empty()
            || (self.source().starts_with('#') && !self.is_one_line());
        let edited = if is_marked { set(&own) } else { set(&quoted) }?;
        let lines = edited.split_once('\n')?.1.trim_end().strip_suffix("---")?;
        Some(lines.to_owned())
    }
}

fn folded(source: &str) -> String {
    source.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether a double-quoted value holds `C:\new`, whose `\n` is an escape.
fn has_drive_path(source: &str) -> bool {
    source.match_indices(":\\").any(|(at, _)| {
        let drive = source[..at].strip_suffix(['C', 'D', 'E']);
        drive.is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_alphanumeric()))
            && source[at + 2..].bytes().take_while(u8::is_ascii_alphabetic).take(3).count() == 3
    })
}

/// What a value that opens with a quote, but is no quoted scalar, was meant to say.
fn without_broken_quotes(source: &str) -> String {
    let (quote, rest) = source.split_at(1);
    let inside = match rest.strip_suffix(quote) {
        // In `"a" or "b"` the outer quotes belong to the words.
        Some(inside) if reopens(inside, quote) => return source.to_owned(),
        Some(inside) => inside,
        None if rest.matches(quote).count() % 2 == 1 && !has_apostrophe_only(rest, quote) => {
            return source.to_owned();
        }
        None => {
            let is_stray = |c: char| "\"'”’".contains(c) && rest.matches(c).count() == 1;
            let is_paired = rest.contains(['“', '‘']);
            rest.strip_suffix(is_stray).filter(|_| !is_paired).unwrap_or(rest)
        }
    };
    let inside =
        if quote == "'" { inside.replace("''", "'") } else { inside.replace("\\\"", "\"") };
    inside.replace("\\'", "'")
}

fn has_apostrophe_only(text: &str, quote: &str) -> bool {
    let is_in_word = |(at, _): (usize, &str)| text[at + 1..].starts_with(char::is_alphabetic);
    quote == "'" && text.match_indices(quote).all(is_in_word)
}

/// Whether the first quote inside closes a phrase and the last opens one.
fn reopens(inside: &str, quote: &str) -> bool {
    let (Some((first, after)), Some((before, last))) =
        (inside.split_once(quote), inside.rsplit_once(quote))
    else {
        return false;
    };
    first.ends_with(char::is_alphanumeric)
        && after.starts_with([' ', ',', '，', '、'])
        && before.ends_with([' ', '，', '、'])
        && last.starts_with(char::is_alphanumeric)
}
