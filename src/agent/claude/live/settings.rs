//! The settings of a live run: those that keep it harmless, and those that make its listing the real one.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use crate::agent::claude::{ClaudeEnvironment, Layer, Session, Settings, release};
use crate::base::disk;

/// The user's own settings that say how to log in and how the model thinks.
const CARRIED_SETTINGS: [&str; 9] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "modelOverrides",
    "alwaysThinkingEnabled",
    "effortLevel",
];
const SHAPING_VARIABLES: [&str; 3] =
    [release::BUDGET_VARIABLE, "CLAUDE_CODE_DISABLE_1M_CONTEXT", "CLAUDE_CODE_MAX_CONTEXT_TOKENS"];

/// Managed settings beat ours. Where they would let a hook or a tool run, there is no live run.
pub fn check_policy(environment: &ClaudeEnvironment) -> Result<()> {
    for (_, path) in
        Settings::paths(environment).into_iter().filter(|(layer, _)| *layer == Layer::Managed)
    {
        let policy = read(&path);
        let has_hooks = policy["hooks"]
            .as_object()
            .is_some_and(|hooks| hooks.values().any(|event| *event != json!([])));
        let cause = match policy["disableAllHooks"].as_bool() {
            Some(false) => "keeps hooks on",
            None if has_hooks => "sets hooks that can't be switched off",
            _ if policy["allowManagedPermissionRulesOnly"] == true => {
                "decides alone which tools may run"
            }
            _ => continue,
        };
        bail!("a live run must execute nothing, and {} {cause}", path.display());
    }
    Ok(())
}

/// These go on the command line, where they beat the user's settings.
pub fn binding(session: &Session) -> Value {
    let (settings, environment) = (&session.setup.settings, &session.setup.environment);
    let set = |name: &str| Some((name.to_owned(), settings.variable(environment, name)?.into()));
    let mut variables: Map<_, _> = SHAPING_VARIABLES.into_iter().filter_map(set).collect();
    if session.assumptions.ignore_budget {
        variables.insert(release::BUDGET_VARIABLE.into(), i32::MAX.to_string().into());
    } else if let Some(budget) = session.assumptions.budget {
        variables.insert(release::BUDGET_VARIABLE.into(), budget.to_string().into());
    }
    json!({
        "disableAllHooks": true,
        "disableSkillShellExecution": true,
        "permissions": {"ask": ["*"], "deny": Vec::from_iter(session.setup.no_listing.as_ref().map(|_| "Skill"))},
        "autoMemoryEnabled": false,
        "env": variables,
    })
}

/// A plugin is only ever switched off here. One that the project alone switches on is copied, so none is fetched.
pub fn shaping(session: &Session) -> Value {
    let settings = &session.setup.settings;
    let names = session
        .entries
        .iter()
        .map(|entry| &entry.name)
        .chain(session.bundled.iter().map(|it| &it.name));
    let switches: Map<_, _> =
        names.map(|name| (name.clone(), session.switch(name).label().into())).collect();
    let off = settings.plugin_ids().filter(|id| settings.plugin_switch(id) == Some(false));
    json!({
        "skillOverrides": switches,
        "enabledPlugins": off.map(|id| (id.clone(), false.into())).collect::<Map<_, _>>(),
        "skillListingBudgetFraction": settings.budget_fraction(),
        "skillListingMaxDescChars": settings.longest_description(),
        "disableBundledSkills": settings.disables_bundled_skills(&session.setup.environment) || session.assumptions.without_bundled,
    })
}

/// Hiding the user's skills hides their settings too. The variables may hold keys, so they stay out of any file.
pub fn carry_users_own(
    environment: &ClaudeEnvironment,
    settings: &mut Value,
    variables: &mut Vec<(String, OsString)>,
) {
    let own = read(&environment.user_settings);
    for key in CARRIED_SETTINGS.into_iter().filter(|&key| !own[key].is_null()) {
        settings[key] = own[key].clone();
    }
    for (name, value) in own["env"].as_object().into_iter().flatten() {
        variables.push((
            name.clone(),
            value.as_str().map_or_else(|| value.to_string(), String::from).into(),
        ));
    }
}

/// Claude Code ignores a settings file that it can't read.
fn read(path: &Path) -> Value {
    disk::read_json(path).ok().flatten().unwrap_or_default()
}
