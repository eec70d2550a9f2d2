//! Claude Code's settings files, merged. Only the keys that shape what Claude sees are read.

mod files;
mod permissions;
mod shapes;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{ClaudeEnvironment, release};
use crate::agent::{Notice, Switch};
use crate::base::disk::read_text;
use files::File;
pub use files::Layer;
pub(super) use files::read_values;
pub use permissions::{Permission, PermissionRule};

/// A cloud that serves the models in Anthropic's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Bedrock,
    Vertex,
    Foundry,
}

impl Provider {
    pub fn variable(self) -> &'static str {
        match self {
            Self::Bedrock => "CLAUDE_CODE_USE_BEDROCK",
            Self::Vertex => "CLAUDE_CODE_USE_VERTEX",
            Self::Foundry => "CLAUDE_CODE_USE_FOUNDRY",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Those that Claude Code accepts, weakest first.
    files: Vec<File>,
    /// Those that it ignores.
    refused: Vec<PathBuf>,
    /// From `.claude.json`.
    pub(super) state_variables: HashMap<String, Value>,
    /// The model of the subagent that runs the session.
    pub(super) agent_model: Option<String>,
}

impl Settings {
    /// Every file that Claude Code looks for, weakest first.
    pub fn paths(environment: &ClaudeEnvironment) -> Vec<(Layer, PathBuf)> {
        files::paths(environment)
    }

    pub fn load(environment: &ClaudeEnvironment, notices: &mut Vec<Notice>) -> Self {
        let (files, refused) = files::load(environment, notices);
        Self { files, refused, ..Self::default() }
    }

    /// These settings without the files that are stronger than `layer`.
    pub(super) fn up_to(mut self, layer: Layer) -> Self {
        self.files.retain(|file| file.layer <= layer);
        self
    }

    /// These settings without those that a checkout can hold.
    pub(super) fn without_project(&self) -> Self {
        let mut own = self.clone();
        own.files.retain(|file| !file.is_projects());
        own
    }

    fn strongest<'s, T>(&'s self, value: impl Fn(&'s Value) -> Option<T>) -> Option<T> {
        self.files.iter().rev().find_map(|file| value(&file.values))
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.strongest(|values| values[key].as_str())
    }

    pub(super) fn flag(&self, key: &str) -> bool {
        self.strongest(|values| values[key].as_bool()).unwrap_or(false)
    }

    /// A variable as Claude Code has it: `env` in the settings beats the process's.
    pub fn variable(&self, environment: &ClaudeEnvironment, name: &str) -> Option<String> {
        let set =
            self.strongest(|values| values["env"].get(name)).or(self.state_variables.get(name));
        set.map(as_text)
            .or_else(|| environment.variable(name).map(str::to_owned))
            .filter(|value| !value.is_empty())
    }

    /// Whether a variable says yes.
    pub(super) fn is_set(&self, environment: &ClaudeEnvironment, name: &str) -> bool {
        self.variable(environment, name).is_some_and(|it| crate::skill::Value::Text(it).is_true())
    }

    /// The name of each variable that the project's files set, and the file.
    pub(super) fn project_variables(&self) -> impl Iterator<Item = (&str, &Path)> {
        let files = self.files.iter().filter(|file| file.is_projects());
        files.flat_map(|file| keys(&file.values["env"]).map(|name| (&**name, &*file.path)))
    }

    pub fn provider(&self, environment: &ClaudeEnvironment) -> Option<Provider> {
        let all = [Provider::Bedrock, Provider::Vertex, Provider::Foundry];
        all.into_iter().find(|provider| self.is_set(environment, provider.variable()))
    }

    /// The lists of all files add up, but a managed one stands alone.
    pub(super) fn available_models(&self) -> Option<Vec<&str>> {
        let lists = self
            .files
            .iter()
            .filter_map(|it| Some((it.layer, it.values["availableModels"].as_array()?)));
        let is_managed = lists.clone().next_back()?.0 == Layer::Managed;
        let lists = lists.filter(|(layer, _)| !is_managed || *layer == Layer::Managed);
        Some(lists.flat_map(|(_, list)| list).filter_map(Value::as_str).collect())
    }

    /// The model whose place `modelOverrides` gives to `id`.
    pub(super) fn overridden_model(&self, id: &str) -> Option<&str> {
        self.strongest(|values| {
            let mut overrides = values["modelOverrides"].as_object()?.iter();
            overrides.find(|(_, other)| *other == id).map(|(model, _)| &**model)
        })
    }

    /// The newest models ignore the user's `effortLevel`, which was chosen for an older one.
    pub(super) fn effort(&self, model: &str, is_newest: bool) -> Option<&str> {
        self.files.iter().rev().find_map(|File { layer, values, .. }| {
            let general =
                values["effortLevel"].as_str().filter(|_| !is_newest || *layer != Layer::User);
            values["modelSettings"][model]["effortLevel"].as_str().or(general)
        })
    }

    pub fn budget_fraction(&self) -> f64 {
        self.strongest(|values| values["skillListingBudgetFraction"].as_f64())
            .unwrap_or(release::BUDGET_FRACTION)
    }

    pub fn longest_description(&self) -> usize {
        self.strongest(|values| values["skillListingMaxDescChars"].as_f64())
            .map_or(release::LONGEST_DESCRIPTION, |units| units as usize)
    }

    pub fn disables_bundled_skills(&self, environment: &ClaudeEnvironment) -> bool {
        self.is_set(environment, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
            || self.flag("disableBundledSkills")
    }

    pub(super) fn disables_workflows(&self, environment: &ClaudeEnvironment) -> bool {
        self.is_set(environment, "CLAUDE_CODE_DISABLE_WORKFLOWS") || self.flag("disableWorkflows")
    }

    /// No file can allow what another forbids.
    pub fn disables_inline_shell(&self) -> bool {
        self.files.iter().any(|file| file.values["disableSkillShellExecution"] == true)
    }

    /// The file that sets `key` to false. The project's shared file has no say.
    pub(super) fn refuses_sync(&self, key: &str) -> Option<&Path> {
        let refuses = |file: &&File| file.layer != Layer::Project && file.values[key] == false;
        self.files.iter().find(refuses).map(|file| &*file.path)
    }

    /// The managed file that allows only plugins' and managed skills.
    pub(super) fn allows_only_plugins(&self) -> Option<&Path> {
        let forbids = |file: &&File| {
            let kinds = &file.values["strictPluginOnlyCustomization"];
            let has_skills =
                kinds.as_array().is_some_and(|all| all.iter().any(|it| it == "skills"));
            file.layer == Layer::Managed && (kinds == true || has_skills)
        };
        self.files.iter().find(forbids).map(|file| &*file.path)
    }

    /// The rules of all files, which add up.
    pub fn permission_rules(&self) -> impl Iterator<Item = PermissionRule> {
        self.files.iter().flat_map(|file| PermissionRule::all_in(&file.values, &file.path))
    }

    pub(super) fn permission_mode(&self) -> Option<&str> {
        self.strongest(|values| values["permissions"]["defaultMode"].as_str())
    }

    /// The working directory, and the folders that the permissions add to it.
    pub(super) fn working_folders(&self, environment: &ClaudeEnvironment) -> Vec<PathBuf> {
        let lists = self.values().map(|(_, it)| &it["permissions"]["additionalDirectories"]);
        let added = lists.filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        added.chain(["."]).map(|folder| environment.expand(folder, &environment.cwd)).collect()
    }

    /// Each file that counts, weakest first.
    pub(super) fn values(&self) -> impl Iterator<Item = (&Path, &Value)> {
        self.files.iter().map(|file| (&*file.path, &file.values))
    }

    /// A file that names `key`, and that Claude Code ignores. It reads the disk.
    pub fn refused_with(&self, key: &str) -> Option<&Path> {
        let has_key = |path: &&PathBuf| {
            read_text(path).ok().flatten().is_some_and(|text| text.contains(&format!("\"{key}\"")))
        };
        self.refused.iter().rfind(has_key).map(PathBuf::as_path)
    }

    /// A skill's entry in `skillOverrides`, with the layer and the file that decide it.
    pub fn switch(&self, name: &str) -> Option<(Switch, Layer, &Path)> {
        let (value, layer, path) = self.member(&["skillOverrides"], name)?;
        Some((Switch::deserialize(value).ok()?, layer, path))
    }

    /// The member `key` of the object at `section`, with the layer and the file that decide it.
    pub(super) fn member(&self, section: &[&str], key: &str) -> Option<(&Value, Layer, &Path)> {
        self.files.iter().rev().find_map(|file| {
            let object = section.iter().fold(&file.values, |object, key| &object[key]);
            Some((object.get(key)?, file.layer, &*file.path))
        })
    }

    pub fn plugin_switch(&self, id: &str) -> Option<bool> {
        self.strongest(|values| values["enabledPlugins"].get(id).map(|value| *value == true))
    }

    /// The file that decides whether a plugin is on.
    pub(super) fn plugin_file(&self, id: &str) -> Option<&Path> {
        let file = self.files.iter().rfind(|file| file.values["enabledPlugins"].get(id).is_some());
        file.map(|file| &*file.path)
    }

    /// The keys of `enabledPlugins`, in the order in which they first appear. They may repeat.
    pub fn plugin_ids(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|file| keys(&file.values["enabledPlugins"]))
    }

    pub(super) fn plugin_option(&self, id: &str, option: &str) -> Option<&Value> {
        let mut files = self.files.iter().rev().filter(|file| !file.is_projects());
        files.find_map(|file| file.values["pluginConfigs"][id]["options"].get(option))
    }

    pub(super) fn extra_marketplace(&self, name: &str) -> Option<&Value> {
        self.strongest(|values| values["extraKnownMarketplaces"].get(name))
    }
}

/// A value as JavaScript would print it.
pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &String> {
    object.as_object().into_iter().flat_map(Map::keys)
}
