//! A skill's old and new name, and what each kind of file that names it becomes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::agent::Found;
use crate::agent::claude::overrides;
use crate::base::disk::real;
use crate::base::json::{self, JsonString};
use crate::base::text::{spliced, spliced_all};
use crate::skill::written::Written;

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
        let old_folder = skill.folder().file_name().unwrap_or_default().to_string_lossy();
        let prefix = skill.name.rfind(':').map_or("", |colon| &skill.name[..=colon]);
        let new = [prefix, new_folder].concat();
        Self { skill, old_folder: old_folder.into(), new_folder, old: &skill.name, new }
    }

    /// `text` with the new name, if it is `opening`, the old name, and then no more of a name.
    pub fn after(&self, opening: &str, text: &str) -> Option<String> {
        let rest = text.strip_prefix(opening)?.strip_prefix(self.old)?;
        let is_end = rest.is_empty() || rest.starts_with([' ', '\n', ')']) || rest == ":*)";
        is_end.then(|| [opening, &self.new, rest].concat())
    }

    /// The new form of `name`, if it is the old name or the old folder's.
    pub fn renamed(&self, name: &str) -> Option<String> {
        let short = || (name == self.old_folder).then(|| self.new_folder.into());
        (name == self.old).then(|| self.new.clone()).or_else(short)
    }

    /// A manifest's `path` from `root` with the new folder, if it leads through the old one.
    fn rerouted(&self, root: &Path, path: &str) -> Option<String> {
        let mut parts: Vec<_> = path.split('/').collect();
        let folder = real(self.skill.folder());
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

pub(super) fn renamed_in_manifest(text: &str, renaming: &Renaming, root: &Path) -> Result<String> {
    let manifest: Value = serde_json::from_str(json::without_bom(text))?;
    json::map_strings(text, |string| {
        renaming.rerouted(&root.join(path_base(&manifest, string)?), &string.value)
    })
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
pub(super) fn renamed_in_settings(
    text: &str,
    renaming: &Renaming,
    keeps_old: bool,
) -> Result<String> {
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
pub(super) fn renamed_in_subagent(text: &str, renaming: &Renaming, is_own: bool) -> String {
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
