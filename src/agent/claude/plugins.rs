//! Which installed plugins load, and from which folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::discover::{Discovery, Subject};
use super::folders::folder_name;
use super::manifest::{MARKETPLACE_FILE, Offer, PLUGIN_FILE, local_source, read_marketplace};
use super::{Environment, Obstacle, Settings};
use crate::base::disk::{read_json, real};

impl Discovery {
    /// Enabled plugins in the order of the settings, and the others to show why they are missing.
    pub(super) fn add_installed_plugins(&mut self, environment: &Environment, settings: &Settings) {
        let folder = environment.config.join("plugins");
        let [installed, known] =
            ["installed_plugins.json", "known_marketplaces.json"].map(|name| {
                let path = folder.join(name);
                read_json::<Value>(&path)
                    .unwrap_or_else(|cause| {
                        self.notice(Subject::Plugin, &path, format!("no plugin loads: {cause}"));
                        None
                    })
                    .unwrap_or_default()
            });
        let installed = &installed["plugins"];
        let ids = settings
            .plugin_ids()
            .chain(installed.as_object().into_iter().flat_map(|map| map.keys()));
        let (mut seen, mut marketplaces) = (HashSet::new(), HashMap::new());
        for id in ids.filter(|id| seen.insert(*id)) {
            let Some((name, shop)) = id.rsplit_once('@') else { continue };
            let location = known[shop]["installLocation"].as_str().map(Path::new);
            let marketplace = marketplaces.entry(shop).or_insert_with(|| {
                let location = location.ok_or("it is not among the known marketplaces")?;
                read_marketplace(&if location.is_file() {
                    location.to_owned()
                } else {
                    location.join(MARKETPLACE_FILE)
                })
            });
            let entries = marketplace
                .iter()
                .flat_map(|marketplace| marketplace["plugins"].as_array())
                .flatten();
            let entry = entries.into_iter().find(|entry| entry["name"] == name);
            let installs = installed[id]
                .as_array()
                .map_or(std::slice::from_ref(&installed[id]), Vec::as_slice);
            let install = installs.iter().find(|install| applies(install, environment));
            let is_local = known[shop]["source"]["source"] == "directory";
            let in_place = match (location, &*marketplace, entry) {
                (Some(root), Ok(marketplace), Some(entry)) if is_local => {
                    local_source(root, marketplace, entry)
                }
                _ => None,
            };
            let is_cached = in_place.is_none();
            let cached =
                install.or(installs.first()).and_then(|install| install["installPath"].as_str());
            let Some(root) = in_place.or(cached.map(PathBuf::from)) else { continue };
            let broken = |cause: String| Some(Obstacle::PluginBroken(cause));
            let obstacle = match &*marketplace {
                _ if settings.plugin_switch(id) != Some(true) => Some(Obstacle::PluginDisabled),
                Err(cause) => broken(format!("the marketplace {shop} can't be used: {cause}")),
                Ok(_) if entry.is_none() => {
                    broken(format!("the marketplace {shop} no longer offers it"))
                }
                Ok(_) if is_cached && install.is_none() => {
                    broken("it is installed for another project".into())
                }
                Ok(_) => missing_dependency(&root, entry, shop, settings).and_then(|id| {
                    broken(format!("it needs the plugin {id}, which is not enabled"))
                }),
            };
            if obstacle.is_none() && !root.is_dir() {
                self.notice(
                    Subject::Plugin,
                    &root,
                    format!("the folder of the plugin {id} is gone; install it again"),
                );
            }
            let entry = entry.unwrap_or(&Value::Null);
            self.add_plugin(Offer { root, id: id.clone(), entry, is_cached, obstacle });
        }
        self.places.push(folder);
    }

    /// Plugins that sit in a `skills` folder. Each is on unless the settings switch it off.
    pub(super) fn add_folder_plugins(
        &mut self,
        roots: Vec<PathBuf>,
        settings: &Settings,
        is_trusted: bool,
    ) {
        let named = roots.into_iter().map(|root| {
            let manifest: Value =
                read_json(&root.join(PLUGIN_FILE)).ok().flatten().unwrap_or_default();
            (manifest["name"].as_str().map_or_else(|| folder_name(&root), str::to_owned), root)
        });
        let mut named: Vec<_> = named.collect();
        named.sort();
        for (name, root) in named {
            let id = format!("{name}@skills-dir");
            let obstacle = match settings.plugin_switch(&id) {
                Some(false) => Some(Obstacle::PluginDisabled),
                _ if !is_trusted => Some(Obstacle::PluginUntrusted),
                _ => None,
            };
            self.add_plugin(Offer { root, id, entry: &Value::Null, is_cached: false, obstacle });
        }
    }
}

fn missing_dependency(
    root: &Path,
    entry: Option<&Value>,
    shop: &str,
    settings: &Settings,
) -> Option<String> {
    let manifest: Option<Value> = read_json(&root.join(PLUGIN_FILE)).ok().flatten();
    let needs =
        manifest.iter().chain(entry).flat_map(|value| value["dependencies"].as_array()).flatten();
    let mut ids = needs.filter_map(|need| {
        let name = need.as_str().or(need["name"].as_str())?;
        Some(if name.contains('@') {
            name.into()
        } else {
            format!("{name}@{}", need["marketplace"].as_str().unwrap_or(shop))
        })
    });
    ids.find(|id| settings.plugin_switch(id) != Some(true))
}

/// Whether an installation is the user's, or this project's.
fn applies(install: &Value, environment: &Environment) -> bool {
    let is_here = |project: &str| {
        let project = real(Path::new(project));
        environment.cwd.starts_with(&project) || environment.main_checkout == Some(project)
    };
    install.is_object() && install["projectPath"].as_str().is_none_or(is_here)
}
