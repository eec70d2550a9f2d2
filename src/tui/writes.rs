//! What the user can ask to have written. `ops` plans each write, checks it and applies it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::analysis::{Analysis, Problem};
use crate::agent::claude::overrides::{self, Override, Target};
use crate::agent::{Found, Switch};
use crate::analysis::lint::{self, Diagnostic, Safety};
use crate::analysis::tests::adding::Case;
use crate::library::{Selection, SkillId};
use crate::ops::{self, Plan};

#[derive(Clone)]
pub enum Write {
    CycleSwitch {
        skill: SkillId,
        target: Target,
    },
    SwitchOff {
        names: Vec<String>,
        target: Target,
    },
    SwitchAll {
        selection: Selection,
        switch: Switch,
        target: Target,
    },
    Fit {
        changes: Vec<Override>,
        target: Target,
    },
    AddTest {
        skill: Arc<Found>,
        case: Case,
    },
    /// `version` is the editor's, when the draft was `text`.
    Save {
        base: Arc<Found>,
        text: String,
        version: u64,
    },
    /// A draft that `tune` offered.
    Tune {
        base: Arc<Found>,
        text: String,
    },
    Rename {
        skill: Arc<Found>,
        name: String,
    },
    Create {
        folder: PathBuf,
        name: String,
    },
    Fix {
        skill: SkillId,
        problem: Box<Problem>,
    },
}

pub struct PlannedWrite {
    pub write: Write,
    pub plan: Plan,
    pub warnings: Vec<String>,
    /// Where the skill is before a rename or a move.
    moved_from: Option<PathBuf>,
}

pub struct UndoStep {
    pub undo: ops::Undo,
    /// Where a renamed or moved skill will be again.
    pub skill_path: Option<PathBuf>,
}

impl Write {
    /// For workers only: it reads the disk.
    pub fn plan(&self, analysis: &Analysis) -> Result<PlannedWrite> {
        let library = &analysis.library;
        let (plan, mut warnings, mut moved_from) =
            (Plan::new(library).under(&analysis.lint_options.user), Vec::new(), None);
        let plan = match self {
            &Self::CycleSwitch { skill, target } => {
                let (session, name) =
                    (library.claude(overrides::FEATURE)?, &library.entries[skill].name);
                plan.switch(
                    &[(name, overrides::next(&session.setup.environment, name, target))],
                    target,
                )
            }
            Self::SwitchOff { names, target } => {
                let switches: Vec<_> = names.iter().map(|name| (&**name, Switch::Off)).collect();
                plan.switch(&switches, *target)
            }
            Self::SwitchAll { selection, switch, target } => {
                plan.switch_all(selection, *switch, *target)
            }
            Self::Fit { changes, target } => {
                ensure!(
                    library.scan.source.paths.is_empty(),
                    "A plan is applied to the installed skills, not to a PATH"
                );
                plan.configure(changes, *target)
            }
            Self::AddTest { skill, case } => plan.add_case(skill, case),
            Self::Save { base, text, .. } | Self::Tune { base, text } => {
                plan.save(base, text.clone())
            }
            Self::Rename { skill, name } => {
                moved_from = Some(skill.path.clone());
                plan.rename(skill, name)
            }
            Self::Create { folder, name } => plan.create(folder, name, None),
            Self::Fix { skill, problem } => {
                let key = |it: &Diagnostic| (it.rule, it.path.clone(), it.line, it.column);
                let found = lint::check_one(library, *skill, &analysis.lint_options);
                let fix =
                    found.into_iter().find(|it| key(it) == key(problem)).and_then(|it| it.fix);
                let fix = fix.context("The file has changed, and is being checked again")?;
                if fix.safety == Safety::Unsafe {
                    warnings.push("this fix guesses at what was meant".to_owned());
                }
                let entry = &library.entries[*skill];
                moved_from = Some(entry.path.clone());
                plan.fix(entry, &fix)
            }
        }?;
        warnings.extend_from_slice(plan.warnings());
        let moved_from = moved_from.filter(|_| plan.skill_path().is_some());
        Ok(PlannedWrite { write: self.clone(), plan, warnings, moved_from })
    }
}

impl PlannedWrite {
    /// Whether the user expects its diff, whatever the warnings.
    pub fn is_shown_first(&self) -> bool {
        matches!(
            self.write,
            Write::Fix { .. } | Write::Tune { .. } | Write::Fit { .. } | Write::SwitchAll { .. }
        )
    }

    pub fn needs_confirmation(&self) -> bool {
        self.is_shown_first() || !self.warnings.is_empty()
    }

    pub fn apply(&self) -> Result<UndoStep> {
        Ok(UndoStep { undo: self.plan.apply()?, skill_path: self.moved_from.clone() })
    }
}
