//! The requests that need the tester's index.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::bulk::in_bulk;
use super::protocol::{Reply, Response};
use crate::agent::Agent;
use crate::analysis::Monitor;
use crate::analysis::fit::FitReport;
use crate::analysis::history::{History, LoadRate, Replay};
use crate::analysis::lint;
use crate::analysis::tester::Readings;
use crate::analysis::tests::Watch;
use crate::analysis::tune::{LiveTuning, TuneReport};
use crate::library::SkillId;
use crate::render::Theme;
use crate::tui::analysis::{Analysis, LiveStage, Problem, Tuning};
use crate::tui::drafts::Draft;
use crate::tui::fit::Planning;
use crate::tui::prompt::{PromptResult, Stage};

/// Reading starts after a pause this long, so that a burst of keys starts none.
const READING_DELAY: Duration = Duration::from_millis(25);
const EXPLAINING_DELAY: Duration = Duration::from_millis(100);
/// So that scrolling through the list tunes nothing.
const TUNING_DELAY: Duration = Duration::from_millis(150);

/// Reads the library again, and reuses what it can of the old index.
pub fn scan(old: &Analysis, agent: &'static dyn Agent) -> Result<Analysis> {
    let mut new = Analysis::new(old.library.for_agent(agent)?);
    if old.library.scan.agent == agent {
        new.tester = Arc::new(old.tester.for_library(new.library.clone()));
    }
    Ok(new)
}

/// Answers up to three times: at once, when the finalists have been read, and with the reasons.
pub fn predict(
    analysis: &Analysis,
    theme: &Theme,
    prompt: &str,
    earlier: &Readings,
    reply: &Reply,
) {
    let tester = &analysis.tester;
    if prompt.trim().is_empty() {
        reply.send(Response::Predicted(None));
        // After the blank prompt at startup, so that the first keystroke finds the index built.
        return tester.warm();
    }
    let send = |prediction, stage| {
        reply.send(Response::Predicted(Some(PromptResult::of(
            analysis, prompt, prediction, stage, theme,
        ))));
    };
    send(tester.predict_quickly(prompt, earlier), Stage::Quick);
    let read = reply.outlasts(READING_DELAY).then(|| tester.predict(prompt, reply.monitor()));
    let Some(prediction) = read.flatten() else { return };
    send(prediction.clone(), Stage::Read);
    if reply.outlasts(EXPLAINING_DELAY) {
        send(tester.explained(prompt, prediction, reply.monitor()), Stage::Explained);
    }
}

/// Runs the skill's trigger tests on the draft, and every other that the draft could turn.
pub fn test_draft(
    analysis: &Analysis,
    skill: SkillId,
    draft: &Draft,
    tests: &OnceLock<Watch>,
    reply: &Reply,
) -> Option<Response> {
    let (tester, text) = (&analysis.tester, draft.text().ok()?);
    let tests = tests.get_or_init(|| Watch::load(&analysis.library, skill));
    if tests.tests().is_empty() {
        return Some(Response::DraftTested(Arc::default()));
    }
    tester.warm();
    let drafted = tester.with_draft(skill, text);
    drafted.warm();
    let effect = in_bulk(|| tests.effect(tester, &drafted, reply.monitor()))?;
    Some(Response::DraftTested(Arc::new(effect)))
}

pub fn tune(Analysis { tester, .. }: &Analysis, skill: SkillId, reply: &Reply) {
    if !reply.outlasts(TUNING_DELAY) {
        return;
    }
    tester.warm();
    let progress =
        |done, total| reply.send(Response::Tuned(skill, Tuning::Running { done, total }));
    let monitor = Monitor { progress: &progress, ..reply.monitor() };
    if let Some(report) = in_bulk(|| TuneReport::of(tester, skill, monitor)) {
        reply.send(Response::Tuned(skill, Tuning::Done(Arc::new(report))));
    }
}

pub fn tune_live(tuning: &LiveTuning, reply: &Reply) -> Response {
    let progress = |stage: &str, progress| {
        reply.send(Response::TunedLive(Ok(LiveStage::Running { stage: stage.into(), progress })));
    };
    Response::TunedLive(tuning.run(reply.cancelled, progress).map(|it| LiveStage::Done(it.into())))
}

pub fn lint(Analysis { library, tester, .. }: &Analysis, choices: lint::Choices) -> Response {
    let options = Arc::new(lint::Options::load(library, choices));
    tester.warm();
    let (mut by_skill, mut shared) = (vec![Vec::new(); library.entries.len()], Vec::new());
    for problem in in_bulk(|| lint::check_keeping(tester, &options, Problem::new)) {
        problem.entry.map_or(&mut shared, |skill| &mut by_skill[skill]).push(problem);
    }
    Response::Linted { options, by_skill, shared }
}

pub fn fit(Analysis { library, tester, history, fit, .. }: &Analysis, reply: &Reply) {
    const PROGRESS_STEPS: usize = 20;
    let send = |planning| reply.send(Response::Fitted(planning));
    let session = match library.claude(FitReport::FEATURE) {
        Ok(session) => session,
        Err(error) => return send(Planning::Refused(error.to_string())),
    };
    let progress = |done: usize, total: usize| {
        if done.is_multiple_of(total.div_ceil(PROGRESS_STEPS)) {
            send(Planning::Running(done, total));
        }
    };
    let monitor = Monitor { progress: &progress, ..reply.monitor() };
    tester.warm();
    let report =
        in_bulk(|| FitReport::of(tester, &session, history.as_deref(), &fit.wishes, monitor));
    report.into_iter().for_each(|report| send(Planning::Done(Arc::new(report))));
}

pub fn find_overlaps(Analysis { tester, .. }: &Analysis) -> Response {
    tester.warm();
    Response::OverlapsFound(in_bulk(|| tester.overlaps()))
}

pub fn replay(Analysis { tester, .. }: &Analysis, history: &History, reply: &Reply) -> Response {
    tester.warm();
    let replay = in_bulk(|| Replay::of(history, tester, reply.monitor()));
    Response::Replayed(replay.map(Arc::new))
}

pub fn find_load_rate(
    Analysis { tester, .. }: &Analysis,
    history: &History,
    reply: &Reply,
) -> Response {
    tester.warm();
    Response::LoadRateFound(in_bulk(|| LoadRate::of(history, tester, reply.monitor())))
}
