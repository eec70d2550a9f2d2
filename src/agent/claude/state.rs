//! What Claude Code remembers in `.claude.json`: uses of skills, trusted projects and the account.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::ClaudeEnvironment;
use super::release::{USE_FLOOR, USE_HALF_LIFE_DAYS};
use crate::agent::{Notice, NoticeKind};
use crate::base::disk::read_json;

/// An object whose members are parsed one by one, so that an odd one costs only itself.
type Members = HashMap<String, Box<RawValue>>;

#[derive(Debug, Default)]
pub struct State {
    usage: HashMap<String, Usage>,
    projects: HashMap<PathBuf, Project>,
    pub account: Option<Account>,
    /// Its `env`, which is weaker than any in the settings.
    pub variables: HashMap<String, Value>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    usage_count: f64,
    last_used_at: f64,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    has_trust_dialog_accepted: bool,
}

/// The claude.ai account that is signed in.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub organization_uuid: String,
    pub account_uuid: String,
}

impl State {
    pub fn load(environment: &ClaudeEnvironment, notices: &mut Vec<Notice>) -> Self {
        let path = environment.state_file();
        let mut tell = |cause: String| {
            let message = format!("no skill counts as used, as this can't be read: {cause}");
            notices.push(Notice { kind: NoticeKind::Settings, path: path.clone(), message });
        };
        let file: Members = read_json(&path).map_err(&mut tell).ok().flatten().unwrap_or_default();
        let usage = members(&file, "skillUsage").map_err(|_| tell("its skillUsage".into()));
        Self {
            usage: usage.unwrap_or_default(),
            projects: members(&file, "projects").unwrap_or_default(),
            account: file.get("oauthAccount").and_then(|raw| serde_json::from_str(raw.get()).ok()),
            variables: members(&file, "env").unwrap_or_default(),
        }
    }

    /// Each used skill's claim on the budget: its uses, fading with the time since the last.
    pub fn usage(&self) -> HashMap<String, f64> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let scores = self.usage.iter().map(|(name, usage)| {
            let days = (now - usage.last_used_at / 1000.0) / 86_400.0;
            let fading = 0.5_f64.powf(days / USE_HALF_LIFE_DAYS).max(USE_FLOOR);
            (name.clone(), usage.usage_count * fading)
        });
        scores.collect()
    }

    /// Trust in a folder above the project is not enough.
    pub fn trusts_project(&self, environment: &ClaudeEnvironment) -> bool {
        let roots = [Some(&environment.cwd), environment.main_checkout.as_ref()];
        let mut projects = roots.into_iter().flatten().filter_map(|root| self.projects.get(root));
        projects.any(|project| project.has_trust_dialog_accepted)
    }
}

/// Whether a skill has been used since, which moves it up in the queue for the budget.
pub fn has_use_since(environment: &ClaudeEnvironment, time: SystemTime) -> bool {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let usage = State::load(environment, &mut Vec::new()).usage;
    usage.values().any(|usage| usage.last_used_at / 1000.0 >= since)
}

/// Those members of the object at `key` that are a `T`.
fn members<K, T>(file: &Members, key: &str) -> serde_json::Result<HashMap<K, T>>
where
    K: From<String> + Eq + std::hash::Hash,
    T: DeserializeOwned,
{
    let object: Option<HashMap<String, &RawValue>> =
        serde_json::from_str(file.get(key).map_or("null", |raw| raw.get()))?;
    let parsed = |(name, raw): (String, &RawValue)| {
        Some((name.into(), serde_json::from_str(raw.get()).ok()?))
    };
    Ok(object.into_iter().flatten().filter_map(parsed).collect())
}
