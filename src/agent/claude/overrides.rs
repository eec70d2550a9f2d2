//! `skillOverrides`: the values that switch a skill on or off, and the files that take them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::settings::read_values;
use super::{Environment, Layer, Library, Settings};

/// The setting that holds the switches.
pub const KEY: &str = "skillOverrides";

/// A value of `skillOverrides`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    /// Listed with its description.
    On,
    /// Listed by name alone.
    NameOnly,
    /// Hidden from Claude; /name still works.
    #[serde(rename = "user-invocable-only")]
    #[value(name = "user-invocable-only")]
    UserOnly,
    /// Hidden from Claude and from /name.
    Off,
}

impl Switch {
    pub fn next(self) -> Self {
        match self {
            Self::On => Self::NameOnly,
            Self::NameOnly => Self::UserOnly,
            Self::UserOnly => Self::Off,
            Self::Off => Self::On,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::NameOnly => "name-only",
            Self::UserOnly => "user-invocable-only",
            Self::Off => "off",
        }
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
    pub fn file(self, environment: &Environment) -> Result<PathBuf> {
        let mut paths = Settings::paths(environment).into_iter();
        let (_, path) = paths.rfind(|(own, _)| *own == self.layer()).context("no settings file")?;
        if let Err(cause) = read_values(&path) {
            bail!("{} does not parse, so it was left alone: {cause}", environment.shorten(&path));
        }
        Ok(path)
    }
}

/// The value after the one that `target` gives this entry. It reads the settings afresh, so that
/// one step follows another at once, and a stronger file can't make the cycle stick.
pub fn next(library: &Library, entry: usize, target: Target) -> Switch {
    let settings = Settings::load(&library.scan.environment, &mut Vec::new()).up_to(target.layer());
    settings.switch(&library.entries[entry].name).map_or(Switch::On, |(switch, ..)| switch).next()
}
