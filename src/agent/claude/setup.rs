//! Claude Code under the user's settings, with what a search learned beside the skills.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::bundled::{self, BundledSkill};
use super::find::Naming;
use super::gate::NoListing;
use super::mentions::Dependency;
use super::model::ClaudeModel;
use super::search::{MissingPlugin, Search};
use super::state::State;
use super::{ClaudeEnvironment, Settings, subagents};
use crate::agent::{Assumptions, Discovery, Notice, Plugin, Source, Switch};

#[derive(Debug)]
pub struct ClaudeSetup {
    pub environment: ClaudeEnvironment,
    pub settings: Settings,
    pub no_listing: Option<NoListing>,
    /// Those that load.
    pub plugins: Vec<Arc<Plugin>>,
    pub missing_plugins: Vec<MissingPlugin>,
    pub(super) bundled: Vec<BundledSkill>,
    /// By `SkillId`.
    pub(super) namings: Vec<Naming>,
    pub(super) usage: HashMap<String, f64>,
    pub(super) dependencies: OnceLock<Vec<Dependency>>,
    state: State,
}

impl ClaudeSetup {
    pub(super) fn new(environment: ClaudeEnvironment, notices: &mut Vec<Notice>) -> Self {
        let mut settings = Settings::load(&environment, notices);
        let state = State::load(&environment, notices);
        settings.state_variables = state.variables.clone();
        Self {
            environment,
            settings,
            no_listing: None,
            plugins: Vec::new(),
            missing_plugins: Vec::new(),
            bundled: Vec::new(),
            namings: Vec::new(),
            usage: state.usage(),
            dependencies: OnceLock::new(),
            state,
        }
    }

    pub(super) fn search(&mut self, source: &Source) -> Result<Discovery> {
        let (mut search, environment) = (Search::default(), &self.environment);
        let finds = search.run(source, environment, &self.settings, &self.state)?;
        let Search { notices, places, plugins, missing_plugins, .. } = search;
        let agent = subagents::main_agent(self.settings.text("agent"), environment, &plugins);
        let agent_model = agent.as_ref().and_then(|agent| agent.frontmatter.text("model"));
        self.settings.agent_model = agent_model.filter(|model| model != "inherit");
        self.bundled = bundled::load(environment, &self.settings, &finds);
        self.no_listing = NoListing::of(&self.settings, environment, agent.as_ref());
        (self.plugins, self.missing_plugins) = (plugins, missing_plugins);
        let found;
        (found, self.namings) = finds.into_iter().map(|find| (find.found, find.naming)).unzip();
        Ok(Discovery { found, notices, places })
    }

    pub fn subagents(&self) -> Vec<subagents::Subagent> {
        subagents::load(&self.environment, &self.plugins)
    }

    pub(super) fn claude_model(&self, name: Option<&str>) -> ClaudeModel {
        self.settings.model(&self.environment, name)
    }

    /// How `skillOverrides`, or else a what-if, sets this name.
    pub(super) fn switch(&self, name: &str, assumptions: &Assumptions) -> Switch {
        let written = || self.settings.switch(name).map(|(switch, ..)| switch);
        assumptions.switches.get(name).copied().or_else(written).unwrap_or(Switch::On)
    }
}
