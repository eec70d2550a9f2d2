//! The scratch project that the client runs in, and its command line.
//!
//! In the real project the client would obey that project's settings, whose `apiKeyHelper` is a command. So it gets a
//! project of our own making, with copies of the skills and only the settings that shape the listing.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::copies;
use crate::disk;
use crate::host::{Assumptions, Entry, Environment, Library, Scope, Source, release};
use crate::limits::DATA_FILE_BYTES;

/// One turn, in which every tool is visible and none is allowed, and of which nothing is kept.
const ARGUMENTS: &str = "-p --output-format stream-json --verbose --max-turns 1 --no-session-persistence \
    --strict-mcp-config --permission-mode dontAsk";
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
const SHAPING_VARIABLES: [&str; 2] = [release::BUDGET_VARIABLE, "CLAUDE_CODE_DISABLE_1M_CONTEXT"];

pub struct Stage {
    _root: TempDir,
    cwd: PathBuf,
    program: PathBuf,
    arguments: Vec<OsString>,
    variables: Vec<(String, OsString)>,
    /// The names of the copies, which the client has to load.
    pub copied: Arc<[String]>,
}

impl Stage {
    pub fn new(library: &Library) -> Result<Self> {
        let environment = &library.scan.environment;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("skilltui-live-").tempdir()?;
        let top = std::path::absolute(root.path())?.join("project");
        // The client looks for skills up to the root of a repository, and no further.
        fs::create_dir_all(top.join(".git"))?;

        let mut settings = shaping_settings(library);
        write_settings(&top, &settings)?;
        let unaided =
            Library::load(moved(environment, &top), Source::default(), Assumptions::default())?;
        let (missing, hides_users_own) = missing_from(&unaided, library);

        let mut arguments: Vec<OsString> = ARGUMENTS.split(' ').map(Into::into).collect();
        arguments.extend(["--settings".into(), binding_settings(library).to_string().into()]);
        if library.assumptions.model.is_some()
            || [library, &unaided].iter().any(|it| it.model.id != release::DEFAULT_MODEL)
        {
            arguments.extend(["--model".into(), library.model.id.clone().into()]);
        }
        let mut variables = vec![("DISABLE_AUTOUPDATER".into(), "1".into())];
        if environment.variable("CLAUDE_CONFIG_DIR").is_some() {
            variables.push(("CLAUDE_CONFIG_DIR".into(), environment.config.clone().into()));
        }
        if hides_users_own {
            arguments.extend(["--setting-sources".into(), "project".into()]);
            carry_users_settings(environment, &mut settings, &mut variables);
        }
        let copies = copies::write(&missing, &top, &top.with_file_name("plugins"))?;
        arguments.extend(
            copies.plugins.into_iter().flat_map(|plugin| ["--plugin-dir".into(), plugin.into()]),
        );
        write_settings(&copies.cwd, &settings)?;

        let announced = missing.iter().filter(|entry| entry.skill.frontmatter.is_user_invocable());
        let copied = announced.map(|entry| entry.name.clone()).collect();
        Ok(Self {
            _root: root,
            cwd: copies.cwd,
            program: program(environment),
            arguments,
            variables,
            copied,
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .current_dir(&self.cwd)
            .env("PWD", &self.cwd)
            .envs(self.variables.clone());
        // Claude Code sets it for what it starts, and some versions refuse to start where it is set.
        command.env_remove("CLAUDECODE");
        command
    }
}

/// A bare name is looked for on PATH. A relative path is the user's, not the scratch folder's.
fn program(environment: &Environment) -> PathBuf {
    let named = Path::new(environment.variable("SKILLTUI_CLAUDE").unwrap_or("claude"));
    if named.components().count() > 1 { environment.cwd.join(named) } else { named.into() }
}

fn moved(environment: &Environment, project: &Path) -> Environment {
    let mut moved = environment.clone();
    (moved.cwd, moved.repository, moved.main_checkout) =
        (project.into(), Some(project.into()), Some(project.into()));
    moved
}

/// The listed skills that need a copy, and whether the user's own must be hidden from the client.
///
/// They must if the client would find, `unaided`, a skill that `library` lacks or holds in another version. Then every
/// skill needs a copy, but for the managed ones, which nothing hides.
fn missing_from<'a>(unaided: &Library, library: &'a Library) -> (Vec<&'a Entry>, bool) {
    fn listed(library: &Library) -> impl Iterator<Item = &Entry> {
        library
            .entries
            .iter()
            .filter(|entry| entry.status.is_in_listing() && entry.scope != Scope::Managed)
    }
    let mut wanted: HashMap<_, _> =
        listed(library).map(|entry| (&entry.name, &entry.skill.text)).collect();
    let hides_users_own =
        !listed(unaided).all(|entry| wanted.remove(&entry.name) == Some(&entry.skill.text));
    (
        listed(library)
            .filter(|entry| hides_users_own || wanted.contains_key(&entry.name))
            .collect(),
        hides_users_own,
    )
}

/// These go on the command line, where they beat the user's settings.
fn binding_settings(library: &Library) -> Value {
    let (settings, environment) = (&library.scan.settings, &library.scan.environment);
    let set = |name: &str| Some((name.to_owned(), settings.variable(environment, name)?.into()));
    let mut variables: Map<_, _> = SHAPING_VARIABLES.into_iter().filter_map(set).collect();
    if library.assumptions.ignore_budget {
        variables.insert(release::BUDGET_VARIABLE.into(), i32::MAX.to_string().into());
    } else if library.assumptions.budget_fraction.is_some() {
        variables
            .insert(release::BUDGET_VARIABLE.into(), library.listing.budget.to_string().into());
    }
    json!({
        "disableAllHooks": true,
        "disableSkillShellExecution": true,
        "permissions": {"ask": ["*"], "deny": Vec::from_iter(settings.denies_skill_tool().map(|_| "Skill"))},
        "autoMemoryEnabled": false,
        "env": variables,
    })
}

/// A plugin is only ever switched off here. One that the project alone switches on is copied, so none is fetched.
fn shaping_settings(library: &Library) -> Value {
    let settings = &library.scan.settings;
    let names = library
        .entries
        .iter()
        .map(|entry| &entry.name)
        .chain(library.scan.bundled.iter().map(|it| &it.name));
    let switches: Map<_, _> =
        names.map(|name| (name.clone(), library.switch(name).label().into())).collect();
    let off = settings.plugin_ids().filter(|id| settings.plugin_switch(id) == Some(false));
    json!({
        "skillOverrides": switches,
        "enabledPlugins": off.map(|id| (id.clone(), false.into())).collect::<Map<_, _>>(),
        "skillListingBudgetFraction": settings.budget_fraction(),
        "skillListingMaxDescChars": settings.longest_description(),
        "disableBundledSkills": settings.disables_bundled_skills() || library.assumptions.without_bundled,
    })
}

/// Hiding the user's skills hides their settings too. The variables may hold keys, so they stay out of any file.
fn carry_users_settings(
    environment: &Environment,
    settings: &mut Value,
    variables: &mut Vec<(String, OsString)>,
) {
    let bytes =
        disk::read(&environment.config.join("settings.json"), DATA_FILE_BYTES).unwrap_or_default();
    let own: Value =
        serde_json::from_str(&disk::decode(&bytes).unwrap_or_default()).unwrap_or_default();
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

fn write_settings(project: &Path, settings: &Value) -> Result<()> {
    copies::create(&project.join(".claude/settings.json"), &settings.to_string())
}
