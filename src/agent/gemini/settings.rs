//! Gemini CLI's settings, and whether it trusts the working directory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::release::PROFILE;
use crate::agent::common::config::{Layers, members, texts};
use crate::agent::{Environment, Notice};
use crate::base::disk::real;

const SYSTEM_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli"
} else {
    "/etc/gemini-cli"
};

#[derive(Debug)]
pub struct Settings {
    pub environment: Arc<Environment>,
    pub layers: Layers,
    pub is_trusted: bool,
}

/// What stands for `~` in its paths.
pub fn user_folder(environment: &Environment) -> PathBuf {
    environment.path_in("GEMINI_CLI_HOME").unwrap_or_else(|| environment.home.clone())
}

impl Settings {
    pub fn load(environment: Arc<Environment>, notices: &mut Vec<Notice>) -> Self {
        let home = user_folder(&environment).join(".gemini");
        let system = environment.managed_folder(SYSTEM_FOLDER, "gemini");
        let mut layers = Layers::default();
        for path in [
            system.join("system-defaults.json"),
            home.join("settings.json"),
            system.join("settings.json"),
        ] {
            layers.add(path, PROFILE.name, notices);
        }
        let mut rules = Layers::default();
        rules.add(home.join("trustedFolders.json"), PROFILE.name, notices);
        let is_trusted = is_trusted(&environment, &layers, &rules);
        layers.sought.extend(rules.sought);
        if is_trusted {
            layers.add(environment.cwd.join(".gemini/settings.json"), PROFILE.name, notices);
            // The machine's file overrides the project's.
            layers.found.sort_by_key(|layer| layer.path == system.join("settings.json"));
        }
        Self { environment, layers, is_trusted }
    }

    /// The file whose `skills.disabled` has this name, in any case.
    pub fn switched_off_in(&self, name: &str) -> Option<&Path> {
        let is_named = |listed: &str| listed.to_lowercase() == name.to_lowercase();
        let mut lists = self.layers.all("/skills/disabled");
        lists.find(|(list, _)| texts(list).any(is_named)).map(|(_, file)| file)
    }
}

/// Of the rules that cover the working directory, the one with the longest path decides.
fn is_trusted(environment: &Environment, settings: &Layers, rules: &Layers) -> bool {
    match environment.variable("GEMINI_CLI_TRUST_WORKSPACE") {
        _ if environment.variable("GEMINI_RESTRICTED_MODE") == Some("true") => return false,
        Some("false") => return false,
        Some("true") => return true,
        _ if settings.switches_off("/security/folderTrust/enabled").is_some() => return true,
        _ => {}
    }
    let covering = members(rules.get("")).filter(|(path, level)| {
        let folder = Path::new(path).ancestors().nth(usize::from(**level == "TRUST_PARENT"));
        folder.is_some_and(|folder| real(&environment.cwd).starts_with(real(folder)))
    });
    let nearest = covering.rev().max_by_key(|(path, _)| path.len());
    nearest.is_some_and(|(_, level)| level == "TRUST_FOLDER" || level == "TRUST_PARENT")
}
