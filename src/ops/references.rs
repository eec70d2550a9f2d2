//! Takes a rename along to the data that names the skill: settings, manifests, tests and subagents.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use walkdir::WalkDir;

use super::Plan;
use crate::agent::claude::{Found, Layer, Settings, overrides};
use crate::analysis::tester::suite;
use crate::base::disk::real;
use crate::base::json::{self, JsonString};
use crate::base::limits::FOLDER_DEPTH;
use crate::base::text::{spliced, spliced_all};
use crate::skill::written::Written;

/// The keys under which test files name a skill.
const SKILL_KEYS: [&str; 6] =
    ["skill", "skills", "skill_name", "skillName", "expected_skill", "expected_skills"];

pub(super) struct Renaming<'a> {
    pub skill: &'a Found,
    pub old_folder: String,
    new_folder: &'a str,
    /// What Claude calls the skill, with any plugin's prefix.
    pub old: &'a str,
    pub new: String,
}

impl<'a> Renaming<'a> {
    pub fn new(skill: &'a Found, new_folder: &'a str) -> Self {
        let old_folder = skill.skill.folder().file_name().unwrap_or_default().to_string_lossy();
        let prefix = skill.name.rfind(':').map_or("", |colon| &skill.name[..=colon]);
        let new = [prefix, new_folder].concat();
        Self { skill, old_folder: old_folder.into(), new_folder, old: &skill.name, new }
    }

    /// `text` with the new name, if it is `opening`, the old name, and then no more of a name.
    fn after(&self, opening: &str, text: &str) -> Option<String> {
        let rest = text.strip_prefix(opening)?.strip_prefix(self.old)?;
        let is_end = rest.is_empty() || rest.starts_with([' ', '\n', ')']) || rest == ":*)";
        is_end.then(|| [opening, &self.new, rest].concat())
    }

    /// A manifest's `path` from `root` with the new folder, if it leads through the old one.
    fn rerouted(&self, root: &Path, path: &str) -> Option<String> {
        let mut parts: Vec<_> = path.split('/').collect();
        let folder = real(self.skill.skill.folder());
        let is_folder = |&at: &usize| {
            parts[at] == self.old_folder && real(&root.join(parts[..=at].join("/"))) == folder
        };
        let at = (0..parts.len()).find(is_folder)?;
        parts[at] = self.new_folder;
        Some(parts.join("/"))
    }
}

/// Where `name` stands in `text` as a whole name. Chinese prose has no space round one.
pub(super) fn whole_names(text: &str, name: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let ranges = text.match_indices(name).map(|(at, name)| at..at + name.len());
    ranges.filter(move |at| {
        !text[..at.start].ends_with(is_part) && !text[at.end..].starts_with(is_part)
    })
}

impl Plan {
    pub(super) fn follow(&mut self, renaming: &Renaming) {
        self.follow_settings(renaming);
        self.follow_manifests(renaming);
        self.follow_tests(renaming);
        self.follow_subagents(renaming);
    }

    /// Edits a file below `root` that may hold `name`. If that can't be done, the user is told.
    fn follow_in(
        &mut self,
        (root, path): (&Path, &Path),
        name: &str,
        edit: impl FnOnce(&str) -> Result<String>,
    ) {
        let attempt = || {
            // JSON may spell a name in escapes.
            let may_name = |text: &String| text.contains(name) || text.contains("\\u");
            let Some(before) = self.read(path)?.filter(may_name) else { return Ok(()) };
            let after = edit(&before)?;
            if after != before {
                self.admit_inside(root, path)?;
                anyhow::ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
                self.write(path, Some(&before), after)?;
                self.summarize(format!("updated {}", self.shorten(path)));
            }
            anyhow::Ok(())
        };
        if let Err(error) = { attempt }() {
            self.warn(format!("could not follow the rename in {}: {error:#}", self.shorten(path)));
        }
    }

    /// Whether the skill is installed for every project or for this one. Otherwise its name in the
    /// settings is another skill's.
    fn installed_layer(&self, skill: &Found) -> Option<Layer> {
        let (environment, holder) = (self.environment(), real(skill.skill.folder().parent()?));
        let is_in = |claude: &Path| holder.starts_with(real(claude));
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        if is_in(&environment.config) || holder == real(&environment.config.join("skills")) {
            return Some(Layer::User);
        }
        let is_nested = holder.ends_with(".claude/skills") && is_in(project);
        let folders = environment.project_folders("skills");
        (is_nested || folders.iter().any(|it| real(it) == holder)).then_some(Layer::Project)
    }

    /// Whether another skill goes on under the old name, and so needs what names it.
    fn has_namesake(&self, skill: &Found) -> bool {
        let mut others = self.library.entries.iter().filter(|it| it.real_path != skill.real_path);
        others.any(|other| other.name == skill.name && other.obstacle.is_none())
            || self.library.scan.bundled.iter().any(|bundled| bundled.name == skill.name)
    }

    fn follow_settings(&mut self, renaming: &Renaming) {
        let Some(installed) = self.installed_layer(renaming.skill) else { return };
        let Renaming { old, new, .. } = renaming;
        let has_namesake = self.has_namesake(renaming.skill);
        for (layer, path) in Settings::paths(self.environment()) {
            // The user's file also speaks of other projects' skills by this name.
            let keeps_old = has_namesake || (layer == Layer::User && installed != Layer::User);
            let owner = match layer {
                Layer::Managed => Some("your organisation's"),
                Layer::Project if installed == Layer::User => Some("the team's"),
                _ => None,
            };
            self.follow_in((&real(&path), &path), old, |text| {
                let after = renamed_in_settings(text, renaming, keeps_old)?;
                if let Some(owner) = owner.filter(|_| after != text) {
                    anyhow::bail!(
                        "its skillOverrides or permissions name {old}, and the file is {owner}"
                    );
                }
                Ok(after)
            });
        }
        let settings = &self.library.scan.settings;
        if let (None, Some((switch, _, file))) = (settings.switch(old), settings.switch(new)) {
            let (file, switch) = (self.shorten(file), switch.label());
            self.warn(format!("skillOverrides in {file} already sets {new} to \"{switch}\""));
        }
    }

    fn follow_manifests(&mut self, renaming: &Renaming) {
        for root in renaming.skill.skill.folder().ancestors().skip(1) {
            for name in ["plugin.json", "marketplace.json"] {
                let path = root.join(".claude-plugin").join(name);
                self.follow_in((root, &path), &renaming.old_folder, |text| {
                    let manifest: Value = serde_json::from_str(json::without_bom(text))?;
                    json::map_strings(text, |string| {
                        let base = path_base(&manifest, string)?;
                        renaming.rerouted(&root.join(base), &string.value)
                    })
                });
            }
        }
    }

    fn follow_tests(&mut self, renaming: &Renaming) {
        let (library, has_namesake) = (self.library.clone(), self.has_namesake(renaming.skill));
        let others = library.entries.iter().map(|entry| &*entry.found).filter(|other| {
            other.real_path != renaming.skill.real_path
                && !has_namesake
                && other.scope == renaming.skill.scope
        });
        for skill in [renaming.skill].into_iter().chain(others) {
            let (folder, is_own) = (skill.skill.folder(), std::ptr::eq(skill, renaming.skill));
            let mut files = suite::files(skill);
            files.extend(skill.owns_folder().then(|| folder.join("evals/evals.json")));
            for path in files {
                self.follow_in((folder, &path), &renaming.old_folder, |text| {
                    json::map_strings(text, |string| {
                        let names_skill = SKILL_KEYS.contains(&string.key())
                            || (is_own && string.path == ["name"]);
                        match &*string.value {
                            name if names_skill && name == renaming.old => {
                                Some(renaming.new.clone())
                            }
                            name if names_skill && name == renaming.old_folder => {
                                Some(renaming.new_folder.into())
                            }
                            prompt => renaming.after("/", prompt),
                        }
                    })
                });
            }
        }
    }

    /// A subagent's `skills` field names the skills that it preloads.
    fn follow_subagents(&mut self, renaming: &Renaming) {
        let (skill, environment) = (renaming.skill, self.environment());
        let mut folders = environment.project_folders("agents");
        let own: Vec<PathBuf> = match (skill.plugin(), self.installed_layer(skill)) {
            (Some(plugin), _) => vec![plugin.root.join("agents")],
            (None, Some(Layer::User)) => vec![environment.config.join("agents")],
            (None, Some(_)) => std::mem::take(&mut folders),
            (None, None) => return,
        };
        folders
            .extend([environment.config.join("agents")].into_iter().filter(|it| !own.contains(it)));
        let has_namesake = self.has_namesake(skill);
        for folder in own.iter().chain(&folders) {
            let files = WalkDir::new(folder).max_depth(FOLDER_DEPTH).into_iter().flatten();
            for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "md")) {
                self.follow_in((folder, file.path()), &renaming.old_folder, |text| {
                    let is_own = own.contains(folder);
                    let after = renamed_in_subagent(text, renaming, is_own);
                    anyhow::ensure!(
                        after == text || (is_own && !has_namesake),
                        "it preloads {}, which may be another skill of that name",
                        renaming.old
                    );
                    Ok(after)
                });
            }
        }
    }
}

/// The folder, from the manifest's root, that a string starts at if it is a path.
fn path_base(manifest: &Value, string: &JsonString) -> Option<PathBuf> {
    let plugin_root = |source: &str| {
        let root = manifest["metadata"]["pluginRoot"].as_str().filter(|_| !source.starts_with('.'));
        PathBuf::from(root.unwrap_or(""))
    };
    let is_path = matches!(string.key(), "skills" | "commands" | "agents" | "hooks" | "source");
    match &string.path[..] {
        _ if !is_path => None,
        [plugins, _, key] if plugins == "plugins" && key == "source" => {
            Some(plugin_root(&string.value))
        }
        [plugins, index, ..] if plugins == "plugins" => {
            let source = manifest["plugins"][index.parse::<usize>().ok()?]["source"].as_str()?;
            Some(plugin_root(source).join(source))
        }
        _ => Some(PathBuf::new()),
    }
}

/// With `keeps_old`, each entry is copied rather than renamed.
fn renamed_in_settings(text: &str, renaming: &Renaming, keeps_old: bool) -> Result<String> {
    let Renaming { old, new, .. } = renaming;
    let settings: Value = serde_json::from_str(json::without_bom(text))?;
    let switches = &settings[overrides::KEY];
    let mut text = match switches.get(old) {
        None => text.to_owned(),
        Some(switch) if keeps_old || switches.get(new).is_some() => {
            json::set(text, &[overrides::KEY, new], switch)?
        }
        Some(_) => json::rename_member(text, &[overrides::KEY], old, new)?,
    };
    let rule = |string: &JsonString| {
        let is_rule = string.path.len() == 3 && string.path[0] == "permissions";
        renaming.after("Skill(", &string.value).filter(|_| is_rule)
    };
    if !keeps_old {
        return json::map_strings(&text, rule);
    }
    for string in json::strings(&text.clone())? {
        if let Some(rule) = rule(&string) {
            let list = ["permissions", &string.path[1]];
            text = json::push(&text, &list, &Value::from(rule).to_string())?;
        }
    }
    Ok(text)
}

/// In its own plugin, a skill may go by its short name.
fn renamed_in_subagent(text: &str, renaming: &Renaming, is_own: bool) -> String {
    let field = Written::find(text).and_then(|written| written.field("skills").cloned());
    let Some(field) = field else { return text.to_owned() };
    let list = &text[field.value.clone()];
    let short = is_own.then_some((&*renaming.old_folder, renaming.new_folder));
    let mut renamed = list.to_owned();
    for (old, new) in [(renaming.old, &*renaming.new)].into_iter().chain(short) {
        let is_item = |at: &Range<usize>| {
            let is_joined = |c: char| c == ':' || c.is_alphanumeric();
            !renamed[..at.start].ends_with(is_joined) && !renamed[at.end..].starts_with(is_joined)
        };
        renamed =
            spliced_all(&renamed, whole_names(&renamed, old).filter(is_item).map(|at| (at, new)));
    }
    spliced(text, field.value, &renamed)
}
