//! The hooks that bear on skills. skilltui never runs one, so it knows only that they are there.

use std::path::PathBuf;

use serde_json::Value;

use super::manifest::{paths_inside, read_manifest};
use super::release::PLUGIN_FILE;
use super::setup::ClaudeSetup;
use crate::base::disk::read_json;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hook {
    /// The file that declares it.
    pub path: PathBuf,
    /// The id of the plugin that brings it.
    pub plugin: Option<String>,
    /// The pattern for the tools that it is about. Empty for all.
    matcher: String,
    pub command: String,
}

impl Hook {
    pub fn is_for(&self, tool: &str) -> bool {
        let matches = || regex::Regex::new(&self.matcher).is_ok_and(|it| it.is_match(tool));
        matches!(&*self.matcher, "" | "*") || matches()
    }
}

impl ClaudeSetup {
    /// Those for `event`, in the settings and in the plugins that load. It reads the plugins' files.
    pub fn hooks(&self, event: &str) -> Vec<Hook> {
        let mut all = Vec::new();
        let mut add = |file: &Value, path: PathBuf, plugin: Option<&String>| {
            for group in file["hooks"][event].as_array().into_iter().flatten() {
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                all.extend(group["hooks"].as_array().into_iter().flatten().map(|hook| Hook {
                    path: path.clone(),
                    plugin: plugin.cloned(),
                    matcher: text(&group["matcher"]),
                    command: text(&hook["command"]),
                }));
            }
        };
        if !self.settings.flag("disableAllHooks") {
            self.settings.values().for_each(|(path, values)| add(values, path.into(), None));
            for plugin in &self.plugins {
                let manifest = read_manifest(&plugin.root);
                add(&manifest, plugin.root.join(PLUGIN_FILE), Some(&plugin.id));
                let named = paths_inside(&manifest, "hooks").map(|it| it.trim_start_matches("./"));
                let files: std::collections::BTreeSet<_> =
                    named.chain(["hooks/hooks.json"]).collect();
                for path in files.into_iter().map(|file| plugin.root.join(file)) {
                    add(
                        &read_json(&path).ok().flatten().unwrap_or_default(),
                        path,
                        Some(&plugin.id),
                    );
                }
            }
        }
        all
    }
}
