//! A library as Claude Code's own, for what no other agent has: history, live runs and switches.

use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;

use super::setup::ClaudeSetup;
use super::{ClaudeEnvironment, calls, listing};
use crate::agent::{Assumptions, ListedSkill, Refusal, Resolution, Source, Switch};

/// It derefs to what Claude Code makes of the skills.
#[derive(Clone, Debug)]
pub struct Session {
    pub setup: Arc<ClaudeSetup>,
    pub assumptions: Assumptions,
    resolution: Arc<Resolution>,
}

impl Deref for Session {
    type Target = Resolution;

    fn deref(&self) -> &Resolution {
        &self.resolution
    }
}

impl Session {
    pub fn new(
        setup: Arc<ClaudeSetup>,
        assumptions: Assumptions,
        resolution: Arc<Resolution>,
    ) -> Self {
        Self { setup, assumptions, resolution }
    }

    /// With the installed skills, as Claude Code would start there.
    pub(super) fn start_in(environment: ClaudeEnvironment) -> Result<Self> {
        let (mut setup, assumptions) =
            (ClaudeSetup::new(environment, &mut Vec::new()), Assumptions::default());
        let found: Vec<_> =
            setup.search(&Source::default())?.found.into_iter().map(Arc::new).collect();
        let resolution = listing::resolve(&setup, &found, &assumptions);
        Ok(Self::new(Arc::new(setup), assumptions, Arc::new(resolution)))
    }

    /// How `skillOverrides` sets this name.
    pub fn switch(&self, name: &str) -> Switch {
        self.setup.switch(name, &self.assumptions)
    }

    pub(super) fn called(&self, name: &str) -> Result<ListedSkill, Refusal> {
        calls::called(&self.setup, self, name)
    }

    /// The name of the skill that Claude or the user meant by `name`, which may be its alias.
    pub fn real_name(&self, name: &str) -> Option<&str> {
        let bundled = self.bundled.iter().find(|bundled| bundled.name == name);
        bundled.map(|bundled| &*bundled.name).or_else(|| {
            let entry = &self.entries[calls::answering(self, name)?];
            entry.status.is_loaded().then_some(&*entry.name)
        })
    }
}
