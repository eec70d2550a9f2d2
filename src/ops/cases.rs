//! Adds a case to a skill's trigger tests.

use anyhow::{Context, Result};

use super::Plan;
use crate::agent::Found;
use crate::analysis::tests::adding::{self, Case};

impl Plan {
    /// Adds `case`, or turns the verdict of the case that already has its query.
    pub fn add_case(mut self, skill: &Found, case: &Case) -> Result<Self> {
        let path = adding::file_for(&self.library, skill, case)?;
        self.admit_inside(skill.folder(), &path)?;
        self.admit_edit(skill);
        let (before, file) = (self.read(&path)?, self.shorten(&path));
        let text = before.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("[]\n");
        let after = adding::added(text, case).with_context(|| format!("{file} was left alone"))?;
        self.write(&path, before.as_deref(), after)?;
        let verdict = if case.should_trigger { "should fire" } else { "should not fire" };
        self.summarize(format!("{} {verdict}: saved in {file}", skill.name));
        Ok(self)
    }
}
