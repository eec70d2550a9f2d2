//! `set` and `new`, and how every command applies a plan.

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::output::tell;
use super::output::{Ending, Output};
use crate::agent::claude::Frontmatter;
use crate::config::Config;
use crate::library::Library;
use crate::ops::{self, Plan, Stale, Undo, journal};

use crate::skill::written::Typed;

/// Each lost race means that another writer won, so this many writers at once all land.
const MOST_ATTEMPTS: usize = 100;

/// Tells of a plan's warnings and applies it. If another writer got there first, it plans again.
fn carry_out(plan: impl Fn() -> Result<Plan>) -> Result<(Plan, Undo)> {
    let mut attempt = 1;
    loop {
        let plan = plan()?;
        plan.warnings().iter().filter(|_| attempt == 1).for_each(tell);
        match ops::uninterrupted(|| plan.apply()) {
            Err(error) if error.is::<Stale>() && attempt < MOST_ATTEMPTS => attempt += 1,
            outcome => return outcome.map(|undo| (plan, undo)),
        }
    }
}

/// The same, and `undo` can take it back.
pub fn carry_out_undoably(library: &Library, plan: impl Fn() -> Result<Plan>) -> Result<Plan> {
    let (plan, undo) = carry_out(plan)?;
    if let Err(error) = journal::record(&undo, &library.scan.environment) {
        tell(format_args!("`skilltui undo` will not know of this change: {error:#}"));
    }
    Ok(plan)
}

#[derive(Args)]
pub struct Set {
    /// A skill's name or path
    skill: String,
    /// The field, such as description or metadata.version
    key: String,
    /// Its new value, which the agent will read exactly as typed
    #[arg(required_unless_present = "remove", allow_hyphen_values = true)]
    value: Option<String>,
    /// Take the value as YAML, for a list or a map
    #[arg(long)]
    yaml: bool,
    /// Remove the field
    #[arg(long, conflicts_with_all = ["value", "yaml"])]
    remove: bool,
    /// When setting name, rename the skill's folder too, and what names the skill
    #[arg(long, conflicts_with = "remove")]
    rename: bool,
}

impl Set {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entry) = options.skill(&self.skill)?;
        library.ensure_one_file(&self.skill)?;
        let (entry, key) = (&library.entries[entry], &self.key);
        ensure!(!self.rename || key == "name", "--rename goes only with the key `name`");
        let value = self.value.clone().map(if self.yaml { Typed::Yaml } else { Typed::Text });
        let new_name =
            (self.value.as_deref()).filter(|name| key == "name" && !entry.folder().ends_with(name));
        let choices = Config::load()?.lint;
        let before = Frontmatter::read(&entry.skill().text);
        let (plan, _) = carry_out(|| {
            let plan = Plan::new(&library).under(&choices).set(entry, key, value.as_ref())?;
            match new_name {
                Some(name) if self.rename => plan.rename(entry, name),
                _ => Ok(plan),
            }
        })?;
        if options.json {
            let path = plan.skill_path().unwrap_or(&entry.path).to_string_lossy();
            let fields = &before.fields;
            let nested = || key.split('.').try_fold(fields, |map, key| map.get(key));
            let before = fields.get(key).or_else(nested).map(ToString::to_string);
            out.json(&json!({"path": path, "key": key, "before": before.filter(|text| !text.is_empty()), "value": self.value, "changed": !plan.is_empty(), "warnings": plan.warnings()}))?;
        } else if plan.is_empty() {
            out.line(format_args!("{key} already has that value"))?;
        } else {
            out.line(plan.diff().trim_end())?;
        }
        if new_name.is_some()
            && !self.rename
            && entry.owns_folder()
            && library.profile().names_by_folder
        {
            tell(format_args!(
                "{} still calls the skill {}, after its folder; --rename renames that too",
                library.profile().reader,
                entry.name
            ));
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
    /// Create it in this project's skills folder, not among your personal skills
    #[arg(long)]
    project: bool,
}

impl New {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let library = options.load(Default::default())?;
        let [personal, project] = library.new_skill_folders();
        let folder = match (&options.path[..], self.project) {
            ([], false) => personal,
            ([], true) => project,
            ([path], false) => library.scan.environment.cwd.join(path),
            _ => bail!("name one place for the new skill: --project, or one --path"),
        };
        let (description, choices) = (self.description.as_deref(), Config::load()?.lint);
        let (plan, _) = carry_out(|| {
            Plan::new(&library).under(&choices).create(&folder, &self.name, description)
        })?;
        let path = plan.skill_path().unwrap_or(&folder);
        if options.json {
            out.json(&json!({"path": path.to_string_lossy()}))?;
        } else {
            out.line(path.display())?;
        }
        Ok(Ending::Fine)
    }
}
