//! Gemini CLI's extensions and skills folders, weakest first.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::settings::{Settings, user_folder};
use crate::agent::common::config::{self, texts};
use crate::agent::common::search::{Search, children};
use crate::agent::common::walk::Walk;
use crate::agent::{Discovery, Obstacle, Plugin, Reason, Scope};

/// A SKILL.md in the root itself, and then the folders in descending order.
const WALK: Walk = Walk {
    depth: 1,
    enters_skills: true,
    ignored: &["node_modules"],
    order: |a, b| a.iter().count().cmp(&b.iter().count()).then(b.cmp(a)),
    ..Walk::DEEP
};

pub fn discover(mut search: Search, settings: &Settings) -> Result<Discovery> {
    let environment = &settings.environment;
    let user = user_folder(environment);
    let extensions = user.join(".gemini/extensions");
    let switches = config::read(&extensions.join("extension-enablement.json")).unwrap_or_default();
    for folder in children(&extensions).into_iter().filter(|folder| folder.is_dir()) {
        let (plugin, obstacle) = extension(&folder, &switches, &environment.cwd);
        let root = plugin.root.join("skills");
        search.add_blocked(root, Scope::Plugin(Arc::new(plugin)), &WALK, obstacle.as_ref());
    }
    let untrusted = (!settings.is_trusted).then(|| {
        Obstacle::Startup(Reason::new(
            "a project's skills load only once you trust its folder",
            "start Gemini CLI here and accept its trust question",
        ))
    });
    for (base, scope, obstacle) in
        [(&user, Scope::Personal, None), (&environment.cwd, Scope::Project, untrusted.as_ref())]
    {
        for folder in super::release::PROFILE.project_folders {
            search.add_blocked(base.join(folder), scope.clone(), &WALK, obstacle);
        }
    }
    search.add_paths(&WALK)?;
    Ok(search.finish().0)
}

fn extension(folder: &Path, switches: &Value, cwd: &Path) -> (Plugin, Option<Obstacle>) {
    let install = config::read(&folder.join(".gemini-extension-install.json")).unwrap_or_default();
    let linked = install["source"].as_str().filter(|_| install["type"] == "link");
    let root = linked.map_or(folder, Path::new).to_owned();
    let manifest = config::read(&root.join("gemini-extension.json")).unwrap_or_default();
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = manifest["name"].as_str().unwrap_or(&folder_name).to_owned();
    let is_valid = manifest["name"].is_string()
        && manifest["version"].is_string()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let rule = texts(&switches[&name]["overrides"]).filter(|rule| covers(rule, cwd)).last();
    let obstacle = if !is_valid {
        Some(Obstacle::PluginBroken(Reason::new(
            format!("the extension {name} has no gemini-extension.json that Gemini CLI accepts"),
            "give it one with a version, and a name of letters, digits and hyphens",
        )))
    } else {
        rule.filter(|rule| rule.starts_with('!')).map(|_| {
            let cause = format!("the extension {name} is not enabled here");
            Obstacle::Disabled(Reason::new(cause, format!("run `gemini extensions enable {name}`")))
        })
    };
    (Plugin { id: name.clone(), name, root, is_cached: linked.is_none() }, obstacle)
}

/// A rule is a folder between slashes, with `*` for those below it and `!` to switch off.
fn covers(rule: &str, cwd: &Path) -> bool {
    let cwd = cwd.to_string_lossy().replace('\\', "/");
    let cwd = format!("/{}/", cwd.trim_matches('/'));
    let rule = rule.strip_prefix('!').unwrap_or(rule);
    rule.strip_suffix('*').map_or(rule == cwd, |folder| cwd.starts_with(folder))
}
