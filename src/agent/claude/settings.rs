//! Claude Code's settings files, merged. Only the keys that shape what Claude sees are read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Environment, Model, Notice, Subject, Switch, release};
use crate::base::disk::read_json;

/// Whose settings a file holds. A later layer wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    User,
    Project,
    Local,
    Managed,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Values {
    model: Option<String>,
    env: HashMap<String, Value>,
    permissions: Permissions,
    enabled_plugins: Map<String, Value>,
    skill_overrides: HashMap<String, Switch>,
    skill_listing_budget_fraction: Option<f64>,
    skill_listing_max_desc_chars: Option<f64>,
    disable_bundled_skills: Option<bool>,
    disable_skill_shell_execution: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Permissions {
    deny: Vec<Value>,
}

#[derive(Clone, Debug)]
struct File {
    layer: Layer,
    path: PathBuf,
    values: Values,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Those that Claude Code accepts, weakest first.
    files: Vec<File>,
}

type Fits = fn(&Value) -> bool;

/// The keys that shape the listing, and the other common ones, by the values that they take.
const TYPES: &[(&str, &str, Fits)] = &[
    ("model apiKeyHelper outputStyle language", "a string", Value::is_string),
    ("env permissions enabledPlugins skillOverrides", "an object", Value::is_object),
    ("permissions/allow permissions/deny permissions/ask", "a list", Value::is_array),
    ("disableBundledSkills disableSkillShellExecution", "true or false", Value::is_boolean),
    ("cleanupPeriodDays", "a number", Value::is_number),
    ("skillListingMaxDescChars", "a whole number above 0", |value| {
        value.as_f64().is_some_and(|n| n >= 1.0 && n.fract() == 0.0)
    }),
    ("skillListingBudgetFraction", "above 0 and at most 1", |value| {
        value.as_f64().is_some_and(|share| share > 0.0 && share <= 1.0)
    }),
];

/// One bad value makes Claude Code ignore the whole file.
pub(super) fn read_values(path: &Path) -> Result<Option<Values>, String> {
    let Some(file) = read_json::<Map<String, Value>>(path)?.map(Value::Object) else {
        return Ok(None);
    };
    for (keys, expected, fits) in TYPES {
        let is_bad =
            |key: &&str| file.pointer(&format!("/{key}")).is_some_and(|value| !fits(value));
        if let Some(key) = keys.split(' ').find(is_bad) {
            return Err(format!("{} must be {expected}", key.replace('/', ".")));
        }
    }
    Values::deserialize(file).map(Some).map_err(|error| error.to_string())
}

impl Settings {
    /// Every file that Claude Code looks for, weakest first.
    pub fn paths(environment: &Environment) -> Vec<(Layer, PathBuf)> {
        let Environment { config, cwd, managed, main_checkout, .. } = environment;
        let local = |project: &Path| (Layer::Local, project.join(".claude/settings.local.json"));
        let mut paths = vec![(Layer::User, config.join("settings.json"))];
        if !environment.is_home(cwd) {
            paths.push((Layer::Project, cwd.join(".claude/settings.json")));
        }
        paths.push(local(cwd));
        paths.extend(
            main_checkout
                .as_deref()
                .filter(|root| root != cwd && !environment.is_home(root))
                .map(local),
        );
        paths.push((Layer::Managed, managed.join("managed-settings.json")));
        let drop_ins =
            super::folders::children(&managed.join("managed-settings.d")).unwrap_or_default();
        let drop_ins = drop_ins.into_iter().filter(|child| child.name.ends_with(".json"));
        paths.extend(drop_ins.map(|child| (Layer::Managed, child.path)));
        paths
    }

    pub fn load(environment: &Environment, notices: &mut Vec<Notice>) -> Self {
        let mut files = Vec::new();
        for (layer, path) in Self::paths(environment) {
            match read_values(&path) {
                Ok(values) => files.extend(values.map(|values| File { layer, path, values })),
                Err(cause) => {
                    let message = format!("Claude Code ignores this whole file: {cause}");
                    notices.push(Notice { subject: Subject::Settings, path, message });
                }
            }
        }
        Self { files }
    }

    /// These settings without the files that are stronger than `layer`.
    pub(super) fn up_to(mut self, layer: Layer) -> Self {
        self.files.retain(|file| file.layer <= layer);
        self
    }

    fn strongest<T>(&self, value: impl Fn(&Values) -> Option<T>) -> Option<T> {
        self.files.iter().rev().find_map(|file| value(&file.values))
    }

    /// A variable as Claude Code has it: `env` in the settings beats the process's.
    pub fn variable(&self, environment: &Environment, name: &str) -> Option<String> {
        let as_text =
            |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let set = self.strongest(|values| values.env.get(name).map(as_text));
        set.or_else(|| environment.variable(name).map(str::to_owned))
            .filter(|value| !value.is_empty())
    }

    /// The model by this name, or else the one that Claude Code is set to use.
    pub fn model(&self, environment: &Environment, name: Option<&str>) -> Model {
        let variable = |name: &str| self.variable(environment, name);
        let name = name.map(str::to_owned).or_else(|| variable("ANTHROPIC_MODEL"));
        let name = name.or_else(|| self.strongest(|values| values.model.clone()));
        Model::named(name.as_deref().unwrap_or(release::DEFAULT_MODEL), variable)
    }

    pub fn budget_fraction(&self) -> f64 {
        self.strongest(|values| values.skill_listing_budget_fraction)
            .unwrap_or(release::BUDGET_FRACTION)
    }

    pub fn longest_description(&self) -> usize {
        self.strongest(|values| values.skill_listing_max_desc_chars)
            .map_or(release::LONGEST_DESCRIPTION, |units| units as usize)
    }

    pub fn disables_bundled_skills(&self, environment: &Environment) -> bool {
        let variable = self.variable(environment, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS");
        variable.is_some_and(|flag| crate::skill::Value::Text(flag).is_true())
            || self.strongest(|values| values.disable_bundled_skills).unwrap_or(false)
    }

    pub fn disables_inline_shell(&self) -> bool {
        self.strongest(|values| values.disable_skill_shell_execution).unwrap_or(false)
    }

    /// The file whose `permissions.deny` takes the Skill tool away, and so the listing.
    pub fn denies_skill_tool(&self) -> Option<&Path> {
        let denies = |rule: &Value| {
            let tool = rule.as_str().unwrap_or("").trim_end_matches("(*)");
            tool == "Skill"
                || tool.strip_suffix('*').is_some_and(|start| "Skill".starts_with(start))
        };
        let mut files = self.files.iter();
        files.find(|file| file.values.permissions.deny.iter().any(denies)).map(|file| &*file.path)
    }

    /// A skill's entry in `skillOverrides`, with the layer and the file that decide it.
    pub fn switch(&self, name: &str) -> Option<(Switch, Layer, &Path)> {
        self.files.iter().rev().find_map(|file| {
            Some((*file.values.skill_overrides.get(name)?, file.layer, &*file.path))
        })
    }

    pub fn plugin_switch(&self, id: &str) -> Option<bool> {
        self.strongest(|values| values.enabled_plugins.get(id).map(|value| *value == true))
    }

    /// The keys of `enabledPlugins`, in the order in which they first appear. They may repeat.
    pub fn plugin_ids(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|file| file.values.enabled_plugins.keys())
    }
}
