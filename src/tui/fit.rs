//! The Fit view's state: the plan, and what the user has changed about it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::agent::claude::overrides::Target;
use crate::analysis::fit::{Basis, FitReport, Step, Wishes};

#[derive(Clone)]
pub enum Planning {
    /// How many skills have been tried, and of how many.
    Running(usize, usize),
    Done(Arc<FitReport>),
    Refused(String),
}

#[derive(Clone)]
pub struct FitState {
    pub planning: Planning,
    pub wishes: Arc<Wishes>,
    /// Rises whenever a new plan is wanted.
    pub version: u64,
    /// By subject, so that they stay unticked when a change on disk brings a new plan.
    unticked: Arc<FxHashSet<String>>,
}

impl Default for FitState {
    fn default() -> Self {
        Self {
            planning: Planning::Running(0, 0),
            wishes: Arc::default(),
            version: 0,
            unticked: Arc::default(),
        }
    }
}

impl FitState {
    pub fn report(&self) -> Option<&FitReport> {
        match &self.planning {
            Planning::Done(report) => Some(report),
            _ => None,
        }
    }

    pub fn receive(&mut self, planning: Planning) {
        self.planning = planning;
        if !self.unticked.is_empty() {
            self.retick();
        }
    }

    pub fn invalidate(&mut self) {
        self.planning = Planning::Running(0, 0);
        self.version += 1;
    }

    /// Ticks these steps or, if all of them are ticked, unticks them.
    pub fn toggle(&mut self, is_meant: impl Fn(usize, &Step) -> bool) {
        let Planning::Done(report) = &self.planning else { return };
        let meant = report.steps.iter().enumerate().filter(|(at, step)| is_meant(*at, step));
        let (are_ticked, unticked) =
            (meant.clone().all(|it| it.1.is_ticked), Arc::make_mut(&mut self.unticked));
        for (_, step) in meant {
            let subject = step.change.subject();
            _ = if are_ticked { unticked.insert(subject.into()) } else { unticked.remove(subject) };
        }
        self.retick();
    }

    fn retick(&mut self) {
        if let Planning::Done(report) = &mut self.planning {
            Arc::make_mut(report).tick(|step| !self.unticked.contains(step.change.subject()));
        }
    }

    /// Asks for a plan that does without the unticked steps. With none unticked, it starts afresh.
    pub fn plan_again(&mut self) {
        let Planning::Done(report) = &self.planning else { return };
        let wishes = Arc::make_mut(&mut self.wishes);
        if report.steps.iter().all(|step| step.is_ticked) {
            *wishes = Wishes { target: wishes.target, ..Wishes::default() };
        }
        for step in report.steps.iter().filter(|step| !step.is_ticked) {
            match step.basis {
                Basis::Raise => wishes.may_raise = false,
                _ => wishes.kept.extend([step.change.subject().to_owned()]),
            }
        }
        self.forget_ticks();
        self.invalidate();
    }

    pub fn forget_ticks(&mut self) {
        self.unticked = Arc::default();
    }

    pub fn toggle_target(&mut self) {
        let target = &mut Arc::make_mut(&mut self.wishes).target;
        *target = if *target == Target::User { Target::Project } else { Target::User };
        self.invalidate();
    }
}
