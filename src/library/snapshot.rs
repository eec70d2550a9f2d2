//! Loading a library, and its variants.

use std::any::Any;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use crate::agent::claude::Session;
use crate::agent::{
    Agent, Assumptions, Discovery, Entry, Environment, Found, Invocation, Message, Model, Notice,
    Profile, Reason, Resolution, Setup, SkillId, Source, Status,
};
use crate::skill::Skill;

/// What was read from disk: one revision. Every variant of a library shares it.
#[derive(Debug)]
pub struct Scan {
    pub agent: &'static dyn Agent,
    pub environment: Arc<Environment>,
    pub source: Source,
    pub notices: Vec<Notice>,
    /// The folders that were looked in, whether or not they exist.
    pub places: Vec<PathBuf>,
    pub(super) setup: Arc<dyn Setup>,
}

/// It derefs to the agent's [`Resolution`]. Variants made by [`Library::assuming`] and
/// [`Library::with_draft`] keep every [`SkillId`], touch no disk, and are cheap enough for every
/// keystroke.
#[derive(Clone, Debug)]
pub struct Library {
    pub scan: Arc<Scan>,
    pub assumptions: Assumptions,
    found: Arc<[Arc<Found>]>,
    resolution: Arc<Resolution>,
}

impl Deref for Library {
    type Target = Resolution;

    fn deref(&self) -> &Resolution {
        &self.resolution
    }
}

impl Library {
    /// Fails only when a PATH can't be opened.
    pub fn load(
        agent: &'static dyn Agent,
        environment: impl Into<Arc<Environment>>,
        source: Source,
        assumptions: Assumptions,
    ) -> Result<Self> {
        let (environment, mut notices) = (environment.into(), Vec::new());
        let source = super::paths::checked(source, &environment)?;
        let mut setup = agent.configure(environment.clone(), &mut notices);
        let Discovery { found, notices: more, places } = setup.discover(&source)?;
        notices.extend(more);
        let scan = Scan { agent, environment, source, notices, places, setup: setup.into() };
        Ok(Self::resolve(Arc::new(scan), found.into_iter().map(Arc::new).collect(), assumptions))
    }

    fn resolve(scan: Arc<Scan>, found: Arc<[Arc<Found>]>, assumptions: Assumptions) -> Self {
        let resolution = Arc::new(scan.setup.resolve(&found, &assumptions));
        Self { scan, assumptions, found, resolution }
    }

    /// The same library, read from disk again.
    pub fn reload(&self) -> Result<Self> {
        self.for_agent(self.scan.agent)
    }

    /// The same places, read from disk as `agent` would. What was assumed about one agent's model,
    /// budget and settings does not carry over to another.
    pub fn for_agent(&self, agent: &'static dyn Agent) -> Result<Self> {
        let Assumptions { ignore_budget, .. } = self.assumptions;
        let assumptions = match agent == self.scan.agent {
            true => self.assumptions.clone(),
            false => Assumptions { ignore_budget, ..Assumptions::default() },
        };
        Self::load(agent, self.scan.environment.clone(), self.scan.source.clone(), assumptions)
    }

    pub fn assuming(&self, change: impl FnOnce(&mut Assumptions)) -> Self {
        let mut assumptions = self.assumptions.clone();
        change(&mut assumptions);
        Self::resolve(self.scan.clone(), self.found.clone(), assumptions)
    }

    /// The library, were this skill's file to hold `text`.
    pub fn with_draft(&self, id: SkillId, text: String) -> Self {
        let mut found = self.found.to_vec();
        found[id] = Arc::new(self.draft_of(&found[id], text));
        Self::resolve(self.scan.clone(), found.into(), self.assumptions.clone())
    }

    /// One find, were its file to hold `text`.
    pub fn draft_of(&self, found: &Found, text: String) -> Found {
        self.scan.agent.reread(found, Skill::from_text(&found.path, text))
    }

    pub fn profile(&self) -> &'static Profile {
        self.scan.agent.profile()
    }

    /// The settings files that the agent looks for, whether or not they exist.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        self.scan.setup.settings_files()
    }

    /// Where a new skill goes: among the user's own, and among the project's.
    pub fn new_skill_folders(&self) -> [PathBuf; 2] {
        let environment = &self.scan.environment;
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        [
            self.scan.agent.home(environment).join("skills"),
            project.join(self.profile().project_folders[0]),
        ]
    }

    /// Whose figures these are: `Codex on gpt-5.5`.
    pub fn title(&self) -> String {
        format!("{} on {}", self.profile().name, self.model.id)
    }

    /// The agent's model by this name, or else its configured one.
    pub fn model_named(&self, name: Option<&str>) -> Model {
        self.scan.setup.model(name)
    }

    /// The library as Claude Code's own, for a `feature` that no other agent has.
    pub fn claude(&self, feature: &str) -> Result<Session> {
        let setup: Arc<dyn Any + Send + Sync> = self.scan.setup.clone();
        let name = self.profile().name;
        let setup = setup.downcast().ok().with_context(|| {
            format!("{feature} is for Claude Code alone, and not available for {name}")
        })?;
        Ok(Session::new(setup, self.assumptions.clone(), self.resolution.clone()))
    }

    /// `None` for an id of another revision that this one has no skill for.
    pub fn get(&self, id: SkillId) -> Option<&Entry> {
        id.of(&self.entries)
    }

    pub fn skills(&self) -> impl Iterator<Item = (SkillId, &Entry)> {
        SkillId::enumerate(&self.entries)
    }

    pub fn ids(&self) -> impl Iterator<Item = SkillId> {
        self.skills().map(|(id, _)| id)
    }

    /// The skills that the user asked about: with `--with-installed`, not the rivals.
    pub fn asked(&self) -> impl Iterator<Item = SkillId> {
        self.ids().filter(|&id| self.is_asked(id))
    }

    pub fn is_asked(&self, id: SkillId) -> bool {
        self.scan.source.paths.is_empty() || self.entries[id].is_given
    }

    /// How many of the user's skills lose something to the budget.
    pub fn over_budget(&self) -> usize {
        self.entries.iter().filter(|entry| entry.status.is_over_budget()).count()
    }

    /// The skills that no adviser may offer to switch off or to hide, as something else calls them.
    pub fn needed(&self) -> FxHashSet<SkillId> {
        self.scan.setup.needed(self)
    }

    /// Whether this is a conditional skill, and the prompt names a file that lists it.
    pub fn is_brought_in(&self, id: SkillId, prompt: &str) -> bool {
        let entry = &self.entries[id];
        entry.status == Status::Conditional
            && entry
                .condition
                .as_ref()
                .is_some_and(|it| it.is_met_by(prompt, &self.scan.environment.cwd))
    }

    /// Why the agent loses the frontmatter or garbles the text of a skill that loads. It looks at the
    /// whole file, of which a scan may have read only the head.
    pub fn misreading(&self, id: SkillId) -> Option<Reason> {
        let entry = &self.entries[id];
        let whole =
            || self.scan.agent.reread(entry, Skill::clone(entry.skill())).reading.misreading;
        entry.reading.misreading.clone().or_else(whole)
    }

    /// What is sent when this skill loads.
    pub fn message(&self, id: SkillId, invocation: Invocation) -> Message {
        self.scan.setup.message(&self.entries[id], &self.model, invocation)
    }

    /// `path` for people.
    pub fn shorten(&self, path: &Path) -> String {
        self.scan.environment.shorten(path)
    }
}
