//! Claude Code's own reasons for not loading a skill, in words.

use std::path::Path;

use super::{ClaudeEnvironment, Settings};
use crate::agent::{Obstacle, Reason};

pub fn bad_name(cause: &str) -> Obstacle {
    Obstacle::Skipped(Reason::new(cause, "rename it"))
}

pub fn for_other_agents(folder: &str) -> Obstacle {
    Obstacle::Elsewhere(Reason::new(
        format!("it is only in {folder}, which Claude Code does not read"),
        "link its folder into .claude/skills",
    ))
}

pub fn wrong_folder(wrong: &str, right: &str) -> Obstacle {
    let cause = format!("it is in {wrong}, where Claude Code does not look");
    Obstacle::Skipped(Reason::new(cause, format!("move it into {right}")))
}

/// `instead` is the file that seems meant as the skill's.
pub fn no_skill_file(instead: Option<&str>) -> Obstacle {
    Obstacle::Skipped(match instead {
        Some(file) => Reason::new(
            format!("its folder has no SKILL.md, and Claude Code does not read {file}"),
            "write a SKILL.md there, with a description in its frontmatter and the instructions below",
        ),
        None => Reason::new(
            "its folder is empty",
            "write a SKILL.md there or, if it is a submodule, run `git submodule update --init`",
        ),
    })
}

pub fn plugin_disabled(id: &str, settings: &Settings, environment: &ClaudeEnvironment) -> Obstacle {
    let cause = format!("the plugin {id} is not enabled");
    let shorten = |file| environment.shorten(file);
    Obstacle::Disabled(
        match (settings.plugin_file(id).map(shorten), settings.refused_with(id).map(shorten)) {
            (Some(file), _) => Reason::new(
                format!("{cause}: enabledPlugins in {file} switches it off"),
                format!("set \"{id}\" to true in {file}"),
            ),
            (None, Some(file)) => Reason::new(
                format!("{cause}, as Claude Code ignores all of {file}"),
                format!("repair {file}; `skilltui lint` shows the place"),
            ),
            (None, None) => Reason::new(cause, format!("run `/plugin enable {id}` in Claude Code")),
        },
    )
}

/// A plugin that does not load until it is installed.
pub fn plugin_absent(id: &str, cause: &str) -> Obstacle {
    let remedy = format!("run `/plugin install {id}` in Claude Code");
    Obstacle::PluginBroken(Reason::new(format!("the plugin {id} {cause}"), remedy))
}

pub fn plugin_untrusted() -> Obstacle {
    Obstacle::Startup(Reason::new(
        "a project's plugin loads only once you trust the project",
        "start Claude Code here and accept its trust question",
    ))
}

pub fn plugin_elsewhere() -> Obstacle {
    Obstacle::Startup(Reason::new(
        "a project's plugin loads only when Claude Code starts in the folder that holds its .claude",
        "start Claude Code there",
    ))
}

pub fn bare_mode(variable: &str) -> Obstacle {
    let cause = format!("with {variable} set, Claude Code loads no skill of yours");
    Obstacle::Startup(Reason::new(cause, format!("unset {variable}")))
}

pub fn only_plugins(policy: &Path) -> Obstacle {
    Obstacle::Skipped(Reason::new(
        format!(
            "strictPluginOnlyCustomization in {} allows only plugins' skills",
            policy.display()
        ),
        "install it as a plugin, or ask whoever manages this machine",
    ))
}

pub fn sync_off(setting: String) -> Obstacle {
    Obstacle::Disabled(Reason::new(
        format!("it is synced from claude.ai, and {setting} switches that off"),
        "remove that, or keep a copy of the skill in your own skills folder",
    ))
}

pub fn plugin_broken(id: &str, cause: String) -> Obstacle {
    let cause = format!("the plugin {id} does not load: {cause}");
    Obstacle::PluginBroken(Reason::new(cause, "fix the plugin, or install it again"))
}

pub fn leaves_plugin() -> Obstacle {
    let cause = "it is a link that leads out of its plugin";
    Obstacle::Skipped(Reason::new(cause, "put the skill itself in the plugin"))
}

pub fn not_picked() -> Obstacle {
    Obstacle::NotOffered(Reason::new(
        "the marketplace entry picks other skills",
        "add its folder to \"skills\" in the plugin's marketplace entry",
    ))
}
