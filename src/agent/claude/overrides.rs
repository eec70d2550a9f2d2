//! The settings that switch a skill or a plugin or raise the budget, and the files that take them.

mod plugins;
mod share;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::raise::Raise;
use super::settings::read_values;
use super::{ClaudeEnvironment, Layer, Settings};
use crate::agent::{Assumptions, Switch};
pub use plugins::PluginManifests;

/// The setting that holds the switches.
pub const KEY: &str = "skillOverrides";
/// What to call it where only Claude Code has it.
pub const FEATURE: &str = "switching a skill on or off";

/// One value in the settings.
#[derive(Clone, Debug, PartialEq)]
pub enum Override {
    /// By its name. It may be a bundled skill, but no plugin's.
    Skill(String, Switch),
    /// By its id, and whether it is on.
    Plugin(String, bool),
    Budget(Raise),
}

impl Override {
    /// The name of the skill, the plugin or the setting.
    pub fn subject(&self) -> &str {
        match self {
            Self::Skill(name, _) | Self::Plugin(name, _) => name,
            Self::Budget(raise) => raise.setting(),
        }
    }

    /// The keys of the object that holds its subject.
    pub fn section(&self) -> &'static [&'static str] {
        match self {
            Self::Skill(..) => &[KEY],
            Self::Plugin(..) => &["enabledPlugins"],
            Self::Budget(raise) => &raise.keys[..raise.keys.len() - 1],
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Skill(_, switch) => switch.label().into(),
            Self::Plugin(_, is_on) => (*is_on).into(),
            Self::Budget(raise) => raise.value.clone(),
        }
    }

    /// The state that it gives its subject, in a word.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Skill(_, switch) => switch.label(),
            Self::Plugin(_, true) => "on",
            Self::Plugin(_, false) => "off",
            Self::Budget(_) => "raised",
        }
    }

    /// Makes a what-if of it. A plugin can only be assumed off, as one that is off may not have been read.
    pub fn assume(&self, assumptions: &mut Assumptions) {
        match self {
            Self::Skill(name, switch) => assumptions.switches.extend([(name.clone(), *switch)]),
            Self::Plugin(id, false) => assumptions.without_plugins.extend([id.clone()]),
            Self::Plugin(_, true) => {}
            Self::Budget(raise) => assumptions.budget = Some(raise.limit),
        }
    }

    /// The value that the settings have now, with the layer and the file that decide it.
    pub fn current<'s>(&self, settings: &'s Settings) -> Option<(&'s Value, Layer, &'s Path)> {
        settings.member(self.section(), self.subject())
    }

    /// The stronger file, and its other value, that would make this one idle in `target`.
    pub fn overruled<'s>(
        &self,
        settings: &'s Settings,
        target: Target,
    ) -> Option<(&'s Path, &'s Value)> {
        let (value, layer, file) = self.current(settings)?;
        (layer > target.layer() && *value != self.value()).then_some((file, value))
    }
}

/// The settings file to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The project's `.claude/settings.local.json`.
    Project,
    /// The user's `settings.json`, for every project.
    User,
}

impl Target {
    pub fn layer(self) -> Layer {
        if self == Self::User { Layer::User } else { Layer::Local }
    }

    /// Its path, unless Claude Code ignores that file, and would ignore an edit to it too.
    pub fn file(self, environment: &ClaudeEnvironment) -> Result<PathBuf> {
        let mut paths = Settings::paths(environment).into_iter();
        let (_, path) = paths.rfind(|(own, _)| *own == self.layer()).context("no settings file")?;
        if let Err(cause) = read_values(&path) {
            bail!("{} does not parse, so it was left alone: {cause}", environment.shorten(&path));
        }
        Ok(path)
    }
}

/// The value after the one that `target` gives this name. It reads the settings afresh, so that
/// one step follows another at once, and a stronger file can't make the cycle stick.
pub fn next(environment: &ClaudeEnvironment, name: &str, target: Target) -> Switch {
    let settings = Settings::load(environment, &mut Vec::new()).up_to(target.layer());
    settings.switch(name).map_or(Switch::On, |(switch, ..)| switch).next()
}
