//! Copilot CLI's skills folders, plugins and commands, strongest first.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::read;
use super::release::{MANIFESTS, MARKETPLACES, PROFILE};
use super::settings::{Settings, home};
use crate::agent::common::config::{first_of, members, texts};
use crate::agent::common::search::{Search, inside};
use crate::agent::common::walk::Walk;
use crate::agent::{Discovery, Obstacle, Plugin, Reason, Scope};

/// The finds, and for each the folder whose search found it.
pub fn discover(mut search: Search, settings: &Settings) -> Result<(Discovery, Vec<PathBuf>)> {
    let environment = &settings.environment;
    let (cwd, user) = (&environment.cwd, &environment.home);
    let mut roots = Vec::new();
    for folder in PROFILE.project_folders {
        let projects = environment.ancestors().map(|project| project.join(folder));
        roots.extend(
            projects.filter(|it| *it != user.join(".claude/skills")).map(|it| (it, Scope::Project)),
        );
    }
    roots.push((home(environment).join("skills"), Scope::Personal));
    if environment.variable("COPILOT_HOME").is_none() {
        roots.push((user.join(".agents/skills"), Scope::Personal));
    }
    let plugins = plugins(settings);
    for (plugin, manifest, _) in &plugins {
        let folders = folders(plugin, manifest, "skills").into_iter();
        roots.extend(folders.map(|folder| (folder, Scope::Plugin(plugin.clone()))));
    }
    let listed =
        environment.variable("COPILOT_SKILLS_DIRS").unwrap_or("").split(',').map(str::trim);
    let custom = listed.chain(texts(settings.layers.get("/skillDirectories")));
    roots.extend(custom.filter(|it| !it.is_empty()).map(|it| (cwd.join(it), Scope::Custom)));

    search.add_paths(&Walk::DEEP)?;
    let ignored = texts(settings.layers.get("/ignoredSkillsLocations"));
    let ignored: Vec<_> = ignored.map(|path| environment.expand(path, cwd)).collect();
    for (root, scope) in roots {
        let is_off = |(plugin, _, is_on): &&(Arc<Plugin>, _, bool)| {
            !is_on && scope == Scope::Plugin(plugin.clone())
        };
        let obstacle = if let Some((plugin, ..)) = plugins.iter().find(is_off) {
            let cause = format!("the plugin {} is not enabled", plugin.id);
            Some(Obstacle::Disabled(Reason::new(cause, "set it to true in enabledPlugins")))
        } else {
            let cause = "ignoredSkillsLocations in the settings names its skills folder";
            ignored.contains(&root).then(|| {
                Obstacle::NotOffered(Reason::new(cause, "remove that entry from the file"))
            })
        };
        search.add_blocked(root, scope, &Walk::DEEP, obstacle.as_ref());
    }
    for project in environment.ancestors().filter(|project| project != user) {
        search.add_commands(project.join(".claude/commands"), Scope::Project, read::command);
    }
    for (plugin, manifest, _) in plugins.iter().filter(|(.., is_on)| *is_on) {
        for folder in folders(plugin, manifest, "commands") {
            search.add_commands(folder, Scope::Plugin(plugin.clone()), read::command);
        }
    }
    Ok(search.finish())
}

/// The folders that a manifest names under `key`, or else the one of that name.
fn folders(plugin: &Plugin, manifest: &Value, key: &str) -> Vec<PathBuf> {
    match &manifest[key] {
        Value::Null => vec![plugin.root.join(key)],
        paths => texts(paths).filter_map(|path| inside(&plugin.root, path)).collect(),
    }
}

/// The installed plugins and those of local marketplaces, each with its manifest and whether it is on.
fn plugins(settings: &Settings) -> Vec<(Arc<Plugin>, Value, bool)> {
    let layers = &settings.layers;
    let switches: Vec<_> = layers.all("/enabledPlugins").flat_map(|(it, _)| members(it)).collect();
    let switch = |id: &str| switches.iter().find(|(own, _)| *own == id).map(|(_, it)| **it == true);
    let local = switches.iter().filter_map(|(id, _)| {
        let (name, shop) = id.rsplit_once('@')?;
        let mut shops = layers.all("/extraKnownMarketplaces");
        let path = shops.find_map(|(shops, _)| shops[shop]["source"]["path"].as_str())?;
        let folder = settings.environment.cwd.join(path);
        let marketplace = first_of(&folder, &MARKETPLACES)?;
        let offer = marketplace["plugins"].as_array()?.iter().find(|it| it["name"] == name)?;
        let root = inside(&folder, offer["source"].as_str()?)?;
        Some((Plugin { name: name.into(), id: id.to_string(), root, is_cached: false }, false))
    });
    let installed =
        layers.get("/installedPlugins").as_array().into_iter().flatten().filter_map(|it| {
            let (name, root) = (it["name"].as_str()?.to_owned(), it["cache_path"].as_str()?.into());
            let id = format!("{name}@{}", it["marketplace"].as_str().unwrap_or_default());
            Some((Plugin { name, id, root, is_cached: true }, it["enabled"] != false))
        });
    let mut plugins: Vec<(Arc<Plugin>, _, _)> = Vec::new();
    for (plugin, is_on_by_default) in local.chain(installed) {
        if plugins.iter().all(|(known, ..)| known.id != plugin.id) {
            let manifest = first_of(&plugin.root, &MANIFESTS).unwrap_or_default();
            let is_on = switch(&plugin.id).unwrap_or(is_on_by_default);
            plugins.push((Arc::new(plugin), manifest, is_on));
        }
    }
    plugins
}
