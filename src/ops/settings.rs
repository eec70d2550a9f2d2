//! Edits to Claude Code's settings. A switch never goes to the team's committed file.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Plan;
use crate::agent::claude::overrides::{self, Override, PluginManifests, Target};
use crate::agent::{Plugin, Switch};
use crate::base::disk::read_text;
use crate::base::json;
use crate::base::text::{counted, line_end};
use crate::library::Selection;

const GIT_PATTERN: &str = "**/.claude/settings.local.json";

impl Plan {
    /// Gives each named skill its value in `skillOverrides`.
    pub fn switch(self, switches: &[(&str, Switch)], target: Target) -> Result<Self> {
        let changes = switches.iter().map(|&(name, switch)| Override::Skill(name.into(), switch));
        self.configure(&changes.collect::<Vec<_>>(), target)
    }

    /// Switches many at once, and warns of what goes with them.
    pub fn switch_all(
        mut self,
        selection: &Selection,
        switch: Switch,
        target: Target,
    ) -> Result<Self> {
        let library = self.library.clone();
        let session = library.claude(overrides::FEATURE)?;
        let mut changes: Vec<_> =
            selection.skills.iter().map(|name| Override::Skill(name.clone(), switch)).collect();
        let manifests = std::cell::LazyCell::new(|| PluginManifests::read(&session.setup));
        for plugin in &selection.plugins {
            ensure!(
                matches!(switch, Switch::On | Switch::Off),
                "the plugin {} can only be switched on or off, as a whole",
                plugin.id
            );
            changes.push(Override::Plugin(plugin.id.clone(), switch == Switch::On));
            let others = manifests.goes_with(plugin);
            if switch == Switch::Off && !others.is_empty() {
                self.warn(format!("switching off {} also stops {}", plugin.id, others.join(", ")));
            }
        }
        for plugin in &selection.partial_plugins {
            ensure!(!changes.is_empty(), whole_only(plugin));
            self.warn(format!("{}, so they are left alone", whole_only(plugin)));
        }
        if matches!(switch, Switch::Off | Switch::UserOnly) {
            let after = library.assuming(|it| changes.iter().for_each(|change| change.assume(it)));
            let mut lost: Vec<_> = after.needed().into_iter().collect();
            lost.retain(|&id| library.entries[id].status != after.entries[id].status);
            lost.retain(|&id| !after.entries[id].status.is_in_listing());
            lost.sort();
            let lost: Vec<_> = lost.iter().map(|&id| &*library.entries[id].name).collect();
            if !lost.is_empty() {
                self.warn(format!("a subagent or another skill needs {}", lost.join(", ")));
            }
        }
        self.configure(&changes, target)
    }

    /// Writes each value, and says which of them a stronger file overrides.
    pub fn configure(mut self, changes: &[Override], target: Target) -> Result<Self> {
        let session = self.library.claude(overrides::FEATURE)?;
        ensure!(!changes.is_empty(), "there is nothing to change");
        let skills = changes.iter().filter(|it| matches!(it, Override::Skill(..)));
        let names: HashSet<_> = skills.map(Override::subject).collect();
        let mut named = session.entries.iter().filter(|it| names.contains(&*it.name));
        if let Some(plugin) = named.find_map(|it| it.plugin()) {
            bail!(whole_only(plugin));
        }
        let mut sections: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for change in changes {
            sections.entry(change.section()).or_default().push((change.subject(), change.value()));
        }
        let path = self.edit_settings(target, |text| {
            let set = |text: String, (keys, values)| json::set_members(&text, keys, values);
            sections.into_iter().try_fold(text.to_owned(), set)
        })?;
        self.summarize(format!("{} in {}", summary(changes), self.shorten(&path)));
        let overruled = |it: &Override| it.overruled(&session.setup.settings, target);
        let overridden: Vec<_> =
            changes.iter().filter_map(|it| Some((it, overruled(it)?))).collect();
        if let [(change, (file, other)), rest @ ..] = &overridden[..] {
            let (file, subject) = (self.shorten(file), change.subject());
            let mut but = format!("but {file} overrides it for {subject}, with {other}");
            if !rest.is_empty() {
                but += &format!(", and it is overridden for {}", counted(rest.len(), "other"));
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

fn whole_only(Plugin { id, .. }: &Plugin) -> String {
    format!(
        "skillOverrides has no effect on a plugin's skills: those of {id} are switched only all together, as with `skilltui switch off {id}`"
    )
}

/// `pdf: off`, or `3 skills: name-only, blog@shop: off`.
fn summary(changes: &[Override]) -> String {
    let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for change in changes {
        let noun = if matches!(change, Override::Plugin(..)) { "plugin" } else { "skill" };
        kinds.entry((change.label(), noun)).or_default().insert(change.subject());
    }
    let phrases = kinds.into_iter().map(|((state, noun), subjects)| match subjects.first() {
        Some(only) if subjects.len() == 1 => format!("{only}: {state}"),
        _ => format!("{}: {state}", counted(subjects.len(), noun)),
    });
    phrases.collect::<Vec<_>>().join(", ")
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
