//! Claude Code as one of the agents.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::frontmatter::Frontmatter;
use super::setup::ClaudeSetup;
use super::{ClaudeEnvironment, Settings, calls, find, listing, read, release};
use crate::agent::{
    Agent, Assumptions, Discovery, Entry, Environment, Found, Invocation, ListedSkill, Message,
    Model, Notice, Profile, Reading, Refusal, Resolution, Setup, SkillId, Source,
};
use crate::skill::Skill;

#[derive(Debug)]
pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn profile(&self) -> &'static Profile {
        &release::PROFILE
    }

    fn home(&self, environment: &Environment) -> PathBuf {
        ClaudeEnvironment::new(environment).config
    }

    fn read(&self, bytes: &[u8], folder: &str) -> Reading {
        let skill = Skill::from_bytes(Path::new(folder), Ok(bytes.to_vec()));
        read::reading(&skill, &Frontmatter::read(&skill.text), folder, "Skill")
    }

    fn configure(
        &self,
        environment: Arc<Environment>,
        notices: &mut Vec<Notice>,
    ) -> Box<dyn Setup> {
        Box::new(ClaudeSetup::new(ClaudeEnvironment::new(&environment), notices))
    }

    fn reread(&self, found: &Found, skill: Skill) -> Found {
        find::reread(found, skill)
    }
}

impl Setup for ClaudeSetup {
    fn model(&self, name: Option<&str>) -> Model {
        self.claude_model(name).neutral(name)
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        Settings::paths(&self.environment).into_iter().map(|(_, path)| path).collect()
    }

    fn discover(&mut self, source: &Source) -> Result<Discovery> {
        self.search(source)
    }

    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
        listing::resolve(self, found, assumptions)
    }

    fn called(&self, resolution: &Resolution, name: &str) -> Result<ListedSkill, Refusal> {
        calls::called(self, resolution, name)
    }

    fn needed(&self, resolution: &Resolution) -> FxHashSet<SkillId> {
        self.needed_among(&resolution.entries)
    }

    fn message(&self, entry: &Entry, model: &Model, invocation: Invocation) -> Message {
        match invocation {
            Invocation::ByModel => self.expand(entry, model, ""),
            Invocation::ByUser { arguments } => self.expand(entry, model, arguments),
        }
    }
}
