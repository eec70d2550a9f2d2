//! `switch` and `undo`: the commands that change settings, and take that back.

use anyhow::Result;
use clap::Args;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::edit::carry_out_undoably;
use super::options::Options;
use super::output::{Ending, Output};
use crate::agent::claude::overrides::{self, Target};
use crate::agent::{Environment, ListedSkill, Switch};
use crate::analysis::budget;
use crate::ops::{self, Plan, journal};

#[derive(Args)]
pub struct Scope {
    /// Write your own settings, for every project, not this project's settings.local.json
    #[arg(long)]
    user: bool,
}

impl Scope {
    pub fn target(&self) -> Target {
        if self.user { Target::User } else { Target::Project }
    }
}

#[derive(Args)]
pub struct SwitchCommand {
    state: Switch,
    /// Names of skills, bundled skills or plugins, or quoted patterns such as 'aws-*'
    #[arg(required_unless_present = "bundled", value_name = "SKILL")]
    skills: Vec<String>,
    /// Every skill that comes with Claude Code
    #[arg(long)]
    bundled: bool,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    scope: Scope,
}

impl SwitchCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, target) = (options.library(&[])?, self.scope.target());
        let session = library.claude(overrides::FEATURE)?;
        // The override of a bundled skill's name would also reach the user's skill that replaces it.
        let is_own = |name: &str| library.entries.iter().any(|it| it.name == name);
        let bundled =
            library.bundled.iter().enumerate().filter(|(_, it)| self.bundled && !is_own(&it.name));
        let mut chosen: FxHashSet<_> = bundled.map(|(at, _)| ListedSkill::Bundled(at)).collect();
        for wanted in &self.skills {
            chosen.extend(library.find_all(wanted)?);
        }
        let selection = library.select(&chosen);
        let plan = || Plan::new(&library).switch_all(&selection, self.state, target);
        let plan = if self.dry_run { plan()? } else { carry_out_undoably(&library, plan)? };
        if options.json {
            let path = target.file(&session.setup.environment)?;
            let plugins: Vec<_> = selection.plugins.iter().map(|it| &it.id).collect();
            out.json(&json!({"path": path.to_string_lossy(), "message": plan.summary(), "skills": selection.skills, "plugins": plugins, "warnings": plan.warnings(), "applied": !self.dry_run}))?;
        } else if self.dry_run {
            plan.warnings().iter().for_each(super::output::tell);
            out.line(format_args!("{}Nothing was written.", plan.diff()))?;
        } else {
            if selection.is_many() && !plan.is_empty() {
                out.line(plan.diff())?;
            }
            out.line(plan.summary())?;
            out.line(budget::summary(&library.reload()?))?;
        }
        Ok(Ending::Fine)
    }
}

#[derive(Args)]
pub struct UndoCommand {
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Leave the last change as it is, so that the next undo reaches the one before it
    #[arg(long, conflicts_with = "dry_run")]
    skip: bool,
}

impl UndoCommand {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let last = journal::last(&Environment::of_this_process()?)?;
        let (summary, mut diff) = (last.summary().to_owned(), String::new());
        if !self.skip {
            let undone = last.undo().and_then(|undo| {
                diff = undo.diff();
                if self.dry_run { Ok(()) } else { ops::uninterrupted(|| undo.apply()) }
            });
            undone.map_err(|error| {
                anyhow::anyhow!(
                    "can't undo \"{summary}\": {error:#}; `skilltui undo --skip` passes over it"
                )
            })?;
        }
        if !self.dry_run {
            last.forget()?;
        }
        let deed = match (self.skip, self.dry_run) {
            (true, _) => "Left as it is",
            (_, true) => "Would undo",
            _ => "Undone",
        };
        if options.json {
            out.json(
                &json!({"change": summary, "diff": diff, "undone": !self.skip && !self.dry_run}),
            )?;
        } else {
            out.line(format_args!("{diff}{deed}: {summary}"))?;
        }
        Ok(Ending::Fine)
    }
}
