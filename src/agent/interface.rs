//! What an agent implements. [`Agent::configure`] and [`Setup::discover`] read the disk;
//! everything that a what-if or a draft needs is a pure function.

use std::any::Any;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{
    Assumptions, Call, Discovery, Entry, Environment, Found, Invocation, ListedSkill, Message,
    Model, Notice, Reading, Refusal, Resolution, SkillId, Source,
};
use crate::skill::Skill;

/// The constant facts about an agent.
#[derive(Debug)]
pub struct Profile {
    /// Its name in `--agent` and in JSON.
    pub id: &'static str,
    pub name: &'static str,
    /// Two letters, for the heading of a narrow column.
    pub initials: &'static str,
    /// Who reads the listing, in a sentence: "Claude sees only its name".
    pub reader: &'static str,
    /// The release whose rules skilltui follows.
    pub version: &'static str,
    /// Whether a skill goes by its folder's name, rather than by its `name` field.
    pub names_by_folder: bool,
    /// The characters of a description that it sends at most, if no setting changes that.
    pub cuts_description_at: Option<usize>,
    /// Whether an explicit call puts its arguments in place of `$ARGUMENTS`.
    pub fills_arguments: bool,
    /// How a skill is hidden from the model, where `disable-model-invocation` does not do it.
    pub how_to_hide: Option<&'static str>,
    /// What an explicit call starts with.
    pub sigil: char,
    /// The folders of a project in which it finds skills. New skills go into the first.
    pub project_folders: &'static [&'static str],
    /// Models to offer besides the configured one: one for each tokenizer and window.
    pub models: &'static [&'static str],
    /// A checkout that has one of these paths is meant for this agent.
    pub markers: &'static [&'static str],
}

pub trait Agent: Debug + Sync {
    fn profile(&self) -> &'static Profile;

    /// The folder of the user's own settings and skills.
    fn home(&self, environment: &Environment) -> PathBuf;

    /// What it makes of a SKILL.md with these bytes, in a folder of this name.
    fn read(&self, bytes: &[u8], folder: &str) -> Reading;

    /// Adds to the `reading` of a SKILL.md what follows from the file itself and those beside it.
    fn read_beside(&self, _file: &Path, reading: Reading) -> Reading {
        reading
    }

    /// Reads its settings. A file that it can't use becomes a notice.
    fn configure(&self, environment: Arc<Environment>, notices: &mut Vec<Notice>)
    -> Box<dyn Setup>;

    /// The same find, were its file to hold `skill`.
    fn reread(&self, found: &Found, skill: Skill) -> Found {
        let reading = self.read(skill.text.as_bytes(), &found.folder_name());
        Found { name: reading.name.clone(), reading, ..found.clone() }.holding(skill)
    }

    /// What looks like an explicit call in a prompt.
    fn calls<'p>(&self, prompt: &'p str) -> Vec<Call<'p>> {
        Call::slash_command(prompt).into_iter().collect()
    }

    /// Whether the user has it.
    fn is_installed(&self, environment: &Environment) -> bool {
        self.home(environment).is_dir()
    }

    /// Whether a checkout ships a folder or a manifest for it.
    fn is_shipped_in(&self, checkout: &Path) -> bool {
        self.profile().markers.iter().any(|marker| checkout.join(marker).exists())
    }
}

impl PartialEq for dyn Agent {
    fn eq(&self, other: &Self) -> bool {
        self.profile().id == other.profile().id
    }
}

impl Eq for dyn Agent {}

/// An agent under the user's settings.
pub trait Setup: Any + Debug + Send + Sync {
    /// The model by this name, or else the configured one.
    fn model(&self, name: Option<&str>) -> Model;

    /// The settings files that it looks for, whether or not they exist.
    fn settings_files(&self) -> Vec<PathBuf>;

    /// Finds the skills, with those that the agent passes over. It is called once, and fails only
    /// when a PATH can't be opened.
    fn discover(&mut self, source: &Source) -> Result<Discovery>;

    /// Applies precedence, the settings and the budget. `found` is what [`Setup::discover`] found,
    /// in the same order, with drafts in the place of some.
    fn resolve(&self, found: &[Arc<Found>], assumptions: &Assumptions) -> Resolution;

    /// The skill that an explicit call of `name` loads.
    fn called(&self, resolution: &Resolution, name: &str) -> Result<ListedSkill, Refusal> {
        resolution.called(name)
    }

    /// The skills that something else relies on, so that none may be advised to be switched off.
    fn needed(&self, _: &Resolution) -> FxHashSet<SkillId> {
        FxHashSet::default()
    }

    /// What is sent when this skill loads. It needs the skill's body.
    fn message(&self, entry: &Entry, model: &Model, invocation: Invocation) -> Message;
}
