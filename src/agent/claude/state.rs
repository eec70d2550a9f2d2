//! What Claude Code remembers in `.claude.json`: how much each skill is used, and trusted projects.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;

use super::Environment;
use super::release::{USE_FLOOR, USE_HALF_LIFE_DAYS};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct State {
    skill_usage: HashMap<String, serde_json::Value>,
    projects: HashMap<PathBuf, Project>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    has_trust_dialog_accepted: serde_json::Value,
}

impl State {
    pub fn load(environment: &Environment) -> Self {
        crate::base::disk::read_json(&environment.state_file()).ok().flatten().unwrap_or_default()
    }

    /// Each used skill's claim on the budget: its uses, fading with the time since the last.
    pub fn usage(&self) -> HashMap<String, f64> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let scores = self.skill_usage.iter().filter_map(|(name, usage)| {
            let days = (now - usage["lastUsedAt"].as_f64()? / 1000.0) / 86_400.0;
            let fading = 0.5_f64.powf(days / USE_HALF_LIFE_DAYS).max(USE_FLOOR);
            Some((name.clone(), usage["usageCount"].as_f64()? * fading))
        });
        scores.collect()
    }

    pub fn trusts_project(&self, environment: &Environment) -> bool {
        let mut projects = environment.cwd.ancestors().filter_map(|up| self.projects.get(up));
        projects.any(|project| project.has_trust_dialog_accepted == true)
    }
}
