//! Edits to Claude Code's settings. A switch never goes to the team's committed file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Plan;
use crate::agent::Switch;
use crate::agent::claude::overrides::{self, Target};
use crate::base::disk::read_text;
use crate::base::json;
use crate::base::text::{counted, line_end};

const GIT_PATTERN: &str = "**/.claude/settings.local.json";

impl Plan {
    /// Gives each named skill its value in `skillOverrides`.
    pub fn switch(mut self, switches: &[(&str, Switch)], target: Target) -> Result<Self> {
        let library = self.library.claude(overrides::FEATURE)?;
        let names: HashSet<_> = switches.iter().map(|(name, _)| *name).collect();
        let mut entries = library.entries.iter();
        if let Some(entry) = entries.find(|it| it.plugin().is_some() && names.contains(&*it.name)) {
            bail!(
                "{} is a plugin's skill, and skillOverrides has no effect on those; disable the plugin with /plugin in Claude Code",
                entry.name
            );
        }
        let values = switches.iter().map(|(name, switch)| (*name, switch.label().into()));
        let path = self.edit_settings(target, |text| {
            json::set_members(text, &[overrides::KEY], values.collect())
        })?;
        let subject = match switches {
            [(name, _), ..] if names.len() == 1 => (*name).to_owned(),
            _ => counted(names.len(), "skill"),
        };
        let state = match switches {
            [(_, first), rest @ ..] if rest.iter().all(|(_, it)| it == first) => first.label(),
            _ => "switched",
        };
        self.summarize(format!("{subject}: {state} in {}", self.shorten(&path)));
        let overridden: Vec<_> = (switches.iter())
            .filter_map(|&(name, switch)| {
                let (other, layer, file) = library.setup.settings.switch(name)?;
                (layer > target.layer() && other != switch).then_some((name, other.label(), file))
            })
            .collect();
        if let [(name, other, file), rest @ ..] = &overridden[..] {
            let mut but =
                format!("but {} overrides it for {name}, with \"{other}\"", self.shorten(file));
            if !rest.is_empty() {
                but +=
                    &format!(", and it is overridden for {}", counted(rest.len(), "other skill"));
            }
            self.summarize(but);
        }
        Ok(self)
    }

    /// Passes the text of a settings file through `edit`, and returns its path.
    fn edit_settings(
        &mut self,
        target: Target,
        edit: impl FnOnce(&str) -> Result<String>,
    ) -> Result<PathBuf> {
        let path = target.file(&self.environment())?;
        let before = self.read(&path)?;
        let text = before.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("{}\n");
        let after =
            edit(text).with_context(|| format!("{} was left alone", self.shorten(&path)))?;
        self.write(&path, before.as_deref(), after)?;
        if target == Target::Project {
            self.warn_of_link(&path);
            if before.is_none()
                && let Err(error) = self.keep_out_of_git(&path)
            {
                self.warn(format!("add {GIT_PATTERN} to your .gitignore, as {error:#}"));
            }
        }
        Ok(path)
    }

    /// Claude Code has git ignore a settings.local.json that it makes, and later keeps personal
    /// permissions there. The repository's own exclude file does that with no change to commit.
    fn keep_out_of_git(&mut self, settings: &Path) -> Result<()> {
        let Some(dot_git) = settings.ancestors().map(|up| up.join(".git")).find(|it| it.exists())
        else {
            return Ok(());
        };
        let git = git_folder(&dot_git).context("git's own folder was not found")?;
        let path = git.join("info/exclude");
        self.admit_inside(&git, &path)?;
        let before = self.read(&path)?;
        let text = before.as_deref().unwrap_or_default();
        if text.lines().any(|line| line == GIT_PATTERN) {
            return Ok(());
        }
        let newline = line_end(text);
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        self.write(&path, before.as_deref(), [text, gap, GIT_PATTERN, newline].concat())
    }
}

/// The folder that holds `info/exclude`. In a worktree or a submodule, `.git` is a file that leads there.
fn git_folder(dot_git: &Path) -> Option<PathBuf> {
    if dot_git.is_dir() {
        return Some(dot_git.to_owned());
    }
    let read = |path: &Path| read_text(path).ok().flatten();
    let own = dot_git.parent()?.join(read(dot_git)?.strip_prefix("gitdir:")?.trim());
    let common = read(&own.join("commondir")).map_or(own.clone(), |path| own.join(path.trim()));
    Some(common).filter(|folder| folder.join("HEAD").is_file())
}
