//! A PATH from the command line: a skill, a folder of skills, a project, a plugin or a marketplace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::find::Find;
use super::folders::{self, folder_name, is_plugin, skill_at};
use super::manifest::{self, Offer, Searched, local_source, read_marketplace};
use super::obstacles;
use super::release::MARKETPLACE_FILE;
use super::search::Search;
use crate::agent::{NoticeKind, Obstacle, Scope};
use crate::base::disk::real;
use crate::skill::FILE_NAME;

impl Search {
    pub(super) fn add_path(&mut self, given: &Path, cwd: &Path) -> Result<()> {
        let path: PathBuf = cwd.join(given).components().collect();
        let metadata =
            path.metadata().with_context(|| format!("can't open {}", given.display()))?;
        // A skill goes by its folder's name, which `..` does not tell.
        let path = if path.iter().any(|part| part == "..") { real(&path) } else { path };
        let folder = path.parent().unwrap_or(&path);
        if metadata.is_dir() {
            self.add_folder(&path);
        } else if folder.ends_with(".claude-plugin") {
            self.add_folder(folder.parent().unwrap_or(folder));
        } else {
            self.add_file(&path, folder);
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, folder: &Path) {
        self.places.push(folder.to_owned());
        let name = folder_name(path);
        if folder.ancestors().take(3).any(|up| up.ends_with("commands")) && name != FILE_NAME {
            let commands = folders::commands(folder, &Scope::Path);
            return self.skills.extend(commands.into_iter().filter(|found| found.path == path));
        }
        let found = skill_at(path, &folder_name(folder), &Scope::Path);
        self.skills.push(if name == FILE_NAME {
            found
        } else {
            found.blocked(Obstacle::WrongFileName)
        });
    }

    fn add_folder(&mut self, folder: &Path) {
        let own_file = folder.join(FILE_NAME);
        let has_own_file = own_file.symlink_metadata().is_ok();
        if folder.join(MARKETPLACE_FILE).exists() && self.add_marketplace(folder) {
            return;
        }
        if is_plugin(folder) {
            self.add_checked_out_plugin(folder, &Value::Null, None, &mut Searched::default());
        } else if has_own_file {
            self.add_file(&own_file, folder);
        } else if folder.ends_with(".claude") {
            self.add_collection(&folder.join("skills"));
            self.commands.extend(folders::commands(&folder.join("commands"), &Scope::Path));
        } else {
            let is_collection = |inner: &Path| inner.is_dir() && !inner.join(FILE_NAME).exists();
            let before = self.skills.len();
            if is_collection(&folder.join("skills")) {
                self.add_collection(&folder.join("skills"));
            } else {
                self.add_collection(folder);
            }
            if folder.join(".claude").is_dir() {
                self.add_folder(&folder.join(".claude"));
            }
            if self.skills.len() == before {
                let strays = folders::misplaced(folder, &Scope::Path).into_iter();
                let strays = strays.filter(|found| found.may_be_skill());
                self.skills.extend(strays.map(|found| placed_on_purpose(found, folder)));
            }
        }
    }

    fn add_collection(&mut self, folder: &Path) {
        self.places.push(folder.to_owned());
        let mut contents = folders::skills(folder, &Scope::Path);
        contents.found.retain(|found| found.may_be_skill());
        // A repository that keeps every skill in a category is installed skill by skill.
        let is_installed = folder.ends_with(".claude/skills");
        if !is_installed && contents.found.iter().all(|found| found.obstacle.is_some()) {
            for found in &mut contents.found {
                found.obstacle.take_if(|obstacle| *obstacle == Obstacle::TooDeep(1));
            }
        }
        self.skills.extend(contents.found);
        for root in contents.plugins {
            self.add_checked_out_plugin(&root, &Value::Null, None, &mut Searched::default());
        }
    }

    fn add_checked_out_plugin(
        &mut self,
        root: &Path,
        entry: &Value,
        marketplace: Option<&str>,
        searched: &mut Searched,
    ) {
        let name = entry["name"].as_str().map_or_else(|| folder_name(root), str::to_owned);
        let id = format!("{name}@{}", marketplace.unwrap_or("inline"));
        let offer = Offer { root: root.to_owned(), id, entry, is_cached: false, obstacle: None };
        self.add_plugin_among(offer, searched);
    }

    /// Whether the marketplace offered a plugin from this checkout.
    fn add_marketplace(&mut self, root: &Path) -> bool {
        let file = root.join(MARKETPLACE_FILE);
        self.places.push(root.join(".claude-plugin"));
        let marketplace = read_marketplace(&file).unwrap_or_else(|cause| {
            self.notice(
                NoticeKind::Plugin,
                &file,
                format!("the marketplace does not load: {cause}"),
            );
            Value::Null
        });
        let (mut offered, mut searched) = (false, Searched::default());
        for entry in marketplace["plugins"].as_array().into_iter().flatten() {
            let name = entry["name"].as_str().unwrap_or("without a name");
            let source = local_source(root, &marketplace, entry);
            let is_rooted = entry["source"].as_str().is_none_or(|source| {
                source == "."
                    || source.starts_with("./")
                    || marketplace["metadata"]["pluginRoot"].is_string()
            });
            let fault = manifest::fault(entry).or_else(|| match &source {
                None => entry["source"].is_null().then(|| "it has no \"source\"".into()),
                Some(_) if !is_rooted => {
                    Some(format!("its source {} must start with ./", entry["source"]))
                }
                Some(folder) => (!folder.is_dir())
                    .then(|| format!("its source {} leads nowhere", entry["source"])),
            });
            if let Some(cause) = fault {
                self.notice(
                    NoticeKind::Plugin,
                    &file,
                    format!("the plugin {name} does not load: {cause}"),
                );
            }
            if let Some(source) = source.filter(|source| source.is_dir()) {
                self.add_checked_out_plugin(
                    &source,
                    entry,
                    marketplace["name"].as_str(),
                    &mut searched,
                );
                offered = true;
            }
        }
        // Plugins that share a folder each pass over the others' skills; show each skill once.
        let is_passed_over = |found: &Find| matches!(found.obstacle, Some(Obstacle::NotOffered(_)));
        let picked = self.plugin_skills.iter().filter(|found| !is_passed_over(found));
        let mut shown: HashSet<_> = picked.map(|found| found.real_path.clone()).collect();
        self.plugin_skills
            .retain(|found| !is_passed_over(found) || shown.insert(found.real_path.clone()));
        offered
    }
}

/// A checkout's only skills may be in another agent's folder, or in categories such as
/// `skills/.curated`. Neither is too deep.
fn placed_on_purpose(mut found: Find, checkout: &Path) -> Find {
    let holder = found.folder().parent().and_then(|it| it.strip_prefix(checkout).ok());
    let parts: Vec<_> = holder.into_iter().flatten().filter_map(|part| part.to_str()).collect();
    found.obstacle = match (&found.obstacle, &parts[..]) {
        (Some(Obstacle::TooDeep(_)), ["skills", _]) => None,
        (Some(Obstacle::TooDeep(_)), [agent, skills @ ("skills" | "skill")])
            if agent.starts_with('.') && *agent != ".claude" =>
        {
            Some(obstacles::for_other_agents(&format!("{agent}/{skills}")))
        }
        _ => return found,
    };
    found
}
