//! Subagents, as far as they bear on skills: one may preload skills, or run the main conversation.

use std::sync::Arc;

use super::frontmatter::Frontmatter;
use super::{ClaudeEnvironment, folders};
use crate::agent::{Plugin, Scope};
use crate::base::disk::read_json;
use crate::skill::{Skill, Value};

#[derive(Clone, Debug)]
pub struct Subagent {
    /// Its `name` field, with any plugin's prefix.
    pub name: String,
    pub file: Arc<Skill>,
    pub frontmatter: Frontmatter,
}

impl Subagent {
    /// The items of a field that is a list, or a text with commas.
    pub fn list(&self, key: &str) -> Option<Vec<&str>> {
        let texts = self.frontmatter.get(key).map(Value::texts)?.into_iter();
        let items = texts.flat_map(|text| text.split([',', ' ']));
        Some(items.filter(|item| !item.is_empty()).collect())
    }

    pub fn has_skill_tool(&self) -> bool {
        let is_granted = |tool: &&str| matches!(tool.split('(').next(), Some("Skill" | "*"));
        self.list("tools").is_none_or(|tools| tools.iter().any(is_granted))
            && !self.list("disallowedTools").is_some_and(|tools| tools.contains(&"Skill"))
    }
}

/// Every subagent, the one that wins a name first.
pub(super) fn load(environment: &ClaudeEnvironment, plugins: &[Arc<Plugin>]) -> Vec<Subagent> {
    let mut places = vec![environment.managed.join(".claude/agents")];
    places.extend(environment.project_folders("agents"));
    places.push(environment.config.join("agents"));
    let read = |folder: &std::path::Path| {
        folders::commands(folder, &Scope::Path).into_iter().map(|found| found.skill().clone())
    };
    let named = |file: Arc<Skill>, prefix: &str| {
        let stem = || file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let frontmatter = Frontmatter::read(&file.text);
        Subagent {
            name: [prefix, &frontmatter.text("name").unwrap_or_else(stem)].concat(),
            file,
            frontmatter,
        }
    };
    let mut all: Vec<_> = places.iter().flat_map(|it| read(it)).map(|it| named(it, "")).collect();
    let mut searched = std::collections::HashSet::new();
    for plugin in plugins.iter().filter(|plugin| searched.insert(&plugin.root)) {
        let manifest = super::manifest::read_manifest(&plugin.root);
        let listed = super::manifest::paths_inside(&manifest, "agents");
        let listed = listed.map(|path| Arc::new(Skill::read(&plugin.root.join(path))));
        let files = read(&plugin.root.join("agents")).chain(listed);
        all.extend(files.map(|file| named(file, &format!("{}:", plugin.name))));
    }
    all
}

/// The subagent that `agent`, in the settings or else in a plugin's, puts in charge of the session.
pub(super) fn main_agent(
    setting: Option<&str>,
    environment: &ClaudeEnvironment,
    plugins: &[Arc<Plugin>],
) -> Option<Subagent> {
    let of_plugin = |plugin: &Arc<Plugin>| {
        let settings: serde_json::Value = read_json(&plugin.root.join("settings.json")).ok()??;
        settings["agent"].as_str().map(str::to_owned)
    };
    let name = setting.map(str::to_owned).or_else(|| plugins.iter().rev().find_map(of_plugin))?;
    let is_named = |agent: &Subagent| {
        agent.name == name || agent.name.split_once(':').is_some_and(|(_, short)| short == name)
    };
    load(environment, plugins).into_iter().find(is_named)
}
