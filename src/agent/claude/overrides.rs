//! Switches a skill on or off by writing `skillOverrides`, and never to the team's committed file.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::settings::read_values;
use super::{Environment, Layer, Library, Settings};
use crate::base::disk::{self, Change};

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

/// A switch that is ready to be saved.
#[derive(Clone, Debug)]
pub struct Switched {
    pub change: Change,
    /// What it does, in which file, and whether another file overrides it.
    pub message: String,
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

/// Reads the target file, and sets each of `entries` to `switch` in it.
pub fn plan(
    library: &Library,
    entries: &[usize],
    switch: Switch,
    target: Target,
) -> Result<Switched> {
    let environment = &library.scan.environment;
    let layer = target.layer();
    let paths = Settings::paths(environment);
    let (_, path) = paths.iter().rfind(|(own, _)| *own == layer).context("no settings file")?;
    let file = environment.shorten(path);
    if let Err(cause) = read_values(path) {
        bail!("{file} does not parse, so it was left alone: {cause}");
    }
    let before = disk::read_text(path)?;
    let mut text = before.clone().filter(|text| !text.trim().is_empty()).unwrap_or("{}\n".into());
    let mut overridden = String::new();
    for entry in entries.iter().map(|&entry| &library.entries[entry]) {
        if entry.plugin().is_some() {
            bail!(
                "{} is a plugin's skill, and skillOverrides has no effect on those; disable the plugin with /plugin in Claude Code",
                entry.name
            );
        }
        text =
            crate::base::json::set(&text, &["skillOverrides", &entry.name], &switch.label().into())
                .with_context(|| format!("{file} was left alone"))?;
        if let Some((other, own, path)) = library.scan.settings.switch(&entry.name)
            && own > layer
            && other != switch
        {
            overridden = format!(
                "; but {} overrides it for {}, with \"{}\"",
                environment.shorten(path),
                entry.name,
                other.label()
            );
        }
    }
    let subject = match entries {
        [entry] => library.entries[*entry].name.clone(),
        _ => crate::base::text::counted(entries.len(), "skill"),
    };
    let message = format!("{subject}: {} in {file}{overridden}", switch.label());
    Ok(Switched { change: Change::new(path, before, text), message })
}
