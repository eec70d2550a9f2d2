//! GitHub's Copilot CLI. `docs/agents.md` states its rules.

mod budget;
mod discover;
mod listing;
mod message;
mod read;
mod release;
mod settings;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::common::search::Search;
use super::{
    Agent, Assumptions, Discovery, Entry, Environment, Found, Invocation, Kind, Message, Model,
    Notice, Profile, Reading, Resolution, Setup, Source,
};
use crate::skill::Skill;
use settings::Settings;

#[derive(Debug)]
pub struct Copilot;

#[derive(Debug)]
struct CopilotSetup {
    settings: Settings,
    /// For each skill, the folder whose search found it.
    roots: Vec<PathBuf>,
}

impl Agent for Copilot {
    fn profile(&self) -> &'static Profile {
        &release::PROFILE
    }

    fn home(&self, environment: &Environment) -> PathBuf {
        settings::home(environment)
    }

    fn read(&self, bytes: &[u8], folder: &str) -> Reading {
        read::skill(bytes, folder)
    }

    fn configure(
        &self,
        environment: Arc<Environment>,
        notices: &mut Vec<Notice>,
    ) -> Box<dyn Setup> {
        Box::new(CopilotSetup { settings: Settings::load(environment, notices), roots: Vec::new() })
    }

    fn reread(&self, found: &Found, skill: Skill) -> Found {
        let read = if found.kind == Kind::Command { read::command } else { read::skill };
        let reading = read(skill.text.as_bytes(), &found.folder_name());
        Found { name: reading.name.clone(), reading, ..found.clone() }.holding(skill)
    }
}

impl Setup for CopilotSetup {
    fn model(&self, name: Option<&str>) -> Model {
        self.settings.model(name)
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        self.settings.layers.sought.clone()
    }

    fn discover(&mut self, source: &Source) -> Result<Discovery> {
        let search = Search::new(&Copilot, &self.settings.environment, source);
        let discovery;
        (discovery, self.roots) = discover::discover(search, &self.settings)?;
        Ok(discovery)
    }

    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
        listing::resolve(found, &self.roots, &self.settings, assumptions)
    }

    fn message(&self, entry: &Entry, _: &Model, invocation: Invocation) -> Message {
        message::skill_context(entry, invocation)
    }
}
