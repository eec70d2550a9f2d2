//! OpenAI's Codex. `docs/agents.md` states its rules.

mod budget;
mod config;
mod discover;
mod listing;
mod read;
mod release;
mod roots;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::common::search::Search;
use super::{
    Agent, Assumptions, Call, Discovery, Entry, Environment, Fault, Found, Invocation, ListedSkill,
    Message, Model, Notice, Profile, Reading, Refusal, Resolution, Setup, Source, Status,
};
use config::Config;
use discover::Origin;

#[derive(Debug)]
pub struct Codex;

#[derive(Debug)]
struct CodexSetup {
    config: Config,
    /// By `SkillId`.
    origins: Vec<Origin>,
}

impl Agent for Codex {
    fn profile(&self) -> &'static Profile {
        &release::PROFILE
    }

    fn home(&self, environment: &Environment) -> PathBuf {
        config::home(environment)
    }

    fn read(&self, bytes: &[u8], folder: &str) -> Reading {
        read::read(bytes, folder)
    }

    fn read_beside(&self, file: &Path, reading: Reading) -> Reading {
        let policy = file.parent().and_then(discover::policy).unwrap_or_default();
        let link = || {
            let remedy = "link the folder, not the file";
            file.is_symlink().then(|| Fault::Link.because("its SKILL.md is itself a link", remedy))
        };
        Reading {
            is_manual_only: policy.allow_implicit_invocation == Some(false),
            rejection: reading.rejection.or_else(link),
            ..reading
        }
    }

    fn configure(
        &self,
        environment: Arc<Environment>,
        notices: &mut Vec<Notice>,
    ) -> Box<dyn Setup> {
        Box::new(CodexSetup { config: Config::load(environment, notices), origins: Vec::new() })
    }

    /// `$name` anywhere. It takes no arguments, as the prompt is sent too.
    fn calls<'p>(&self, prompt: &'p str) -> Vec<Call<'p>> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "_-:".contains(c);
        let mentions = prompt.split('$').skip(1).map(|rest| {
            let name = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
            Call { name, arguments: "", is_command: false }
        });
        mentions.collect()
    }
}

impl Setup for CodexSetup {
    fn model(&self, name: Option<&str>) -> Model {
        self.config.model(name)
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        self.config.all.sought.clone()
    }

    fn discover(&mut self, source: &Source) -> Result<Discovery> {
        let search = Search::new(&Codex, &self.config.environment, source);
        let discovery;
        (discovery, self.origins) = discover::discover(search, &self.config)?;
        Ok(discovery)
    }

    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution {
        listing::resolve(found, &self.origins, &self.config, assumptions)
    }

    fn called(&self, resolution: &Resolution, name: &str) -> Result<ListedSkill, Refusal> {
        let own = resolution.entries.iter().map(|entry| (&entry.name, &entry.status));
        let all = own.chain(resolution.bundled.iter().map(|it| (&it.name, &it.status)));
        let named = all.filter(|(own, it)| *own == name && it.is_loaded() && **it != Status::Off);
        match named.count() {
            0 | 1 => resolution.called(name),
            count => Err(Refusal::Blocked(format!("{count} skills have that name"))),
        }
    }

    /// There is no skill tool: the model reads the file with the shell.
    fn message(&self, entry: &Entry, _: &Model, invocation: Invocation) -> Message {
        let (name, path, text) = (&entry.name, entry.real_path.display(), &entry.skill().text);
        Message::from(match invocation {
            Invocation::ByModel => text.clone(),
            Invocation::ByUser { .. } => {
                format!("<skill>\n<name>{name}</name>\n<path>{path}</path>\n{text}\n</skill>")
            }
        })
    }
}
