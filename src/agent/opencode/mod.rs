//! OpenCode. `docs/agents.md` states its rules.

mod config;
mod discover;
mod listing;
mod message;
mod read;
mod release;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::common::search::Search;
use super::{
    Agent, Assumptions, Discovery, Entry, Environment, Found, Invocation, ListedSkill, Message,
    Model, Notice, Profile, Reading, Refusal, Resolution, Setup, Source,
};
use config::Config;

#[derive(Debug)]
pub struct OpenCode;

impl Agent for OpenCode {
    fn profile(&self) -> &'static Profile {
        &release::PROFILE
    }

    fn home(&self, environment: &Environment) -> PathBuf {
        config::home(environment)
    }

    fn read(&self, bytes: &[u8], folder: &str) -> Reading {
        read::read(bytes, folder)
    }

    fn configure(
        &self,
        environment: Arc<Environment>,
        notices: &mut Vec<Notice>,
    ) -> Box<dyn Setup> {
        Box::new(Config::load(environment, notices))
    }
}

impl Setup for Config {
    /// Its provider, and so its window, is whatever the user has set up.
    fn model(&self, name: Option<&str>) -> Model {
        Model::named(name.or(self.layers.get("/model").as_str()).unwrap_or("an unknown model"))
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        self.layers.sought.clone()
    }

    fn discover(&mut self, source: &Source) -> Result<Discovery> {
        discover::discover(Search::new(&OpenCode, &self.environment, source), self)
    }

    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
        listing::resolve(found, self, assumptions)
    }

    fn called(&self, resolution: &Resolution, name: &str) -> Result<ListedSkill, Refusal> {
        match release::COMMANDS.contains(&name) {
            true => Err(Refusal::Blocked("a command of OpenCode's own has that name".into())),
            false => resolution.called(name),
        }
    }

    fn message(&self, entry: &Entry, _: &Model, invocation: Invocation) -> Message {
        match invocation {
            Invocation::ByModel => message::tool_result(entry),
            Invocation::ByUser { arguments } => message::command(entry, arguments),
        }
    }
}
