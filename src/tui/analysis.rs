//! The library, and what the workers have computed about it so far.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::changes::Comparison;
use super::fit::FitState;
use crate::agent::claude::live::Progress;
use crate::agent::{Entry, Found};
use crate::analysis::budget::BudgetReport;
use crate::analysis::cost::{ContextCost, ListingCost, Tier3};
use crate::analysis::history::{Discrepancies, History, LoadRate, Replay, SkillHistory};
use crate::analysis::lint::{self, Capability, Diagnostic};
use crate::analysis::portability::AgentsReport;
use crate::analysis::tester::{Overlap, Tester};
use crate::analysis::tune::{LiveReport, TuneReport};
use crate::base::disk::{native, slashed};
use crate::library::{Library, SkillId};

/// A finding without its fix, which is large, and is worked out afresh when it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    diagnostic: Diagnostic,
    pub fix_title: Option<String>,
}

impl Problem {
    pub fn new(mut diagnostic: Diagnostic) -> Self {
        Self { fix_title: diagnostic.fix.take().map(|fix| fix.title), diagnostic }
    }
}

impl Deref for Problem {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

/// Whether a problem only repeats the skill's status.
pub fn is_about_budget(problem: &Diagnostic) -> bool {
    problem.rule.name == "dropped-for-budget"
}

#[derive(Clone, Debug, Default)]
pub struct SkillFacts {
    /// Tier 1 and tier 2.
    pub tokens: Option<(usize, usize)>,
    /// The worst first.
    pub problems: Option<Arc<[Problem]>>,
}

#[derive(Clone)]
pub enum Tuning {
    Running { done: usize, total: usize },
    Done(Arc<TuneReport>),
}

#[derive(Clone)]
pub enum LiveStage {
    Running { stage: String, progress: Progress },
    Done(Arc<LiveReport>),
}

/// What takes reading a skill's bundled files. The first worker to ask computes it.
#[derive(Default)]
struct BundleCache {
    files: OnceLock<Arc<Tier3>>,
    capabilities: OnceLock<Arc<[Capability]>>,
}

/// Cheap to clone, so a request to a worker carries a copy.
#[derive(Clone)]
pub struct Analysis {
    pub library: Arc<Library>,
    pub tester: Arc<Tester>,
    /// Rises with each new library.
    pub revision: u64,
    /// Rises when a bundled file changes.
    pub bundle_revision: u64,
    /// By skill.
    pub facts: Arc<Vec<SkillFacts>>,
    pub listing_cost: Option<ListingCost>,
    /// Computed by the first page that shows it.
    pub budget: Arc<OnceLock<BudgetReport>>,
    pub fit: FitState,
    pub lint_options: Arc<lint::Options>,
    /// The problems that belong to no one skill.
    pub shared_problems: Arc<[Problem]>,
    pub overlaps: Option<Arc<Vec<Overlap>>>,
    /// It has libraries of its own, so it stands until the next one replaces it.
    pub agents: Option<Arc<AgentsReport>>,
    /// Of the skill that was tuned last, at this `files_revision`.
    pub tuning: Option<(SkillId, u64, Tuning)>,
    /// The last one, with the file that it began from. It was paid for, so it outlasts a change of the library.
    pub live_tuning: Option<(Arc<Found>, LiveStage)>,
    pub history: Option<Arc<History>>,
    pub load_rate: Option<LoadRate>,
    pub replay: Option<Arc<Replay>>,
    pub discrepancies: Arc<Discrepancies>,
    pub changes: Arc<Comparison>,
    bundles: Arc<Mutex<HashMap<SkillId, Arc<BundleCache>>>>,
}

/// What stays the same for a skill from one library to the next. Its name may be the agent's own.
fn key(entry: &Entry) -> (&Path, Option<&str>) {
    (&entry.path, entry.plugin().map(|plugin| &*plugin.id))
}

impl Analysis {
    pub fn new(library: Library) -> Self {
        let library = Arc::new(library);
        Self {
            tester: Arc::new(Tester::new(library.clone())),
            revision: 0,
            bundle_revision: 0,
            facts: Arc::new(vec![SkillFacts::default(); library.entries.len()]),
            listing_cost: None,
            budget: Arc::default(),
            fit: FitState::default(),
            lint_options: Arc::default(),
            shared_problems: Arc::default(),
            overlaps: None,
            tuning: None,
            live_tuning: None,
            agents: None,
            history: None,
            load_rate: None,
            replay: None,
            discrepancies: Arc::default(),
            changes: Arc::default(),
            bundles: Arc::default(),
            library,
        }
    }

    /// Takes the library of `next`, and returns each old skill's new id. The old facts stand
    /// until the workers replace them, so that nothing flickers or moves.
    pub fn advance(&mut self, next: Self) -> Vec<Option<SkillId>> {
        let ids: HashMap<_, _> = next.library.skills().map(|(id, it)| (key(it), id)).collect();
        let old = self.library.entries.iter();
        let moved: Vec<_> = old.map(|it| ids.get(&key(it)).copied()).collect();
        let mut facts = vec![SkillFacts::default(); next.library.entries.len()];
        if next.library.scan.agent == self.library.scan.agent {
            for (new, known) in moved.iter().zip(self.facts.iter()) {
                new.iter().for_each(|&new| facts[new] = known.clone());
            }
        } else {
            self.changes = Arc::default();
            // No figure of one agent's may stand under another's name, even for a moment.
            self.discrepancies = Arc::default();
            (self.listing_cost, self.shared_problems, self.history, self.replay) =
                Default::default();
        }
        (self.library, self.tester, self.facts) = (next.library, next.tester, Arc::new(facts));
        (self.overlaps, self.budget, self.bundles) = Default::default();
        self.fit.invalidate();
        self.revision += 1;
        moved
    }

    pub fn find(&self, path: &Path) -> Option<SkillId> {
        let path = native(path.to_owned());
        self.library
            .skills()
            .find(|(_, it)| it.path.as_os_str() == path.as_os_str())
            .map(|(id, _)| id)
    }

    pub fn listing_cost(&self) -> ListingCost {
        self.listing_cost.unwrap_or_else(|| ListingCost::of(&self.library))
    }

    /// For workers only: the context before and after these skills load on the prompt.
    pub fn context_cost(&self, prompt: &str, skills: &[SkillId]) -> Option<ContextCost> {
        let files = self.files(*skills.first()?);
        Some(ContextCost::of(&self.library, self.listing_cost(), prompt, skills, &files))
    }

    /// Both revisions only rise, so their sum changes when either does.
    pub fn files_revision(&self) -> u64 {
        self.revision + self.bundle_revision
    }

    pub fn tuning_of(&self, skill: SkillId) -> Option<&Tuning> {
        let (tuned, revision, tuning) = self.tuning.as_ref()?;
        (*tuned == skill && *revision == self.files_revision()).then_some(tuning)
    }

    pub fn problems_of(&self, skill: SkillId) -> &[Problem] {
        self.facts[skill].problems.as_deref().unwrap_or_default()
    }

    pub fn uses_of(&self, skill: SkillId) -> Option<&SkillHistory> {
        self.history.as_ref()?.of(&self.library.entries[skill].name)
    }

    pub fn invalidate_bundle(&mut self, skill: SkillId) {
        self.bundles.lock().unwrap_or_else(PoisonError::into_inner).remove(&skill);
        self.library.entries[skill].forget_bundle();
        self.bundle_revision += 1;
    }

    fn bundle(&self, skill: SkillId) -> Arc<BundleCache> {
        let mut bundles = self.bundles.lock().unwrap_or_else(PoisonError::into_inner);
        bundles.entry(skill).or_default().clone()
    }

    /// For workers only: the first call reads the disk.
    pub fn files(&self, skill: SkillId) -> Arc<Tier3> {
        self.bundle(skill).files.get_or_init(|| Tier3::of(&self.library, skill).into()).clone()
    }

    /// For workers only: the first call reads the disk.
    pub fn capabilities(&self, skill: SkillId) -> Arc<[Capability]> {
        let read = || lint::capabilities(&self.library, skill).into();
        self.bundle(skill).capabilities.get_or_init(read).clone()
    }

    pub fn shorten(&self, path: &Path) -> String {
        self.library.shorten(path)
    }

    /// `text` with the home folder in its paths as `~`.
    pub fn shorten_all(&self, text: &str) -> String {
        let home = self.library.scan.environment.home.join("");
        if home.parent().is_none() {
            return text.to_owned();
        }
        let text = format!(" {text}").replace(&format!(" {}", home.display()), " ~/");
        let word = |it: &str| if it.starts_with("~/") { slashed(it.as_ref()) } else { it.into() };
        text[1..].split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    pub fn describe(&self, error: &anyhow::Error) -> String {
        self.shorten_all(&format!("{error:#}"))
    }
}
