//! A skill's or a command's file as Claude Code reads it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::frontmatter::{Frontmatter, Syntax};
use super::summary;
use crate::agent::text_link;
use crate::agent::{Reading, Reason};
use crate::base::text::line_number;
use crate::skill::written::Written;
use crate::skill::{Content, Skill};

/// Nearly every frontmatter ends within this many bytes.
pub const HEAD_BYTES: usize = 2_048;

/// `last_resort` stands in for a description where the body is empty too.
pub fn reading(skill: &Skill, frontmatter: &Frontmatter, name: &str, last_resort: &str) -> Reading {
    let declared_description = frontmatter.description();
    Reading {
        name: name.to_owned(),
        declared_name: frontmatter.text("name"),
        description: summary::of(frontmatter, frontmatter.body(&skill.text), last_resort),
        is_described: declared_description.is_some() || frontmatter.text("when_to_use").is_some(),
        declared_description,
        is_repaired: matches!(frontmatter.syntax, Syntax::Lenient(_)),
        is_manual_only: frontmatter.is_hidden_from_model(),
        is_user_invocable: frontmatter.is_user_invocable(),
        is_forked: frontmatter.is_forked(),
        argument_hint: frontmatter.text("argument-hint"),
        rejection: None,
        misreading: misreading(skill, frontmatter),
    }
}

/// The file up to the end of its frontmatter, if that is near and holds the description. The
/// listing needs no more, and bodies are most of the bytes.
pub fn head(path: &Path) -> Option<(Skill, Frontmatter)> {
    let mut bytes = [0; HEAD_BYTES];
    File::open(path).and_then(|mut file| file.read_exact(&mut bytes)).ok()?;
    let end = memchr::memmem::find(&bytes, b"\n---")? + "\n---".len();
    let text = str::from_utf8(&bytes[..end]).ok()?;
    let frontmatter = Frontmatter::read(text);
    frontmatter.description().map(|_| (Skill::from_text(path, text.to_owned()), frontmatter))
}

/// Why Claude Code loses the frontmatter or its description, although the file loads.
fn misreading(skill: &Skill, frontmatter: &Frontmatter) -> Option<Reason> {
    let fix = "`skilltui lint` shows the fix";
    if skill.content == Content::NotUtf8 {
        return Some(Reason::new(
            "the file is not UTF-8, so Claude gets garbled text",
            "save it as UTF-8",
        ));
    }
    if let Some(target) = text_link::target(&skill.text) {
        return Some(text_link::reason(&skill.path, target));
    }
    match &frontmatter.syntax {
        Syntax::Absent if skill.text.starts_with("---\r") && !skill.text.contains('\n') => {
            Some(Reason::new(
                "its lines end in a bare CR, so the whole file is read as one line of body",
                "save it with LF or CRLF line ends",
            ))
        }
        Syntax::Lost(error) if error.over_limit => Some(Reason::new(
            format!("skilltui does not read this frontmatter: {}", error.message),
            "make it smaller",
        )),
        Syntax::Lost(error) => {
            let (line, cause) = bad_colon(&skill.text).unwrap_or((error.line, &error.message));
            Some(Reason::new(
                format!("the frontmatter breaks on line {line} ({cause}), so every field is lost"),
                fix,
            ))
        }
        Syntax::Absent => Written::find(&skill.text).map(|written| match written.is_closed {
            true => Reason::new(
                "the frontmatter does not open with `---` on line 1, so it is read as body",
                "remove what stands above it",
            ),
            false => Reason::new(
                "the frontmatter is never closed, so it is read as body",
                "add a `---` line after it",
            ),
        }),
        _ => None,
    }
}

/// The commonest slip in Chinese, which the parser only notices a line later.
fn bad_colon(text: &str) -> Option<(usize, &'static str)> {
    let field = Written::find(text)?.fields.into_iter().find(|field| {
        !text[..field.after_colon].ends_with(':')
            || !text[field.after_colon..].starts_with([' ', '\t', '\r', '\n'])
    })?;
    let line = line_number(text, field.after_colon);
    Some((line, "a key needs a plain colon and a plain space after it"))
}
