//! One skill under check, as it is on disk or as a fix would leave it.

use std::ops::Range;

use super::diagnostic::clipped;
use super::{Action, Diagnostic, Fix, Patch, Rule, Safety};
use crate::agent::claude::{Found, Kind, Library};
use crate::skill::written::{Typed, Written};
use crate::skill::{Frontmatter, Reading, edit};

/// An edit is checked against every other field, so a file with more than this gets no fixes.
const MOST_FIELDS_EDITED: usize = 200;

pub(super) struct Subject<'a> {
    pub library: &'a Library,
    pub found: &'a Found,
    pub text: &'a str,
    /// Claude Code's reading.
    pub read: &'a Frontmatter,
    /// The author's.
    pub written: Option<Written>,
}

impl<'a> Subject<'a> {
    pub fn new(library: &'a Library, found: &'a Found) -> Self {
        let (text, read) = (&*found.skill.text, &found.skill.frontmatter);
        Self { library, found, text, read, written: super::fences::written(text, read) }
    }

    /// Whether the open specification speaks of it. A command is Claude Code's own.
    pub fn is_skill(&self) -> bool {
        self.found.kind == Kind::Skill
    }

    pub fn is_read(&self) -> bool {
        matches!(self.read.reading, Reading::Valid | Reading::Lenient(_))
    }

    pub fn at(
        &self,
        rule: &'static Rule,
        range: Range<usize>,
        message: impl AsRef<str>,
        mend: impl AsRef<str>,
    ) -> Diagnostic {
        self.whole(rule, message, mend).at(self.text, range)
    }

    pub fn whole(
        &self,
        rule: &'static Rule,
        message: impl AsRef<str>,
        mend: impl AsRef<str>,
    ) -> Diagnostic {
        Diagnostic::new(rule, &self.found.skill.path, message, mend)
    }

    /// A finding at a field's value, or at its key when the value starts on another line.
    pub fn at_field(
        &self,
        rule: &'static Rule,
        key: &str,
        message: impl AsRef<str>,
        mend: impl AsRef<str>,
    ) -> Diagnostic {
        let Some(field) = self.written.as_ref().and_then(|written| written.field(key)) else {
            return self.whole(rule, message, mend);
        };
        let source = &self.text[field.value.clone()];
        let is_below = source.is_empty() || source.starts_with(['\r', '\n', '|', '>']);
        self.at(rule, if is_below { &field.key_range } else { &field.value }.clone(), message, mend)
    }

    /// The same, but at `part` of the value where that is written as it is read.
    pub fn at_part(
        &self,
        rule: &'static Rule,
        (key, part): (&str, &str),
        message: impl AsRef<str>,
        mend: impl AsRef<str>,
    ) -> Diagnostic {
        let field = self.written.as_ref().and_then(|written| written.field(key));
        let start = |value: &Range<usize>| Some(value.start + self.text[value.clone()].find(part)?);
        match field.and_then(|field| start(&field.value)) {
            Some(start) => self.at(rule, start..start + part.len(), message, mend),
            None => self.at_field(rule, key, message, mend),
        }
    }

    /// What the listing says of it, for a message.
    pub fn claude_gets(&self) -> String {
        format!("Claude gets \"{}\"", clipped(&self.found.summary))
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
        self.found.skill.ensure_editable().ok().filter(|()| is_loadable && after != self.text)?;
        let patch =
            Some(Patch::to(&self.found.skill, &after)).filter(|it| it.keeps_words(replaced))?;
        Some(Fix { title: title.into(), safety, action: Action::Edit(patch) })
    }

    /// The fix that sets one field, unless that would replace more than its one line.
    pub fn set(&self, key: &str, value: &str, safety: Safety) -> Option<Fix> {
        let field = self.written.as_ref().and_then(|written| written.field(key));
        let set = || edit::set(self.text, key, &Typed::Text(value.into())).ok();
        let after = self.is_editable().then(set)??;
        let lines = self.text.lines().count() + usize::from(field.is_none());
        let body = &after[Frontmatter::read(&after).body_start..];
        let is_kept = after.lines().count() == lines && body == self.found.skill.body();
        let old = field.map_or("", |field| &self.text[field.value.clone()]);
        self.replace(old, format!("set `{key}` to {value}"), safety, is_kept.then_some(after)?)
    }
}
