//! What a worker can be asked, and what it answers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use crate::agent::claude::Session;
use crate::agent::claude::live::{Batch, Progress, Tally};
use crate::agent::{Agent, Found};
use crate::analysis::Monitor;
use crate::analysis::cost::{ListingCost, Tier3};
use crate::analysis::history::{Discrepancies, History, LoadRate, Replay};
use crate::analysis::lint;
use crate::analysis::portability::AgentsReport;
use crate::analysis::search::SearchReport;
use crate::analysis::tester::{Overlap, Readings};
use crate::analysis::tests::{Effect, Watch};
use crate::analysis::tune::LiveTuning;
use crate::library::{Library, SkillId};
use crate::render::Theme;
use crate::tui::analysis::{Analysis, LiveStage, Problem, Tuning};
use crate::tui::changes::Comparison;
use crate::tui::drafts::Draft;
use crate::tui::fit::Planning;
use crate::tui::pages::{PreviewContext, Subject};
use crate::tui::preview::{Preview, RenderedFile};
use crate::tui::prompt::PromptResult;
use crate::tui::writes::{PlannedWrite, UndoStep, Write};

/// A worker thread. A new request on a lane cancels the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Scan,
    Predict,
    Render,
    Highlight,
    Files,
    Search,
    /// Reads the file that the editor is to open.
    Open,
    Draft,
    Tokens,
    Lint,
    Relint,
    Overlap,
    Tune,
    Agents,
    Fit,
    History,
    Replay,
    LoadRate,
    Discrepancies,
    Compare,
    Live,
    LiveTune,
    /// Never cancelled: each request runs, in order, even at quitting.
    Write,
}

pub enum Request {
    /// Reads the library again, as this agent would.
    Scan(Analysis, &'static dyn Agent),
    Predict {
        analysis: Analysis,
        theme: Arc<Theme>,
        prompt: String,
        earlier: Readings,
    },
    Render(Box<Subject>, PreviewContext),
    Highlight(RenderedFile, Arc<Theme>),
    ReadFiles(Analysis, SkillId),
    Search(Arc<Library>, String),
    ReadForEditing(Arc<Library>, SkillId),
    TestDraft {
        analysis: Analysis,
        skill: SkillId,
        draft: Draft,
        tests: Arc<OnceLock<Watch>>,
    },
    CountTokens(Arc<Library>),
    Lint(Analysis, lint::Choices),
    /// Lints the skills whose bundled files have changed.
    Relint(Analysis, Vec<SkillId>),
    FindOverlaps(Analysis),
    Tune(Analysis, SkillId),
    CompareAgents(Arc<Library>),
    Fit(Analysis),
    ReadHistory(Session),
    Replay(Analysis, Arc<History>),
    FindLoadRate(Analysis, Arc<History>),
    /// Compares the skills with this git revision.
    Compare(Arc<Library>, String, lint::Choices),
    FindDiscrepancies(Arc<Library>),
    RunLive(Box<Batch>),
    TuneLive(Box<LiveTuning>),
    /// Plans the write, and applies it unless it needs confirmation.
    Write(Analysis, Write),
    Apply(Box<PlannedWrite>),
    Undo(UndoStep),
}

impl Request {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Scan(..) => Lane::Scan,
            Self::Predict { .. } => Lane::Predict,
            Self::Render(..) => Lane::Render,
            Self::Highlight(..) => Lane::Highlight,
            Self::ReadFiles(..) => Lane::Files,
            Self::Search(..) => Lane::Search,
            Self::ReadForEditing(..) => Lane::Open,
            Self::TestDraft { .. } => Lane::Draft,
            Self::CountTokens(_) => Lane::Tokens,
            Self::Lint(..) => Lane::Lint,
            Self::Relint(..) => Lane::Relint,
            Self::FindOverlaps(_) => Lane::Overlap,
            Self::Tune(..) => Lane::Tune,
            Self::CompareAgents(_) => Lane::Agents,
            Self::Fit(_) => Lane::Fit,
            Self::ReadHistory(_) => Lane::History,
            Self::Replay(..) => Lane::Replay,
            Self::FindLoadRate(..) => Lane::LoadRate,
            Self::Compare(..) => Lane::Compare,
            Self::FindDiscrepancies(_) => Lane::Discrepancies,
            Self::RunLive(_) => Lane::Live,
            Self::TuneLive(_) => Lane::LiveTune,
            Self::Write(..) | Self::Apply(_) | Self::Undo(_) => Lane::Write,
        }
    }
}

pub enum Response {
    Scanned(Result<Analysis>),
    /// None for a blank prompt.
    Predicted(Option<PromptResult>),
    Rendered {
        preview: Preview,
        identity: u64,
    },
    Highlighted(RenderedFile),
    FilesRead(Arc<Tier3>),
    Searched(SearchReport),
    ReadForEditing(Result<Arc<Found>>),
    DraftTested(Arc<Effect>),
    TokensCounted {
        tiers: Vec<Option<(usize, usize)>>,
        listing: ListingCost,
    },
    Linted {
        options: Arc<lint::Options>,
        by_skill: Vec<Vec<Problem>>,
        shared: Vec<Problem>,
    },
    Relinted(Vec<(SkillId, Vec<Problem>)>),
    OverlapsFound(Vec<Overlap>),
    Tuned(SkillId, Tuning),
    TunedLive(Result<LiveStage>),
    AgentsCompared(Result<AgentsReport>),
    Fitted(Planning),
    HistoryRead(Option<Arc<History>>),
    Replayed(Option<Arc<Replay>>),
    DiscrepanciesFound(Discrepancies),
    LoadRateFound(Option<LoadRate>),
    Compared(Comparison),
    LiveProgress(Progress),
    LiveFinished(Result<Tally>),
    Planned(Box<PlannedWrite>),
    Written(Box<PlannedWrite>, UndoStep),
    /// `on_disk` is what the file of a refused draft holds now.
    NotWritten {
        write: Write,
        error: anyhow::Error,
        on_disk: Option<String>,
    },
    Undone(UndoStep, Result<()>),
}

/// A request's way back to the application.
pub struct Reply<'a> {
    pub deliver: &'a (dyn Fn(Response) + Sync),
    /// Set once a newer request has replaced this one.
    pub cancelled: &'a AtomicBool,
}

impl Reply<'_> {
    pub fn is_wanted(&self) -> bool {
        !self.cancelled.load(Ordering::Relaxed)
    }

    pub fn monitor(&self) -> Monitor<'_> {
        Monitor::silent(self.cancelled)
    }

    /// Waits, unless a newer request comes first, and says whether this one is still wanted.
    pub fn outlasts(&self, delay: Duration) -> bool {
        const STEP: Duration = Duration::from_millis(1);
        let steps = if cfg!(test) { 0 } else { delay.as_millis() };
        (0..steps).take_while(|_| self.is_wanted()).for_each(|_| std::thread::sleep(STEP));
        self.is_wanted()
    }

    pub fn send(&self, response: Response) {
        (self.deliver)(response);
    }
}
