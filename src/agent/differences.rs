//! Where another agent reads a file otherwise than Claude Code, whose reading edits are checked by.

use anyhow::{Result, bail};

use super::claude::Frontmatter;
use super::{Agent, Reading, Rejection};
use crate::base::text::thousands;
use crate::skill::written::{Field, Written, differs};

/// What an agent makes of a file, where that is not what its author would expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Dropped(Rejection),
    /// It takes this text for the field.
    Misread(&'static str, String),
    /// It sends only this many characters of the description.
    Cut(usize),
}

impl Difference {
    /// Between an agent's `reading` of a file, and the `expected` fields.
    pub fn all(agent: &dyn Agent, reading: &Reading, expected: &Frontmatter) -> Vec<Self> {
        if let Some(rejection) = &reading.rejection {
            return vec![Self::Dropped(rejection.clone())];
        }
        let name = reading.declared_name.as_ref().map(|_| &reading.name);
        let name = name.filter(|_| !agent.profile().names_by_folder);
        let fields = [
            ("name", expected.text("name"), name),
            ("description", expected.description(), reading.declared_description.as_ref()),
        ];
        let misread = fields.into_iter().filter_map(|(key, meant, read)| {
            differs(&meant?, read?).then(|| Self::Misread(key, read.cloned().unwrap_or_default()))
        });
        let limit = agent.profile().cuts_description_at;
        let cut = limit.filter(|&limit| reading.description.chars().nth(limit).is_some());
        misread.chain(cut.map(Self::Cut)).collect()
    }

    /// Whether one sentence serves for both. Parsers word the same error differently.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dropped(one), Self::Dropped(other)) => {
                one.fault == other.fault && one.reason.remedy == other.reason.remedy
            }
            _ => self == other,
        }
    }

    pub fn of_text(agent: &dyn Agent, text: &str, folder: &str) -> Vec<Self> {
        Self::all(agent, &agent.read(text.as_bytes(), folder), &Frontmatter::read(text))
    }

    fn refusal(&self, agent: &dyn Agent) -> String {
        let name = agent.profile().name;
        match self {
            Self::Dropped(Rejection { reason, .. }) => {
                format!("{name} would drop the skill, as {}; {}", reason.cause, reason.remedy)
            }
            Self::Misread(key, read) => format!("{name} would read `{key}` as \"{read}\""),
            Self::Cut(limit) => {
                format!("{name} would cut the description at {} characters", thousands(*limit))
            }
        }
    }
}

/// Refuses an edit after which one of `agents` drops the file, or reads a new value otherwise.
/// A fault that the file already has blocks no edit to another field.
pub fn ensure_read_alike(
    agents: &[&dyn Agent],
    folder: &str,
    before: &str,
    after: &str,
) -> Result<()> {
    let Some(written) = Written::find(after).filter(|_| !agents.is_empty()) else { return Ok(()) };
    let old = Written::find(before);
    let [old_values, new_values] = [before, after].map(Frontmatter::read);
    for &agent in agents {
        let was_fine = |text: &str| {
            !Difference::of_text(agent, text, folder)
                .iter()
                .any(|it| matches!(it, Difference::Dropped(_)))
        };
        let mut faults = Vec::new();
        for field in &written.fields {
            let old = old.as_ref().and_then(|old| old.field(&field.key));
            let old = old.map(|old| alone(before, old));
            let new = alone(after, field);
            if old.as_ref() == Some(&new) {
                continue;
            }
            let is_respelled = old_values.get(&field.key) == new_values.get(&field.key);
            let had_fault = |old: &String| !Difference::of_text(agent, old, folder).is_empty();
            if !(is_respelled && old.as_ref().is_some_and(had_fault)) {
                // An alias or a tag may be valid only among the other fields.
                let is_valid = |_: &Difference| !was_fine(after) || was_fine(&new);
                faults
                    .extend(Difference::of_text(agent, &new, folder).into_iter().filter(is_valid));
            }
        }
        if was_fine(before) && !was_fine(after) {
            faults.extend(Difference::of_text(agent, after, folder));
        }
        // The whole file's error has the right line.
        if let Some(fault) = faults.last() {
            bail!("{}", fault.refusal(agent));
        }
    }
    Ok(())
}

/// A file that is sound but for this field, so that no other fault hides one of its own.
fn alone(text: &str, field: &Field) -> String {
    let lines = &text[field.lines.clone()];
    let indent = &text[field.lines.start..field.key_range.start];
    let others = ["name", "description"].into_iter().filter(|key| *key != field.key);
    let others: String = others.map(|key| format!("{indent}{key}: a\n")).collect();
    format!("---\n{others}{}\n---\n", lines.trim_end())
}
