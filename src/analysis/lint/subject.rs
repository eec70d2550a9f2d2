//! One skill under check, as it is on disk or as a fix would leave it.

use std::ops::Range;

use super::diagnostic::clipped;
use super::markdown::Markdown;
use super::{Action, Diagnostic, Fix, Patch, Rule, Safety};
use crate::agent::claude::{ClaudeCode, Frontmatter, Syntax};
use crate::agent::edit;
use crate::agent::{Agent, Found, Kind, Reading};
use crate::base::text::spliced_all;
use crate::library::Library;
use crate::skill::written::{Typed, Written, differs};

/// An edit is checked against every other field, so a file with more than this gets no fixes.
const MOST_FIELDS_EDITED: usize = 200;

pub(super) struct Subject<'a> {
    pub library: &'a Library,
    pub found: &'a Found,
    pub text: &'a str,
    /// The frontmatter as Claude Code reads it, whichever agent the library is for.
    pub read: Frontmatter,
    pub claude: Reading,
    /// The author's.
    pub written: Option<Written>,
    pub markdown: Markdown<'a>,
}

impl<'a> Subject<'a> {
    pub fn new(library: &'a Library, found: &'a Found) -> Self {
        let (skill, text) = (found.skill(), &*found.skill().text);
        let read = Frontmatter::read(text);
        let claude = match library.scan.agent == &ClaudeCode as &dyn Agent {
            true => found.reading.clone(),
            false => ClaudeCode.read(skill.text.as_bytes(), &found.folder_name()),
        };
        let (written, markdown) =
            (super::head::written(text, &read), Markdown::new(text, read.body_start));
        Self { library, found, text, read, claude, written, markdown }
    }

    pub fn body(&self) -> &'a str {
        self.read.body(self.text)
    }

    /// A range of the body, as one of the file.
    pub fn in_file(&self, range: Range<usize>) -> Range<usize> {
        self.read.body_start + range.start..self.read.body_start + range.end
    }

    /// Whether the open specification speaks of it. A command is Claude Code's own.
    pub fn is_skill(&self) -> bool {
        self.found.kind == Kind::Skill
    }

    pub fn is_read(&self) -> bool {
        matches!(self.read.syntax, Syntax::Valid | Syntax::Lenient(_))
    }

    pub fn at(
        &self,
        rule: &'static Rule,
        range: Range<usize>,
        message: impl AsRef<str>,
        remedy: impl AsRef<str>,
    ) -> Diagnostic {
        self.whole(rule, message, remedy).at(self.text, range)
    }

    pub fn whole(
        &self,
        rule: &'static Rule,
        message: impl AsRef<str>,
        remedy: impl AsRef<str>,
    ) -> Diagnostic {
        Diagnostic::new(rule, &self.found.path, message, remedy)
    }

    /// A finding at a field's value, or at its key when the value starts on another line.
    pub fn at_field(
        &self,
        rule: &'static Rule,
        key: &str,
        message: impl AsRef<str>,
        remedy: impl AsRef<str>,
    ) -> Diagnostic {
        let Some(field) = self.written.as_ref().and_then(|written| written.field(key)) else {
            return self.whole(rule, message, remedy);
        };
        let source = &self.text[field.value.clone()];
        let is_below = source.is_empty() || source.starts_with(['\r', '\n', '|', '>']);
        self.at(
            rule,
            if is_below { &field.key_range } else { &field.value }.clone(),
            message,
            remedy,
        )
    }

    /// The same, but at `part` of the value where that is written as it is read.
    pub fn at_part(
        &self,
        rule: &'static Rule,
        (key, part): (&str, &str),
        message: impl AsRef<str>,
        remedy: impl AsRef<str>,
    ) -> Diagnostic {
        let field = self.written.as_ref().and_then(|written| written.field(key));
        let start = |value: &Range<usize>| Some(value.start + self.text[value.clone()].find(part)?);
        match field.and_then(|field| start(&field.value)) {
            Some(start) => self.at(rule, start..start + part.len(), message, remedy),
            None => self.at_field(rule, key, message, remedy),
        }
    }

    pub fn is_viewed_as_claude(&self) -> bool {
        self.library.scan.agent == &ClaudeCode as &dyn Agent
    }

    /// Who gets the description as Claude Code reads it: the viewed agent's model, if it does.
    pub fn reader(&self) -> &'static str {
        let own = &self.found.reading;
        match own.rejection.is_none() && !differs(&own.description, &self.claude.description) {
            true => self.library.profile().reader,
            false => ClaudeCode.profile().name,
        }
    }

    /// What the listing says of it, for a message.
    pub fn gets(&self) -> String {
        format!("{} gets \"{}\"", self.reader(), clipped(&self.claude.description))
    }

    pub fn is_editable(&self) -> bool {
        self.written.as_ref().is_none_or(|written| written.fields.len() <= MOST_FIELDS_EDITED)
    }

    /// The fix that gives the file the text `after`, unless that loses any of the author's words.
    pub fn rewrite(&self, title: impl Into<String>, safety: Safety, after: String) -> Option<Fix> {
        self.replace("", title, safety, after)
    }

    /// The same, for a fix whose very purpose is to replace the words `replaced`.
    pub fn replace(
        &self,
        replaced: &str,
        title: impl Into<String>,
        safety: Safety,
        after: String,
    ) -> Option<Fix> {
        let is_loadable = after.len() as u64 <= crate::base::limits::SKILL_FILE_BYTES;
        self.found.skill().ensure_editable().ok().filter(|()| is_loadable && after != self.text)?;
        let patch =
            Some(Patch::to(self.found.skill(), &after)).filter(|it| it.keeps_words(replaced))?;
        Some(Fix { title: title.into(), safety, action: Action::Edit(patch) })
    }

    /// The fix that puts a backslash at each of `places`.
    pub fn escape(&self, title: &str, places: impl Iterator<Item = usize>) -> Option<Fix> {
        let after = spliced_all(self.text, places.map(|at| (at..at, "\\")));
        self.rewrite(title, Safety::Unsafe, after)
    }

    /// The fix that sets one field, unless that would replace more than its one line.
    pub fn set(&self, key: &str, value: &str, safety: Safety) -> Option<Fix> {
        let field = self.written.as_ref().and_then(|written| written.field(key));
        let set = || edit::set(self.text, key, &Typed::Text(value.into())).ok();
        let after = self.is_editable().then(set)??;
        let lines = self.text.lines().count() + usize::from(field.is_none());
        let body = &after[Frontmatter::read(&after).body_start..];
        let is_kept = after.lines().count() == lines && body == self.body();
        let old = field.map_or("", |field| &self.text[field.value.clone()]);
        self.replace(old, format!("set `{key}` to {value}"), safety, is_kept.then_some(after)?)
    }
}
