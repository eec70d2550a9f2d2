//! `set`, `switch` and `new`: the commands that write.

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::output::tell;
use super::{Ending, Options, Output};
use crate::agent::claude::overrides::{self, Target};
use crate::agent::claude::{Environment, Switch};
use crate::skill::written::Typed;
use crate::skill::{FILE_NAME, create, edit, keys};

#[derive(Args)]
pub struct Set {
    /// A skill's name or path
    skill: String,
    /// The field, such as description or metadata.version
    key: String,
    /// Its new value, which Claude Code will read exactly as typed
    #[arg(required_unless_present = "remove", allow_hyphen_values = true)]
    value: Option<String>,
    /// Take the value as YAML, for a list or a map
    #[arg(long)]
    yaml: bool,
    /// Remove the field
    #[arg(long, conflicts_with_all = ["value", "yaml"])]
    remove: bool,
    /// When setting name, rename the skill's folder too
    #[arg(long, conflicts_with = "remove")]
    rename: bool,
}

impl Set {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entry) = options.skill(&self.skill)?;
        let (entry, key) = (&library.entries[entry], &self.key);
        let skill = &entry.skill;
        // Refuses a file that can't be edited before anything is said about its frontmatter.
        skill.change_to(String::new())?;
        let change = skill.change_to(match self.value.clone() {
            Some(value) => edit::set(
                &skill.text,
                key,
                &if self.yaml { Typed::Yaml(value) } else { Typed::Text(value) },
            )?,
            None => edit::remove(&skill.text, key)?,
        })?;
        let new_name = self
            .value
            .as_deref()
            .filter(|name| key == "name" && entry.owns_folder() && !skill.folder().ends_with(name));
        let folder_name = new_name.filter(|_| self.rename);
        if let Some(name) = folder_name {
            // A name that the folder can't have is refused before anything is saved.
            create::renamed_folder(skill.folder(), name)?;
        }
        change.save()?;
        let path = match folder_name {
            Some(name) => create::rename_folder(skill.folder(), name)?.join(FILE_NAME),
            None => skill.path.clone(),
        };
        if options.json {
            let changed = change.before != change.after;
            let before = skill.frontmatter.text(key);
            out.json(&json!({"path": path.to_string_lossy(), "key": key, "before": before, "value": self.value, "changed": changed}))?;
        } else if change.before == change.after {
            out.line(format_args!("{key} already has that value"))?;
        } else {
            out.line(change.diff().trim_end())?;
        }
        entry.edit_caveat().into_iter().for_each(tell);
        if new_name.is_some() && !self.rename {
            tell(format_args!(
                "Claude still calls the skill {}, after its folder; --rename renames that too",
                entry.name
            ));
        }
        if !self.remove && keys::known(key.split('.').next().unwrap_or(key)).is_none() {
            tell(format_args!("Claude Code does not know the key {key}, and ignores it"));
        }
        Ok(Ending::Fine)
    }
}

#[derive(Args)]
pub struct SwitchCommand {
    state: Switch,
    /// The skills' names
    #[arg(required = true, value_name = "SKILL")]
    skills: Vec<String>,
    /// Write your own settings, for every project, not this project's settings.local.json
    #[arg(long)]
    user: bool,
}

impl SwitchCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let library = options.heads(&[])?;
        let entries =
            self.skills.iter().map(|skill| library.find(skill)).collect::<Result<Vec<_>>>()?;
        let target = if self.user { Target::User } else { Target::Project };
        let switched = overrides::plan(&library, &entries, self.state, target)?;
        switched.change.save()?;
        if options.json {
            out.json(&json!({"path": switched.change.path.to_string_lossy(), "message": switched.message}))?;
        } else {
            out.line(switched.message)?;
            out.line(super::list::budget_line(&library.reload()?))?;
        }
        Ok(Ending::Fine)
    }
}

#[derive(Args)]
pub struct New {
    /// Lower-case letters, digits and hyphens
    name: String,
    /// What it does and when to use it
    #[arg(long)]
    description: Option<String>,
    /// Create it in this project's .claude/skills, not among your personal skills
    #[arg(long)]
    project: bool,
}

impl New {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let environment = Environment::of_this_process()?;
        let folder = match (&options.path[..], self.project) {
            ([], false) => environment.config.join("skills"),
            ([], true) => environment.repository.unwrap_or(environment.cwd).join(".claude/skills"),
            ([path], false) => environment.cwd.join(path),
            _ => bail!("name one place for the new skill: --project, or one --path"),
        };
        let path = create::new_skill(&folder, &self.name, self.description.as_deref())?;
        if options.json {
            out.json(&json!({"path": path.to_string_lossy()}))?;
        } else {
            out.line(path.display())?;
        }
        Ok(Ending::Fine)
    }
}
