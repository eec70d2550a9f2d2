//! The marketplaces that Claude Code knows, and the names that it refuses them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::manifest::{local_source, name_fault, read_marketplace};
use super::release::MARKETPLACE_FILE;
use super::{ClaudeEnvironment, Settings, release};
use crate::base::disk::read_json;

pub(super) struct Marketplace {
    root: Option<PathBuf>,
    /// Whether its folder is the user's own, from which plugins load in place.
    is_local: bool,
    file: Value,
}

impl Marketplace {
    /// known_marketplaces.json, or null.
    pub fn known(environment: &ClaudeEnvironment) -> Value {
        let path = environment.plugins().join("known_marketplaces.json");
        read_json(&path).ok().flatten().unwrap_or_default()
    }

    /// `known` is known_marketplaces.json. The error says why Claude Code can't use it.
    pub fn open(
        name: &str,
        known: &Value,
        settings: &Settings,
        environment: &ClaudeEnvironment,
    ) -> Result<Self, String> {
        let record = known.get(name).or_else(|| settings.extra_marketplace(name));
        let record = record.ok_or("it is not among the known marketplaces")?;
        let source = &record["source"];
        let is_local = matches!(source["source"].as_str(), Some("directory" | "file"));
        let origin = source["repo"].as_str().or(source["url"].as_str()).unwrap_or("");
        let is_anthropics = origin.starts_with("anthropics/")
            || ["github.com/anthropics/", "github.com:anthropics/"]
                .iter()
                .any(|it| origin.contains(it));
        if release::is_official_marketplace(name) && !is_anthropics {
            return Err("its name is kept for a repository of Anthropic's".into());
        }
        name_fault(name).map_or(Ok(()), Err)?;
        let location = match (record["installLocation"].as_str(), source["path"].as_str()) {
            (Some(location), _) => relocated(location, environment),
            (None, Some(path)) if is_local => environment.cwd.join(path),
            _ => return Err("it has not been fetched yet".into()),
        };
        let (root, file) = match location.is_file() {
            true => (location.ancestors().nth(2).map(Path::to_owned), location),
            false => (Some(location.clone()), location.join(MARKETPLACE_FILE)),
        };
        Ok(Self { root, is_local, file: read_marketplace(&file)? })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Value> {
        self.file["plugins"].as_array().into_iter().flatten()
    }

    pub fn entry(&self, plugin: &str) -> Option<&Value> {
        self.entries().find(|entry| entry["name"] == plugin)
    }

    /// The folder from which an entry loads in place, if it does.
    pub fn in_place(&self, entry: &Value) -> Option<PathBuf> {
        self.folder_of(entry).filter(|_| self.is_local)
    }

    /// An entry's folder in the marketplace, unless it is fetched from elsewhere.
    pub fn folder_of(&self, entry: &Value) -> Option<PathBuf> {
        local_source(self.root.as_ref()?, &self.file, entry)
    }
}

/// A path that was recorded under another home, as before a move or outside a container, in this one.
pub(super) fn relocated(recorded: &str, environment: &ClaudeEnvironment) -> PathBuf {
    let slashed = recorded.replace('\\', "/");
    let inner =
        ["/plugins/cache/", "/plugins/marketplaces/"].iter().find_map(|it| slashed.rfind(it));
    match inner.filter(|_| !Path::new(recorded).exists()) {
        Some(at) => environment.plugins().join(&slashed[at + "/plugins/".len()..]),
        None => recorded.into(),
    }
}
