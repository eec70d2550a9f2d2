//! Codex's `config.toml`, in layers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::release::{self, PROFILE};
use crate::agent::common::config::{Layers, members, texts};
use crate::agent::{Environment, Model, Notice};
use crate::base::disk::{real, slashed};

#[derive(Debug)]
pub struct Config {
    pub environment: Arc<Environment>,
    /// The machine's and the user's files. Only they can switch a skill off.
    pub own: Layers,
    /// Those, and the files of a trusted project.
    pub all: Layers,
    /// From the working directory up to the project's root.
    pub project_folders: Vec<PathBuf>,
    switches: Vec<SkillSwitch>,
}

/// One `[[skills.config]]`.
#[derive(Debug)]
struct SkillSwitch {
    name: Option<String>,
    real_path: Option<PathBuf>,
    is_enabled: bool,
    file: PathBuf,
}

pub fn home(environment: &Environment) -> PathBuf {
    environment.path_in("CODEX_HOME").unwrap_or_else(|| environment.home.join(".codex"))
}

pub fn managed_folder(environment: &Environment) -> PathBuf {
    let usual = if cfg!(windows) { r"C:\ProgramData\OpenAI\Codex" } else { "/etc/codex" };
    environment.managed_folder(usual, "codex")
}

/// Windows has many spellings of a folder: in any case, with either slash, or after `\\?\`.
fn is_key_of(key: &str, folder: &Path) -> bool {
    let plain = |path: &Path| slashed(dunce::simplified(path)).to_lowercase();
    if cfg!(windows) { plain(key.as_ref()) == plain(folder) } else { folder.as_os_str() == key }
}

impl Config {
    pub fn load(environment: Arc<Environment>, notices: &mut Vec<Notice>) -> Self {
        let mut own = Layers::default();
        for folder in [managed_folder(&environment), home(&environment)] {
            own.add(folder.join("config.toml"), PROFILE.name, notices);
        }
        let markers: Vec<_> = match own.get("/project_root_markers") {
            Value::Null => vec![".git"],
            markers => texts(markers).collect(),
        };
        let is_root = |folder: &Path| markers.iter().any(|marker| folder.join(marker).exists());
        let levels = environment.cwd.ancestors().position(is_root).unwrap_or(0) + 1;
        let project_folders: Vec<_> =
            environment.cwd.ancestors().take(levels).map(Path::to_owned).collect();

        let mut all = own.clone();
        for folder in project_folders.iter().rev() {
            let keys = [Some(folder), project_folders.last(), environment.main_checkout.as_ref()];
            let trust = keys.into_iter().flatten().find_map(|folder| {
                let mut projects = members(own.get("/projects"));
                projects.find(|(key, _)| is_key_of(key, folder))?.1["trust_level"].as_str()
            });
            if trust == Some("trusted") {
                all.add(folder.join(".codex/config.toml"), PROFILE.name, notices);
            }
        }
        let switches = switches(&own, &environment);
        Self { environment, own, all, project_folders, switches }
    }

    pub fn model(&self, name: Option<&str>) -> Model {
        let id = name.or(self.all.get("/model").as_str()).unwrap_or(release::DEFAULT_MODEL);
        let known = release::WINDOWS.iter().find(|(start, ..)| id.starts_with(start));
        let (usual, most) =
            known.map_or((release::UNKNOWN_WINDOW, release::UNKNOWN_WINDOW), |it| (it.1, it.2));
        let window = self.number("/model_context_window").map_or(usual, |set| set.min(most));
        Model { window: Some(window), is_known: known.is_some(), ..Model::named(id) }
    }

    pub fn budget(&self, model: &Model) -> usize {
        let set = self.number("/skills/max_context_tokens");
        set.map(|set| set.min(release::LARGEST_SET_BUDGET))
            .unwrap_or_else(|| (model.window.unwrap_or(0) * release::BUDGET_PERCENT / 100).max(1))
    }

    pub fn sends_descriptions(&self) -> bool {
        self.all.switches_off("/features/omit_skill_descriptions").is_some()
    }

    /// The file whose last rule for this skill switches it off.
    pub fn switched_off_in(&self, name: &str, real_path: Option<&Path>) -> Option<&Path> {
        let applies = |switch: &&SkillSwitch| match (&switch.name, &switch.real_path) {
            (Some(own), None) => own == name,
            (None, Some(own)) => Some(&**own) == real_path,
            _ => false,
        };
        self.switches.iter().rfind(applies).filter(|it| !it.is_enabled).map(|it| &*it.file)
    }

    fn number(&self, pointer: &str) -> Option<usize> {
        self.all.get(pointer).as_u64().map(|number| number as usize).filter(|number| *number > 0)
    }
}

fn switches(layers: &Layers, environment: &Environment) -> Vec<SkillSwitch> {
    let rules = layers.found.iter().flat_map(|layer| {
        let folder = layer.path.parent().unwrap_or(&layer.path);
        layer.values["skills"]["config"].as_array().into_iter().flatten().map(|rule| SkillSwitch {
            name: rule["name"].as_str().map(|name| name.trim().to_owned()),
            real_path: rule["path"].as_str().map(|path| real(&environment.expand(path, folder))),
            is_enabled: rule["enabled"] != false,
            file: layer.path.clone(),
        })
    });
    rules.collect()
}
