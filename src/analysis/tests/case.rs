//! One trigger test.

use std::path::Path;
use std::sync::Arc;

use crate::library::{Library, SkillId};

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// `None` stands for any of the skills that the user asked about.
    pub skill: Option<SkillId>,
    /// Skills whose firing counts as that of `skill`.
    pub alternatives: Vec<SkillId>,
    pub prompt: String,
    pub should_trigger: bool,
    /// The file and the line that it was read from.
    pub origin: Option<(Arc<Path>, usize)>,
}

impl Test {
    pub fn new(skill: SkillId, prompt: impl Into<String>, should_trigger: bool) -> Self {
        let (skill, prompt) = (Some(skill), prompt.into());
        Self { skill, alternatives: Vec::new(), prompt, should_trigger, origin: None }
    }

    /// Whether the firing of `id` is what it tests.
    pub fn is_about(&self, id: SkillId, library: &Library) -> bool {
        self.skill.map_or(library.is_asked(id), |own| own == id || self.alternatives.contains(&id))
    }

    /// Whose test it is.
    pub fn subject<'l>(&self, library: &'l Library) -> &'l str {
        self.skill.map_or("any skill", |id| &library.entries[id].name)
    }

    pub fn expectation(&self) -> &'static str {
        if self.should_trigger { "should fire" } else { "should not fire" }
    }

    /// `pdf should fire`, or `no skill should fire`.
    pub fn claim(&self, library: &Library) -> String {
        match (self.skill, self.should_trigger) {
            (None, false) => "no skill should fire".into(),
            (None, true) => "a skill should fire".into(),
            _ => format!("{} {}", self.subject(library), self.expectation()),
        }
    }
}
