//! Codex's roots and plugins, and the files beside a skill that bear on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::config::{self, Config};
use super::release::MANIFESTS;
use crate::agent::common::config::{first_of, members, texts};
use crate::agent::common::search::{Search, children, inside};
use crate::agent::common::walk::{Walk, by_bytes};
use crate::agent::common::yaml;
use crate::agent::{Discovery, Obstacle, Plugin, Reason, Scope};
use crate::base::disk::{self, real};
use crate::base::limits::SKILL_FILE_BYTES;

/// Breadth first, so that of two ways to one file the shorter wins. `.system` is Codex's own.
const WALK: Walk = Walk {
    depth: 6,
    enters_skills: true,
    follows_file_links: false,
    ignored: &[".system"],
    order: |a, b| a.iter().count().cmp(&b.iter().count()).then(by_bytes(a, b)),
    ..Walk::DEEP
};

/// What Codex knows of a skill beside its file.
#[derive(Debug)]
pub struct Origin {
    /// With links resolved.
    pub root: PathBuf,
    /// From the root to the file, with links as they stand.
    pub relative: PathBuf,
    /// Whether its root comes after that of the bundled skills in the table.
    pub follows_bundled: bool,
    /// The name in the nearest manifest above it.
    pub namespace: Option<String>,
    pub policy: Policy,
}

/// From `agents/openai.yaml`.
#[derive(Debug, Default, Deserialize)]
pub struct Policy {
    pub allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    pub products: Vec<Product>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Product {
    #[serde(alias = "CHATGPT")]
    Chatgpt,
    #[serde(alias = "CODEX")]
    Codex,
    #[serde(alias = "ATLAS")]
    Atlas,
}

#[derive(Deserialize)]
struct Sidecar {
    #[serde(rename = "interface")]
    _interface: Option<yaml_serde::Mapping>,
    policy: Option<Policy>,
}

pub fn discover(mut search: Search, config: &Config) -> Result<(Discovery, Vec<Origin>)> {
    let environment = &config.environment;
    let personal =
        [config::home(environment).join("skills"), environment.home.join(".agents/skills")];
    search.add_paths(&WALK)?;
    for root in config.project_folders.iter().map(|folder| folder.join(".codex/skills")) {
        if !personal.contains(&root) {
            search.add(root, Scope::Project, &WALK);
        }
    }
    personal.into_iter().for_each(|root| search.add(root, Scope::Personal, &WALK));
    let before_bundled = search.roots.len();
    search.add(config::managed_folder(environment).join("skills"), Scope::Managed, &WALK);
    for (root, plugin, obstacle) in plugin_roots(config) {
        search.add_blocked(root, Scope::Plugin(plugin), &WALK, obstacle.as_ref());
    }
    for folder in config.project_folders.iter().rev() {
        search.add(folder.join(".agents/skills"), Scope::Project, &WALK);
    }

    let (discovery, roots) = search.finish();
    let (mut namespaces, mut real_roots) = (FxHashMap::default(), FxHashMap::default());
    let origins =
        discovery.found.iter().zip(&roots).enumerate().map(|(at, (found, root))| Origin {
            root: real_roots.entry(root).or_insert_with(|| real(root)).clone(),
            relative: found.path.strip_prefix(root).unwrap_or(&found.path).to_owned(),
            follows_bundled: at >= before_bundled,
            namespace: found.real_path.ancestors().skip(1).find_map(|folder| {
                namespaces.entry(folder).or_insert_with(|| namespace(folder)).clone()
            }),
            policy: policy(found.folder()).unwrap_or_default(),
        });
    let origins = origins.collect();
    Ok((discovery, origins))
}

/// The name of the plugin whose root `folder` is, if it is one.
fn namespace(folder: &Path) -> Option<String> {
    let manifest = first_of(folder, &MANIFESTS)?;
    let name = manifest["name"].as_str().filter(|name| !name.trim().is_empty());
    Some(name.or(folder.file_name()?.to_str())?.to_owned())
}

/// A file that does not parse is ignored.
pub fn policy(folder: &Path) -> Option<Policy> {
    let bytes = disk::read(&folder.join("agents/openai.yaml"), SKILL_FILE_BYTES).ok()?;
    yaml::parse::<Sidecar>(str::from_utf8(&bytes).ok()?).ok()?.policy
}

/// The skills folders of the plugins that the user's config names, in the order of their paths.
fn plugin_roots(config: &Config) -> Vec<(PathBuf, Arc<Plugin>, Option<Obstacle>)> {
    let cache = config::home(&config.environment).join("plugins/cache");
    let mut roots = Vec::new();
    for (id, settings) in members(config.own.get("/plugins")) {
        let Some((name, marketplace)) = id.rsplit_once('@') else { continue };
        let versions = inside(&cache, &format!("{marketplace}/{name}"));
        let Some(root) = versions.and_then(|it| active_version(&it)) else { continue };
        let manifest = first_of(&root, &MANIFESTS);
        let obstacle = if settings["enabled"] == false {
            let remedy = format!("set enabled = true under [plugins.\"{id}\"] in config.toml");
            let cause = format!("the plugin {id} is not enabled");
            Some(Obstacle::Disabled(Reason::new(cause, remedy)))
        } else {
            let cause = format!("the plugin {id} has no manifest that Codex can read");
            manifest
                .is_none()
                .then(|| Obstacle::PluginBroken(Reason::new(cause, "install it again")))
        };
        let manifest = manifest.unwrap_or_default();
        let named = texts(&manifest["skills"]).filter(|path| path.starts_with("./"));
        let mut folders: Vec<_> = named.filter_map(|path| inside(&root, path)).collect();
        if folders.is_empty() {
            folders.push(root.join("skills"));
        }
        let name = manifest["name"].as_str().unwrap_or(name).to_owned();
        let plugin = Arc::new(Plugin { name, id: id.clone(), root, is_cached: true });
        roots.extend(folders.into_iter().map(|it| (it, plugin.clone(), obstacle.clone())));
    }
    roots.sort_by(|a, b| a.0.cmp(&b.0));
    roots
}

/// `local`, or else the highest.
fn active_version(versions: &Path) -> Option<PathBuf> {
    children(versions).into_iter().filter(|folder| folder.is_dir()).max_by_key(|folder| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (name == "local", semver::Version::parse(&name).ok(), name)
    })
}
