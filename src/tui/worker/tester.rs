//! The requests that need the tester's index.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::bulk::in_bulk;
use super::protocol::{Reply, Response};
use crate::agent::Agent;
use crate::analysis::history::{Drift, History, Replay};
use crate::analysis::lint;
use crate::analysis::tester::results::Watch;
use crate::library::SkillId;
use crate::render::Theme;
use crate::tui::analysis::{Analysis, Problem};
use crate::tui::drafts::Draft;
use crate::tui::prompt::PromptResult;

/// Reads the library again, and reuses what it can of the old index.
pub fn scan(old: &Analysis, agent: &'static dyn Agent) -> Result<Analysis> {
    let mut new = Analysis::new(old.library.for_agent(agent)?);
    new.tester = Arc::new(old.tester.for_library(new.library.clone()));
    Ok(new)
}

pub fn predict(analysis: &Analysis, theme: &Theme, prompt: &str, reply: &Reply) {
    let result = (!prompt.trim().is_empty()).then(|| PromptResult::of(analysis, prompt, theme));
    reply.send(Response::Predicted(result));
    // After the blank prompt at startup, so that the first keystroke finds the index built.
    analysis.tester.warm();
}

/// Runs the skill's trigger tests, and its neighbours', on the draft.
pub fn test_draft(
    analysis: &Analysis,
    skill: SkillId,
    draft: &Draft,
    tests: &OnceLock<Watch>,
) -> Option<Response> {
    let (tester, text) = (&analysis.tester, draft.text().ok()?);
    tester.warm();
    let tests = tests.get_or_init(|| Watch::load(tester, skill));
    if tests.is_empty() {
        return Some(Response::DraftTested(Arc::default()));
    }
    let drafted = tester.with_draft(skill, text);
    drafted.warm();
    Some(Response::DraftTested(Arc::new(in_bulk(|| tests.effect(&drafted)))))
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

pub fn find_overlaps(Analysis { tester, .. }: &Analysis) -> Response {
    tester.warm();
    Response::OverlapsFound(in_bulk(|| tester.overlaps()))
}

pub fn replay(
    Analysis { library, tester, .. }: &Analysis,
    history: &History,
    reply: &Reply,
) -> Response {
    tester.warm();
    let replay = in_bulk(|| Replay::of(history, tester, reply.cancelled));
    Response::Replayed(replay.map(|it| Arc::new((it, Drift::of(history, library)))))
}
