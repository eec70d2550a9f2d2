//! `skillOverrides`: the values that switch a skill on or off, and the files that take them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::settings::read_values;
use super::{ClaudeEnvironment, Layer, Settings};
use crate::agent::Switch;

/// The setting that holds the switches.
pub const KEY: &str = "skillOverrides";
/// What to call it where only Claude Code has it.
pub const FEATURE: &str = "switching a skill on or off";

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
