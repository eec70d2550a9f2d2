//! Google's Gemini CLI. `docs/agents.md` states its rules.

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
    Agent, Assumptions, Discovery, Entry, Environment, Found, Invocation, Message, Model, Notice,
    Profile, Reading, Resolution, Setup, Source,
};
use settings::Settings;

#[derive(Debug)]
pub struct Gemini;

impl Agent for Gemini {
    fn profile(&self) -> &'static Profile {
        &release::PROFILE
    }

    fn home(&self, environment: &Environment) -> PathBuf {
        settings::user_folder(environment).join(".gemini")
    }

    fn read(&self, bytes: &[u8], folder: &str) -> Reading {
        read::read(bytes, folder)
    }

    fn configure(
        &self,
        environment: Arc<Environment>,
        notices: &mut Vec<Notice>,
    ) -> Box<dyn Setup> {
        Box::new(Settings::load(environment, notices))
    }
}

impl Setup for Settings {
    fn model(&self, name: Option<&str>) -> Model {
        let id = name.or(self.environment.variable("GEMINI_MODEL"));
        let id = id.or(self.layers.get("/model/name").as_str()).unwrap_or(release::DEFAULT_MODEL);
        let window = if id.starts_with("gemma") { release::GEMMA_WINDOW } else { release::WINDOW };
        let is_known = release::MODELS.iter().any(|start| id.starts_with(start));
        Model { window: is_known.then_some(window), is_known, ..Model::named(id) }
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        self.layers.sought.clone()
    }

    fn discover(&mut self, source: &Source) -> Result<Discovery> {
        discover::discover(Search::new(&Gemini, &self.environment, source), self)
    }

    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
        listing::resolve(found, self, assumptions)
    }

    /// A typed call makes the same tool call as the model would, and no placeholder is filled.
    fn message(&self, entry: &Entry, _: &Model, _: Invocation) -> Message {
        message::activation(entry)
    }
}
