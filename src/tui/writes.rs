//! What the user asks to have written, each time with a way to undo it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::analysis::SkillId;
use crate::agent::claude::overrides::{self, Target};
use crate::agent::claude::{Found, Library, Switch};
use crate::analysis::lint::Fix;
use crate::analysis::tester::suite::{self, Case};
use crate::base::disk::{self, Change};
use crate::skill::create;

#[derive(Clone)]
pub enum Undo {
    Change(Change),
    Fix(Fix),
    /// A new skill: its file, and then its folder if that is empty.
    Creation(Change),
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Undo {
    /// Returns the file or folder that is as it was.
    pub fn apply(&self) -> Result<PathBuf> {
        match self {
            Self::Change(change) => change.reversed().save().map(|()| change.path.clone()),
            Self::Fix(fix) => fix.reversed().save().map(|()| fix.path().to_owned()),
            Self::Creation(change) => {
                change.reversed().save()?;
                change.path.parent().map(fs::remove_dir);
                Ok(change.path.clone())
            }
            Self::Rename { from, to } => {
                ensure!(from.symlink_metadata().is_err(), "{} exists again", from.display());
                fs::rename(to, from).with_context(|| format!("can't rename {}", to.display()))?;
                Ok(from.clone())
            }
        }
    }
}

#[derive(Clone)]
pub enum Write {
    CycleSwitch { skill: SkillId, target: Target },
    SwitchOff { skills: Vec<SkillId>, target: Target },
    AddTest { skill: Arc<Found>, case: Case },
    Save { base: Arc<Found>, text: String, version: u64 },
    Rename { from: PathBuf, name: String },
    Create { folder: PathBuf, name: String },
    Fix(Fix),
}

impl Write {
    /// Returns what to tell the user, and how to undo it.
    pub fn apply(&self, library: &Library) -> Result<(String, Undo)> {
        let shorten = |path| library.scan.environment.shorten(path);
        let switch = |skills: &[SkillId], switch, target| {
            let switched = overrides::plan(library, skills, switch, target)?;
            switched.change.save()?;
            Ok((switched.message, Undo::Change(switched.change)))
        };
        match self {
            &Self::CycleSwitch { skill, target } => {
                switch(&[skill], overrides::next(library, skill, target), target)
            }
            Self::SwitchOff { skills, target } => switch(skills, Switch::Off, *target),
            Self::AddTest { skill, case } => {
                let change = suite::add(skill, case)?;
                change.save()?;
                let verdict = if case.should_trigger { "should fire" } else { "should not fire" };
                let file = library.scan.environment.shorten(&change.path);
                let caveat = skill.edit_caveat().map_or_else(String::new, |it| format!("; {it}"));
                Ok((
                    format!("{} {verdict}: saved in {file}{caveat}", skill.name),
                    Undo::Change(change),
                ))
            }
            Self::Save { base, text, .. } => {
                let change = base.skill.change_to(text.clone())?;
                change.save()?;
                Ok((format!("Saved {}", shorten(&base.skill.path)), Undo::Change(change)))
            }
            Self::Rename { from, name } => {
                let undo =
                    Undo::Rename { from: from.clone(), to: create::rename_folder(from, name)? };
                Ok((format!("Renamed the folder to {name}"), undo))
            }
            Self::Create { folder, name } => {
                let path = create::new_skill(folder, name, None)?;
                let change = Change { after: disk::read_text(&path)?, before: None, path };
                Ok((format!("Created {name} in {}", shorten(folder)), Undo::Creation(change)))
            }
            Self::Fix(fix) => {
                fix.save()?;
                Ok((format!("Fixed: {}", fix.title), Undo::Fix(fix.clone())))
            }
        }
    }
}
