//! Which files may be written. The user may edit any skill that they name, once warned of what is
//! odd about it. What skilltui works out by itself, such as a fix, stays out of all such files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::Plan;
use crate::agent::{Agent, DEFAULT_AGENT, Found, Scope, ensure_read_alike};
use crate::analysis::lint;
use crate::base::disk::real;
use crate::base::text::names_of;
use crate::library::Library;
use crate::skill::FILE_NAME;

/// Why no fix is made to this skill, if none is.
pub fn off_limits(library: &Library, skill: &Found) -> Option<&'static str> {
    let environment = &library.scan.environment;
    let is_below = |folder: &Path| skill.real_path.starts_with(real(folder));
    // A PATH that is a file allows that file, but not what it links to.
    let is_given = |path: &PathBuf| {
        let given = environment.cwd.join(path);
        let is_manifest = given.parent().is_some_and(|up| up.ends_with(".claude-plugin"));
        let levels = usize::from(given.is_file()) + usize::from(is_manifest);
        given.ancestors().nth(levels).is_some_and(is_below)
    };
    let paths = &library.scan.source.paths;
    let claude = library.claude("its folders").ok();
    let claude = claude.as_ref().map(|session| &session.setup.environment);
    if skill.is_synced {
        Some("it is synced from claude.ai, so edits are lost at the next sync")
    } else if skill.plugin().is_some_and(|plugin| plugin.is_cached)
        || claude.is_some_and(|it| is_below(&it.plugins().join("cache")))
    {
        Some("it is a plugin's cached copy, so edits are lost when the plugin updates")
    } else if skill.scope == Scope::Managed || claude.is_some_and(|it| is_below(&it.managed)) {
        Some("it is managed by your organisation, which may replace it")
    } else if !paths.is_empty() && !paths.iter().any(is_given) {
        Some(match skill.scope {
            Scope::Personal | Scope::Project => "it is outside the given PATH",
            _ => "it is a link that leads out of the given PATH",
        })
    } else if !skill.is_surely_skill() {
        Some("it may be no skill")
    } else {
        None
    }
}

impl Plan {
    /// Admits an edit that the user spelled out.
    pub(super) fn admit_edit(&mut self, skill: &Found) {
        if let Some(cause) = off_limits(&self.library, skill) {
            self.warn(format!("{}: {cause}", self.shorten(&skill.path)));
        }
        self.warn_of_link(&skill.path);
    }

    /// Admits new values, if each agent that the skill is meant for reads them as typed.
    pub(super) fn admit_values(&mut self, path: &Path, before: &str, after: &str) -> Result<()> {
        let Some(folder) =
            path.parent().and_then(Path::file_name).filter(|_| path.ends_with(FILE_NAME))
        else {
            return Ok(());
        };
        let folder = folder.to_string_lossy();
        let agents =
            lint::Options::load_for(&self.library, self.choices.clone(), path).agents(path);
        ensure_read_alike(&agents, &folder, before, after).map_err(|error| {
            anyhow!("{error}. If the skill is not for that agent, leave it out of `agents` under [lint] in the config file")
        })?;
        let hides = |agent: &dyn Agent, text: &str| {
            agent.read_beside(path, agent.read(text.as_bytes(), &folder)).is_manual_only
        };
        if hides(DEFAULT_AGENT, after) && !hides(DEFAULT_AGENT, before) {
            let offering = agents.into_iter().filter(|&agent| !hides(agent, after));
            let names: Vec<_> = offering.map(|agent| agent.profile().name).collect();
            if !names.is_empty() {
                self.warn(format!("{} will still offer the skill to the model", names_of(&names)));
            }
        }
        Ok(())
    }

    /// Admits an edit that skilltui worked out.
    pub(super) fn admit_fix(&mut self, skill: &Found) -> Result<()> {
        if let Some(cause) = off_limits(&self.library, skill) {
            bail!("left alone {}: {cause}", self.shorten(&skill.path));
        }
        self.warn_of_link(&skill.path);
        Ok(())
    }

    /// Admits a file that the user did not name, which must really be in the `folder` that they did.
    pub(super) fn admit_inside(&self, folder: &Path, file: &Path) -> Result<()> {
        let existing = file.ancestors().find(|up| up.exists()).unwrap_or(file);
        ensure!(
            real(existing).starts_with(real(folder)),
            "{} is a link that leads out of {}, so it was left alone",
            self.shorten(existing),
            self.shorten(folder)
        );
        Ok(())
    }

    pub(super) fn warn_of_link(&mut self, file: &Path) {
        if file.is_symlink() {
            let (link, target) = (self.shorten(file), self.shorten(&real(file)));
            self.warn(format!("{link} is a link, so the change goes to {target}"));
        }
    }
}
