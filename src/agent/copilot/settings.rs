//! Copilot CLI's settings: the user's, and those of a trusted repository.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::release::{self, PROFILE};
use crate::agent::common::config::{Layers, texts};
use crate::agent::{Environment, Model, Notice};

#[derive(Debug)]
pub struct Settings {
    pub environment: Arc<Environment>,
    pub layers: Layers,
}

pub fn home(environment: &Environment) -> PathBuf {
    environment.path_in("COPILOT_HOME").unwrap_or_else(|| environment.home.join(".copilot"))
}

impl Settings {
    pub fn load(environment: Arc<Environment>, notices: &mut Vec<Notice>) -> Self {
        let mut layers = Layers::default();
        for name in ["config.json", "settings.json"] {
            layers.add(home(&environment).join(name), PROFILE.name, notices);
        }
        if texts(layers.get("/trustedFolders")).any(|folder| environment.cwd.starts_with(folder)) {
            let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
            for name in ["settings.json", "settings.local.json"] {
                layers.add(project.join(".github/copilot").join(name), PROFILE.name, notices);
            }
        }
        Self { environment, layers }
    }

    /// An account's default model, and every model's window, are decided on GitHub's side.
    pub fn model(&self, name: Option<&str>) -> Model {
        let id = name.or(self.environment.variable("COPILOT_MODEL"));
        Model::named(id.or(self.layers.get("/model").as_str()).unwrap_or("an unknown model"))
    }

    pub fn budget(&self) -> usize {
        let set = self.environment.variable(release::BUDGET_VARIABLE);
        set.and_then(|it| it.trim().parse().ok()).filter(|it| *it > 0).unwrap_or(release::BUDGET)
    }

    /// The file whose `disabledSkills` has exactly this name.
    pub fn switched_off_in(&self, name: &str) -> Option<&Path> {
        let mut lists = self.layers.all("/disabledSkills");
        lists.find(|(list, _)| texts(list).any(|it| it == name)).map(|(_, file)| file)
    }
}
