//! Operations on a skill's own file: setting a field, saving a draft, creating, and fixing.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Plan;
use crate::agent::edit;
use crate::agent::{Found, Kind};
use crate::analysis::lint::{self, Action, Fix};
use crate::base::limits::SKILL_FILE_BYTES;
use crate::skill::written::{Typed, Written};
use crate::skill::{FILE_NAME, create, keys};

impl Plan {
    /// Sets a field in the file as it is now, or with `None` removes it. `a.b` is a key in a map.
    pub fn set(mut self, skill: &Found, key: &str, value: Option<&Typed>) -> Result<Self> {
        let path = &skill.path;
        let before = self.read(path)?.with_context(|| format!("{} is gone", path.display()))?;
        self.ensure_frontmatter_is_found(skill, &before)?;
        let after = match value {
            Some(value) => edit::set(&before, key, value)?,
            None => edit::remove(&before, key)?,
        };
        self.admit_values(path, &before, &after)?;
        let has_warned = self.warn_of_new_faults(skill, key, [&before, &after]);
        let is_unknown = keys::known(key.split('.').next().unwrap_or(key)).is_none();
        if value.is_some() && is_unknown && !has_warned {
            let agent = self.library.profile().name;
            self.warn(format!("{agent} does not know the key {key}, and ignores it"));
        }
        self.admit_edit(skill);
        self.write_skill(path, &before, after)?;
        let verb = if value.is_some() { "Set" } else { "Removed" };
        self.summarize(format!("{verb} {key} in {}", self.shorten(path)));
        Ok(self)
    }

    /// Saves a draft that was made from `base`, provided that the file still holds that text.
    pub fn save(mut self, base: &Found, draft: String) -> Result<Self> {
        let (path, before) = (&base.path, &base.skill().text);
        base.skill().ensure_editable()?;
        let is_stacked = draft.ends_with(before.trim_start_matches('\u{feff}'))
            && Written::find(&draft).is_some_and(|written| written.is_closed);
        if is_stacked && draft != *before {
            self.ensure_frontmatter_is_found(base, before)?;
        }
        self.admit_values(path, before, &draft)?;
        self.admit_edit(base);
        self.write_skill(path, before, draft)?;
        self.summarize(format!("Saved {}", self.shorten(path)));
        Ok(self)
    }

    /// Makes a minimal valid skill in `skills_folder`.
    pub fn create(
        mut self,
        skills_folder: &Path,
        name: &str,
        description: Option<&str>,
    ) -> Result<Self> {
        create::check_folder_name(name)?;
        let folder = skills_folder.join(name);
        ensure!(folder.symlink_metadata().is_err(), "{} already exists", self.shorten(&folder));
        if self.library.scan.places.iter().any(|place| place == skills_folder) {
            self.warn_of_namesakes(name);
        }
        let path = folder.join(FILE_NAME);
        let text = template(name, description)?;
        self.admit_values(&path, "", &text)?;
        self.write(&path, None, text)?;
        self.summarize(format!("Created {name} in {}", self.shorten(skills_folder)));
        self.skill_path = Some(path);
        Ok(self)
    }

    /// Makes a fix that lint offered for this skill, unless the skill is [`super::off_limits`].
    pub fn fix(mut self, skill: &Found, fix: &Fix) -> Result<Self> {
        self.admit_fix(skill)?;
        match &fix.action {
            Action::Edit(patch) => {
                self.write_skill(&patch.base.path, &patch.base.text, patch.applied())?;
            }
            Action::Move { from, to } => {
                self.relocate(from, to)?;
                let is_file = *from == skill.path;
                self.skill_path = Some(if is_file { to.clone() } else { to.join(FILE_NAME) });
            }
        }
        self.summarize(format!("Fixed: {}", fix.title));
        Ok(self)
    }

    /// Whether the edit gives lint something new to say. The caller may rename the folder next, so
    /// nothing is said of a name's likeness to it.
    fn warn_of_new_faults(&mut self, skill: &Found, key: &str, texts: [&str; 2]) -> bool {
        let library = self.library.clone();
        let options = lint::Options::load_for(&library, self.choices.clone(), &skill.path);
        let [before, after] = texts.map(|text| library.draft_of(skill, text.into()));
        let mut faults = lint::introduced(&library, [&before, &after], &options);
        faults.retain(|fault| fault.rule.name != "name-mismatch");
        for lint::Diagnostic { message, remedy, .. } in &faults {
            self.warn(if key == "name" { message.clone() } else { format!("{message}; {remedy}") });
        }
        !faults.is_empty()
    }

    pub(super) fn warn_of_namesakes(&mut self, name: &str) {
        let mut entries = self.library.entries.iter();
        if let Some(other) = entries.find(|it| it.name == name && it.status.is_loaded()) {
            let other = self.shorten(&other.path);
            self.warn(format!("{other} is called {name} too, and only one of the two will load"));
        }
    }

    fn write_skill(&mut self, path: &Path, before: &str, after: String) -> Result<()> {
        let is_loadable = after.len() as u64 <= SKILL_FILE_BYTES;
        ensure!(is_loadable, "the file would be too large for Claude Code to load");
        self.write(path, Some(before), after)
    }

    /// A field that is set above a misplaced frontmatter would stack a second one on it.
    fn ensure_frontmatter_is_found(&self, skill: &Found, text: &str) -> Result<()> {
        let path = self.shorten(&skill.path);
        ensure!(skill.kind != Kind::Workflow, "{path} is a script; edit the `meta` in it by hand");
        let Some(fault) =
            lint::lost_frontmatter(&self.library, &self.library.draft_of(skill, text.into()))
        else {
            return Ok(());
        };
        let how = if fault.fix.is_some() { ", which lint can do" } else { "" };
        bail!(
            "{} was left alone: on line {}, {}. First {}{how}",
            self.shorten(&skill.path),
            fault.line,
            fault.message,
            fault.remedy
        )
    }
}

/// The text of a minimal valid skill.
fn template(name: &str, description: Option<&str>) -> Result<String> {
    let topic = name.replace('-', " ");
    let draft = format!("Handles {topic} tasks. Use when the user asks about {topic}.");
    let text = format!("# {name}\n\nWrite the steps that the agent should follow.\n");
    let text = edit::set(&text, "name", &Typed::Text(name.into()))?;
    edit::set(&text, "description", &Typed::Text(description.unwrap_or(&draft).into()))
}
