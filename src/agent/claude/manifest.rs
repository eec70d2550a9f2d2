//! A plugin's manifest and its marketplace entry, and the skills that the two of them add up to.

mod shapes;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::find::Find;
use super::folders::{self, folder_name, skill_at, skill_name};
use super::frontmatter::Frontmatter;
use super::release::{self, PLUGIN_FILE};
use super::search::Search;
use super::shape::hooks::GUARD_HOOKS;
use super::{obstacles, summary};
use crate::agent::{Kind, NoticeKind, Obstacle, Plugin, Reason, Scope};
use crate::base::disk::{read_json, real};
use crate::skill::{self, FILE_NAME, Skill};

/// A plugin's folder, about to be read.
pub struct Offer<'a> {
    pub root: PathBuf,
    /// `name@marketplace`.
    pub id: String,
    /// Its entry in the marketplace, or null.
    pub entry: &'a Value,
    pub is_cached: bool,
    pub obstacle: Option<Obstacle>,
}

/// The folders of a marketplace that have been searched for skills. A file loads once, so plugins
/// that share a folder need one search between them, and not one each.
#[derive(Default)]
pub struct Searched(HashSet<(PathBuf, Purpose, bool)>);

#[derive(PartialEq, Eq, Hash)]
enum Purpose {
    /// As a plugin's root: whether its entry names skills, and whether those are the only ones.
    Root {
        adds: bool,
        picks: bool,
    },
    /// As a folder that an entry names.
    Skills,
    Commands,
}

impl Searched {
    /// A broken plugin hides nothing from one that loads.
    fn is_first(&mut self, folder: &Path, purpose: Purpose, is_broken: bool) -> bool {
        self.0.insert((real(folder), purpose, is_broken))
    }
}

/// The text, or the texts in the list, at `key`.
fn paths<'v>(value: &'v Value, key: &str) -> Vec<&'v str> {
    let items = value[key].as_array().map_or(std::slice::from_ref(&value[key]), Vec::as_slice);
    items.iter().filter_map(Value::as_str).collect()
}

/// A manifest can't make skilltui read a file outside its plugin.
fn is_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The paths at `key` that stay in the plugin.
pub fn paths_inside<'v>(value: &'v Value, key: &str) -> impl Iterator<Item = &'v str> {
    paths(value, key).into_iter().filter(|path| is_inside(path))
}

/// The plugin.json of the plugin at `root`, or null.
pub fn read_manifest(root: &Path) -> Value {
    read_json(&root.join(PLUGIN_FILE)).ok().flatten().unwrap_or_default()
}

/// What makes Claude Code refuse a manifest or a marketplace entry.
pub fn fault(value: &Value) -> Option<String> {
    shapes::PLUGIN.check(value).err().map(|mismatch| mismatch.to_string())
}

/// Why no marketplace may have this name.
pub fn name_fault(name: &str) -> Option<String> {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let poses_as = |maker: &&str| {
        let rest = letters.strip_prefix(maker).unwrap_or("");
        [format!("official{maker}"), format!("{maker}official")]
            .iter()
            .any(|it| letters.contains(it))
            || rest.starts_with("marketplace")
            || rest.starts_with("plugins")
    };
    if release::OWN_MARKETPLACES.contains(&name) {
        return Some(format!("Claude Code keeps the name \"{name}\" for itself"));
    }
    (["claude", "anthropic"].iter().any(poses_as) && !release::is_official_marketplace(name))
        .then(|| format!("the name \"{name}\" looks like that of an official marketplace"))
}

/// A marketplace.json, or why Claude Code can't use it.
pub fn read_marketplace(path: &Path) -> Result<Value, String> {
    let marketplace: Value = read_json(path)?.ok_or("it is missing or empty")?;
    shapes::MARKETPLACE.check(&marketplace).map_err(|mismatch| mismatch.to_string())?;
    marketplace["name"].as_str().and_then(name_fault).map_or(Ok(marketplace), Err)
}

/// The folder of an entry whose `source` is a path in the marketplace at `root`.
pub fn local_source(root: &Path, marketplace: &Value, entry: &Value) -> Option<PathBuf> {
    let source = entry["source"].as_str()?;
    let base = marketplace["metadata"]["pluginRoot"].as_str().filter(|_| !source.starts_with('.'));
    Some(root.join(base.unwrap_or("")).join(source).components().collect())
}

impl Search {
    pub(super) fn add_plugin(&mut self, offer: Offer) {
        self.add_plugin_among(offer, &mut Searched::default());
    }

    pub(super) fn add_plugin_among(&mut self, offer: Offer, searched: &mut Searched) {
        let Offer { root, id, entry, is_cached, mut obstacle } = offer;
        let file = root.join(PLUGIN_FILE);
        let manifest = read_json::<Value>(&file);
        let names_parts =
            ["skills", "commands", "agents", "hooks"].iter().any(|key| !entry[key].is_null());
        let fault = match &manifest {
            Err(cause) => Some(cause.clone()),
            Ok(None) if file.exists() => Some("it is empty".into()),
            Ok(manifest) => manifest.as_ref().and_then(fault),
        };
        let is_doubled = matches!(manifest, Ok(Some(_))) && entry["strict"] == false && names_parts;
        if is_doubled && obstacle.is_none() {
            let cause =
                "its marketplace entry is not strict, and names components beside plugin.json";
            let remedy = "set \"strict\": true in the plugin's entry in marketplace.json";
            let cause = format!("the plugin {id} does not load: {cause}");
            self.notice(NoticeKind::Plugin, &file, cause.clone());
            obstacle = Some(Obstacle::PluginBroken(Reason::new(cause, remedy)));
        }
        if let (Some(cause), None) = (fault, &obstacle) {
            self.notice(NoticeKind::Plugin, &file, format!("the plugin does not load: {cause}"));
            obstacle =
                Some(obstacles::plugin_broken(&id, format!("plugin.json is refused: {cause}")));
        }
        let hooks_file = root.join("hooks/hooks.json");
        let hooks: Value = read_json(&hooks_file).ok().flatten().unwrap_or_default();
        if let (Err(cause), None) = (GUARD_HOOKS.check(&hooks), &obstacle) {
            self.notice(
                NoticeKind::Plugin,
                &hooks_file,
                format!("the plugin does not load: {cause}"),
            );
            obstacle =
                Some(obstacles::plugin_broken(&id, format!("hooks.json is refused: {cause}")));
        }
        let manifest = manifest.ok().flatten().unwrap_or_default();
        let name =
            manifest["name"].as_str().or(id.split('@').next()).unwrap_or_default().to_owned();
        let plugin = Arc::new(Plugin { name, id, root: root.clone(), is_cached });
        self.plugins.extend(obstacle.is_none().then(|| plugin.clone()));
        let scope = Scope::Plugin(plugin);

        let mut lost = Vec::new();
        let mut existing = |value: &Value, key: &str| {
            let is_usable = |path: &Path| path.is_dir() || (key == "commands" && path.is_file());
            let (kept, gone): (Vec<_>, Vec<_>) = paths(value, key)
                .into_iter()
                .partition(|path| is_inside(path) && is_usable(&root.join(path)));
            lost.extend(
                gone.iter()
                    .map(|path| format!("\"{path}\" in \"{key}\" is no folder of the plugin")),
            );
            kept.iter().map(|path| root.join(path).components().collect()).collect::<Vec<PathBuf>>()
        };
        let (mut entry_commands, mut picked) =
            (existing(entry, "commands"), existing(entry, "skills"));
        let is_root = |source: &str| Path::new(source) == Path::new(".");
        let adds = !picked.is_empty();
        let picks = adds && entry["source"].as_str().is_some_and(is_root);
        let mut is_first =
            |path: &Path, purpose| searched.is_first(path, purpose, obstacle.is_some());
        let is_searched = !is_first(&root, Purpose::Root { adds, picks });
        picked.retain(|path| path.join(FILE_NAME).exists() || is_first(path, Purpose::Skills));
        entry_commands.retain(|path| path.is_file() || is_first(path, Purpose::Commands));
        let manifest = if is_searched { Value::Null } else { manifest };
        let default = |key: &'static str| (!is_searched && manifest[key].is_null()).then_some(key);
        let (default_commands, default_workflows) = (default("commands"), default("workflows"));
        let command_paths = [
            Vec::from_iter(default_commands.map(|folder| root.join(folder))),
            existing(&manifest, "commands"),
            entry_commands,
        ];
        let added = existing(&manifest, "skills");

        let mut commands: Vec<_> =
            command_paths.iter().flatten().flat_map(|path| commands_at(path, &scope)).collect();
        for value in [&manifest, entry] {
            commands.extend(mapped_commands(&value["commands"], &root, &scope));
        }
        let has_skills = root.join("skills").exists() || !added.is_empty() || adds;
        let default = if has_skills { root.join("skills") } else { root.clone() };
        let mut defaults = if !is_searched && (has_skills || root.join(FILE_NAME).exists()) {
            skills_at(&default, &scope)
        } else {
            Vec::new()
        };
        let mut skills: Vec<_> =
            added.iter().chain(&picked).flat_map(|path| skills_at(path, &scope)).collect();
        let drop_repeats = |finds: &mut Vec<Find>, others: &[Find]| {
            let loading = others.iter().filter(|other| other.obstacle.is_none());
            let files: HashSet<_> = loading.map(|other| &other.real_path).collect();
            finds.retain(|found| !files.contains(&found.real_path));
        };
        if picks {
            drop_repeats(&mut defaults, &skills);
            skills.extend(defaults.into_iter().map(|found| found.blocked(obstacles::not_picked())));
        } else {
            drop_repeats(&mut skills, &defaults);
            drop_repeats(&mut defaults, &skills);
            skills.splice(..0, defaults);
        }

        if obstacle.is_none() {
            let source = if file.exists() { &file } else { &root };
            lost.into_iter().for_each(|message| self.notice(NoticeKind::Plugin, source, message));
            if !is_searched {
                self.places.extend([root.join("skills"), root.join(".claude-plugin")]);
            }
        }
        let real_root = real(&root);
        let block = |found: Find| match &obstacle {
            Some(obstacle) => found.blocked(obstacle.clone()),
            None if is_cached
                && !found.real_path.starts_with(&real_root)
                && found.real_path.exists() =>
            {
                found.blocked(obstacles::leaves_plugin())
            }
            None => found,
        };
        for folder in default_workflows.into_iter().chain(paths_inside(&manifest, "workflows")) {
            self.workflows
                .extend(folders::workflows(&root.join(folder), &scope).into_iter().map(block));
        }
        self.plugin_commands.extend(commands.into_iter().map(block));
        self.plugin_skills.extend(skills.into_iter().map(block));
    }
}

/// A path of the manifest is a folder of skills, or one skill, which goes by its `name` field.
fn skills_at(folder: &Path, scope: &Scope) -> Vec<Find> {
    let file = folder.join(FILE_NAME);
    if !file.exists() {
        let mut found = folders::skills(folder, scope).found;
        folders::sort_by_name(&mut found);
        return found;
    }
    let mut found = skill_at(&file, &folder_name(folder), scope);
    if let Some(name) = &found.reading.declared_name {
        found.name = skill_name(scope, name);
    }
    found.naming.is_named_by_field = true;
    vec![found]
}

fn command(name: &str, skill: Skill, scope: &Scope) -> Find {
    let real_path = real(&skill.path);
    Find::new(skill_name(scope, "") + name, scope.clone(), Kind::Command, skill, real_path)
}

fn commands_at(path: &Path, scope: &Scope) -> Vec<Find> {
    match folder_name(path).strip_suffix(".md") {
        Some(name) if path.is_file() => vec![command(name, Skill::read(path), scope)],
        _ => folders::commands(path, scope),
    }
}

/// Commands given as `"name": {"source" or "content", "description"}`.
fn mapped_commands(map: &Value, root: &Path, scope: &Scope) -> Vec<Find> {
    let commands = map.as_object().into_iter().flatten().filter_map(|(name, spec)| {
        let skill = match spec["source"].as_str().filter(|source| is_inside(source)) {
            Some(source) => Skill::read(&root.join(source)),
            None => Skill::from_text(
                &root.join(PLUGIN_FILE).join(name),
                spec["content"].as_str()?.into(),
            ),
        };
        let mut found = command(name, skill, scope);
        if let Some(description) = spec["description"].as_str() {
            let text = &found.skill().text;
            let mut frontmatter = Frontmatter::read(text);
            let field = ("description".to_owned(), skill::Value::Text(description.into()));
            frontmatter.fields =
                skill::Value::Map([frontmatter.fields.members(), &[field]].concat());
            found.reading.description =
                summary::of(&frontmatter, frontmatter.body(text), "Custom command");
            found.reading.is_described = true;
        }
        Some(found)
    });
    commands.collect()
}
