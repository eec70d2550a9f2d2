//! The plan, what it comes to with the steps that are ticked, and that in words.

use std::sync::Arc;

use super::candidates::Candidates;
use super::choice::{self, FAIR_WINDOW_SHARE, Planner, Wishes};
use super::step::{Basis, Step};
use crate::agent::Status;
use crate::agent::claude::Session;
use crate::agent::claude::overrides::Override;
use crate::analysis::Monitor;
use crate::analysis::cost::ListingCost;
use crate::analysis::history::History;
use crate::analysis::tester::Tester;
use crate::base::text::{counted, percent, thousands};
use crate::library::Library;

#[derive(Clone, Debug)]
pub struct FitReport {
    /// By their basis, the safest first.
    pub steps: Vec<Step>,
    pub before: Arc<Library>,
    /// With the steps that are ticked.
    pub after: Arc<Library>,
    /// What bounded the plan, and what it could not know.
    pub notes: Vec<String>,
}

impl FitReport {
    /// What to call it where only Claude Code has it.
    pub const FEATURE: &str = "fit";

    /// `session` is that of the tester's library. It gives `None` soon after a cancel.
    pub fn of(
        tester: &Tester,
        session: &Session,
        history: Option<&History>,
        wishes: &Wishes,
        monitor: Monitor,
    ) -> Option<Self> {
        let before = match tester.library.assumptions.ignore_budget {
            true => Arc::new(tester.library.assuming(|it| it.ignore_budget = false)),
            false => tester.library.clone(),
        };
        if before.over_budget() == 0 {
            return Some(Self {
                steps: Vec::new(),
                after: before.clone(),
                before,
                notes: Vec::new(),
            });
        }
        let read = if history.is_none() { History::read(session, monitor.cancelled) } else { None };
        let (history, library) = (history.or(read.as_ref())?, &*before);
        let candidates = Candidates::of(library, session, history, &wishes.kept, wishes.target);
        let raise = Override::Budget(session.raise_to(choice::sizes(library).0));
        let fixed_in =
            raise.current(&session.setup.settings).filter(|it| it.1 > wishes.target.layer());
        let may_raise = wishes.may_raise && fixed_in.is_none();
        let mut steps = Planner { library, session, candidates: &candidates, may_raise }
            .plan(tester, history, monitor)?;
        steps.sort_by_key(|step| step.basis);
        let after = Arc::new(choice::assuming(library, &steps));
        if let [raise @ Step { basis: Basis::Raise, .. }, rest @ ..] = &mut steps[..] {
            let tokens = |library| ListingCost::of(library).total();
            let cost = tokens(&after).saturating_sub(tokens(&choice::assuming(library, &*rest)));
            let limit = thousands(choice::sizes(&after).1);
            raise.evidence =
                format!("to {limit} characters; {} more a request", counted(cost, "token"));
        }

        let has = |basis| steps.iter().any(|step: &Step| step.basis == basis);
        let mut notes = Vec::new();
        if let Some((.., file)) = fixed_in.filter(|_| wishes.may_raise) {
            notes.push(format!(
                "The budget can't be raised here, as {} sets it.",
                library.shorten(file)
            ));
        }
        if has(Basis::Raise) && has(Basis::Guess) {
            let share = percent(FAIR_WINDOW_SHARE);
            notes.push(format!("Everything would take over {share} of the context window, so some skills get only their names."));
        }
        if let [first, rest @ ..] = &candidates.suite.faults[..] {
            let (file, line, cause) = (library.shorten(&first.path), first.line, &first.cause);
            let more = match rest.len() {
                0 => String::new(),
                more => format!(" `skilltui test` names {more} more."),
            };
            notes.push(format!(
                "The plan goes without the tests in {file}:{line}, as {cause}.{more}"
            ));
        }
        if history.transcripts.prompts == 0 {
            notes.push("No transcripts were found, so no skill is known to be unused.".into());
        }
        notes.extend(candidates.entangled.iter().map(|(plugin, others)| {
            format!(
                "The plugin {} has no use on record, but stays, as {} would go with it.",
                plugin.id,
                others.join(", ")
            )
        }));
        if after.over_budget() > 0 {
            notes.push("The rest is in plugins, or is used, needed, kept or the project's own. Shorten those descriptions, or raise the budget.".into());
        }
        Some(Self { steps, after, notes, before: before.clone() })
    }

    /// Ticks the steps for which `is_ticked` holds, and unticks the others.
    pub fn tick(&mut self, is_ticked: impl Fn(&Step) -> bool) {
        self.steps.iter_mut().for_each(|step| step.is_ticked = is_ticked(step));
        self.after = Arc::new(choice::assuming(&self.before, self.ticked()));
    }

    fn ticked(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_ticked)
    }

    pub fn changes(&self) -> Vec<Override> {
        self.ticked().map(|step| step.change.clone()).collect()
    }

    /// The steps that share a basis.
    pub fn groups(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.chunk_by(|a, b| a.basis == b.basis)
    }

    pub fn fits(&self) -> bool {
        self.after.over_budget() == 0
    }

    /// What the plan comes to, in a sentence.
    pub fn verdict(&self) -> String {
        let dropped = |library: &Library| counted(library.over_budget(), "description");
        match (self.before.over_budget(), self.fits()) {
            (0, _) => "Everything fits already. There is nothing to change.".into(),
            (_, true) => "With this plan the listing fits.".into(),
            _ if self.steps.is_empty() => {
                format!("No plan makes it fit: {} dropped.", dropped(&self.before))
            }
            _ => format!("It still does not fit: {} dropped.", dropped(&self.after)),
        }
    }

    /// Each figure's name, with its value before and after, bundled skills included. It counts tokens.
    pub fn figures(&self) -> Vec<(&'static str, [usize; 2])> {
        let both = |figure: &dyn Fn(&Library) -> usize| [figure(&self.before), figure(&self.after)];
        let count = |status: Status| {
            both(&|it| {
                let bundled = it.bundled.iter().map(|it| &it.status);
                it.entries
                    .iter()
                    .map(|it| &it.status)
                    .chain(bundled)
                    .filter(|it| **it == status)
                    .count()
            })
        };
        vec![
            ("skills described", count(Status::Listed)),
            ("yours dropped", both(&Library::over_budget)),
            ("name-only by choice", count(Status::NameOnly)),
            ("characters needed", both(&|it| choice::sizes(it).0)),
            ("budget", both(&|it| choice::sizes(it).1)),
            ("tokens a request", both(&|it| ListingCost::of(it).total())),
        ]
    }
}
