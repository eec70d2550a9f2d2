//! Which plugins load, and from which folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::folders::folder_name;
use super::manifest::{Offer, read_manifest};
use super::marketplaces::{Marketplace, relocated};
use super::search::{MissingPlugin, Search};
use super::{ClaudeEnvironment, Settings, obstacles};
use crate::agent::{NoticeKind, Obstacle};
use crate::base::disk::{read_json, real};

/// An installed plugin, before its dependencies are checked.
struct Installed<'a> {
    offer: Offer<'a>,
    manifest: Value,
}

impl Search {
    /// Enabled plugins in the order of the settings, and the others to show why they are missing.
    pub(super) fn add_installed_plugins(
        &mut self,
        environment: &ClaudeEnvironment,
        settings: &Settings,
    ) {
        let folder = environment.plugins();
        let [records, known] = ["installed_plugins.json", "known_marketplaces.json"].map(|name| {
            let path = folder.join(name);
            read_json::<Value>(&path)
                .unwrap_or_else(|cause| {
                    self.notice(NoticeKind::Plugin, &path, format!("no plugin loads: {cause}"));
                    None
                })
                .unwrap_or_default()
        });
        let records = &records["plugins"];
        let recorded = records.as_object().into_iter().flat_map(|map| map.keys());
        let (mut seen, mut marketplaces) = (HashSet::new(), HashMap::new());
        let ids: Vec<_> =
            settings.plugin_ids().chain(recorded).filter(|id| seen.insert(*id)).collect();
        for (_, shop) in ids.iter().filter_map(|id| id.rsplit_once('@')) {
            marketplaces
                .entry(shop)
                .or_insert_with(|| Marketplace::open(shop, &known, settings, environment));
        }
        let (mut all, mut absent) = (Vec::new(), Vec::new());
        for id in ids {
            let Some((_, shop)) = id.rsplit_once('@') else { continue };
            let enabled_in =
                settings.plugin_file(id).filter(|_| settings.plugin_switch(id) == Some(true));
            match offer(id, &records[id], &marketplaces[shop], settings, environment) {
                Some(offer) => all.push(Installed { manifest: read_manifest(&offer.root), offer }),
                None if super::release::OWN_MARKETPLACES.contains(&shop) => {}
                None => {
                    let Some(file) = enabled_in else { continue };
                    self.missing_plugins
                        .push(MissingPlugin { id: id.clone(), enabled_in: file.into() });
                    absent.extend(uninstalled(id, &environment.shorten(file), &marketplaces[shop]));
                }
            }
        }
        // A plugin that falls takes along those that need it.
        while let Some((at, cause)) =
            all.iter().enumerate().find_map(|(at, it)| Some((at, it.unmet_need(&all)?)))
        {
            all[at].offer.obstacle = Some(obstacles::plugin_broken(&all[at].offer.id, cause));
        }
        for Installed { offer, .. } in all {
            if offer.obstacle.is_none() && !offer.root.is_dir() {
                let message =
                    format!("the folder of the plugin {} is gone; install it again", offer.id);
                self.notice(NoticeKind::Plugin, &offer.root, message);
            }
            self.add_plugin(offer);
        }
        absent.into_iter().for_each(|offer| self.add_plugin(offer));
        self.places.push(folder);
    }

    /// Plugins that need no installing, whose ids end in `@origin`. Each is on unless the settings
    /// or its manifest switch it off, or a plugin that came before has its name.
    pub(super) fn add_folder_plugins(
        &mut self,
        roots: Vec<PathBuf>,
        origin: &str,
        (settings, environment): (&Settings, &ClaudeEnvironment),
        obstacle: Option<Obstacle>,
    ) {
        let named = roots.into_iter().map(|root| {
            let manifest = read_manifest(&root);
            let name = manifest["name"].as_str().map_or_else(|| folder_name(&root), str::to_owned);
            (name, root, manifest)
        });
        let mut named: Vec<_> = named.collect();
        named.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        let siblings: HashSet<_> = named.iter().map(|(name, ..)| name.clone()).collect();
        for (name, root, manifest) in named {
            let is_on_by_default = manifest["defaultEnabled"] != false;
            let is_present = |need: &str| {
                siblings.contains(need)
                    || self.plugins.iter().any(|it| it.name == need || it.id == need)
            };
            let needs = manifest["dependencies"].as_array().into_iter().flatten();
            let lack = needs.filter_map(needed_name).find(|need| !is_present(need));
            let lack = lack.map(|need| format!("it needs the plugin {need}, which does not load"));
            let id = format!("{name}@{origin}");
            let namesake = self.plugins.iter().find(|plugin| plugin.name == name);
            let clash = namesake.map(|other| format!("the plugin {} has its name", other.id));
            let obstacle = match settings.plugin_switch(&id).unwrap_or(is_on_by_default) {
                false => Some(obstacles::plugin_disabled(&id, settings, environment)),
                true => {
                    obstacle.clone().or(clash.or(lack).map(|it| obstacles::plugin_broken(&id, it)))
                }
            };
            let is_cached = origin == "synced";
            self.add_plugin(Offer { root, id, entry: &Value::Null, is_cached, obstacle });
        }
    }
}

/// `None` if the plugin is nowhere on this machine. `record` is its part of installed_plugins.json.
fn offer<'a>(
    id: &str,
    record: &Value,
    marketplace: &'a Result<Marketplace, String>,
    settings: &Settings,
    environment: &ClaudeEnvironment,
) -> Option<Offer<'a>> {
    let (name, shop) = id.rsplit_once('@')?;
    let entry = marketplace.as_ref().ok().and_then(|marketplace| marketplace.entry(name));
    let in_place = entry.and_then(|entry| marketplace.as_ref().ok()?.in_place(entry));
    let installs = record.as_array().map_or(std::slice::from_ref(record), Vec::as_slice);
    let install = installs.iter().find(|install| applies(install, environment));
    let cached = install.or(installs.first()).and_then(|install| install["installPath"].as_str());
    let is_cached = in_place.is_none();
    let root = in_place.or_else(|| Some(relocated(cached?, environment)))?;
    let broken = |cause: String| Some(obstacles::plugin_broken(id, cause));
    let obstacle = match marketplace {
        _ if settings.plugin_switch(id) != Some(true) => {
            Some(obstacles::plugin_disabled(id, settings, environment))
        }
        Err(cause) => broken(format!("the marketplace {shop} can't be used: {cause}")),
        Ok(_) if entry.is_none() => broken(format!("the marketplace {shop} no longer offers it")),
        Ok(_) if is_cached && install.is_none() => {
            Some(obstacles::plugin_absent(id, "does not load: it is installed for another project"))
        }
        Ok(_) => None,
    };
    Some(Offer { root, id: id.into(), entry: entry.unwrap_or(&Value::Null), is_cached, obstacle })
}

/// The marketplace's own copy of a plugin that `file` enables, to show which skills are missing.
fn uninstalled<'a>(
    id: &str,
    file: &str,
    marketplace: &'a Result<Marketplace, String>,
) -> Option<Offer<'a>> {
    let marketplace = marketplace.as_ref().ok()?;
    let entry = marketplace.entry(id.rsplit_once('@')?.0)?;
    let obstacle =
        Some(obstacles::plugin_absent(id, &format!("is enabled in {file}, but not installed")));
    Some(Offer {
        root: marketplace.folder_of(entry)?,
        id: id.into(),
        entry,
        is_cached: true,
        obstacle,
    })
}

impl Installed<'_> {
    /// Why its dependencies stop a plugin that would otherwise load.
    fn unmet_need(&self, all: &[Self]) -> Option<String> {
        let (_, shop) = self.offer.id.rsplit_once('@').filter(|_| self.offer.obstacle.is_none())?;
        let lists = [&self.manifest, self.offer.entry].map(|it| it["dependencies"].as_array());
        lists.into_iter().flatten().flatten().find_map(|need| {
            let name = needed_name(need)?;
            let id = match name.contains('@') {
                true => name.into(),
                false => format!("{name}@{}", need["marketplace"].as_str().unwrap_or(shop)),
            };
            let lack = match all.iter().find(|other| other.offer.id == id) {
                None => "is not installed".into(),
                Some(other) => match &other.offer.obstacle {
                    Some(Obstacle::Disabled(_)) => "is not enabled".into(),
                    Some(_) => "does not load".into(),
                    None => {
                        let (range, version) =
                            (need["version"].as_str()?, other.manifest["version"].as_str()?);
                        is_outside(range, version)
                            .then(|| format!("is at {version} and not {range}"))?
                    }
                },
            };
            Some(format!("it needs the plugin {id}, which {lack}"))
        })
    }
}

pub(super) fn needed_name(dependency: &Value) -> Option<&str> {
    dependency.as_str().or(dependency["name"].as_str())
}

/// Whether `version` is surely outside one of npm's ranges, where a bare version is exact.
fn is_outside(range: &str, version: &str) -> bool {
    let Ok(version) = semver::Version::parse(version) else { return false };
    range.split("||").all(|part| {
        let bounds = part.split_whitespace().map(|bound| {
            let is_bare = bound.starts_with(|c: char| c.is_ascii_digit());
            if is_bare { format!("={bound}") } else { bound.to_owned() }
        });
        let bounds = semver::VersionReq::parse(&bounds.collect::<Vec<_>>().join(","));
        bounds.is_ok_and(|bounds| !bounds.matches(&version))
    })
}

/// Whether an installation is the user's, or was made here or elsewhere in this repository.
fn applies(install: &Value, environment: &ClaudeEnvironment) -> bool {
    let is_here = |project: &str| {
        let project = real(Path::new(project));
        project == environment.cwd || environment.is_in_repository(&project)
    };
    install.is_object() && install["projectPath"].as_str().is_none_or(is_here)
}
