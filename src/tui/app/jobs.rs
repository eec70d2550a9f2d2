//! Decides what the workers should be doing. Each lane names what it depends on, and starts again
//! when that has changed, so no action needs to remember what it made stale.

use std::sync::Arc;

use super::message::Effect;
use super::state::App;
use crate::analysis::history::History;
use crate::tui::analysis::Tuning;
use crate::tui::pages::{DraftSubject, PreviewContext, Subject};
use crate::tui::preview::{Tab, fingerprint};
use crate::tui::prompt::PromptResult;
use crate::tui::views::View;
use crate::tui::worker::{Lane, Request};

/// `width` is that of the preview's text.
pub fn sync(app: &mut App, width: usize) {
    let App { list, preview, prompt, editor, analysis, theme, jobs, effects, .. } = app;
    let (analysis, revision) = (&*analysis, analysis.revision);
    let files_revision = analysis.files_revision();

    effects.extend(jobs.sync(Lane::Predict, (files_revision, prompt.text()), || {
        let (analysis, theme) = (analysis.clone(), theme.clone());
        let earlier =
            prompt.result.as_ref().map(|it| it.readings_for(prompt.text())).unwrap_or_default();
        Some(Request::Predict { analysis, theme, prompt: prompt.text().to_owned(), earlier })
    }));

    let subject = match editor {
        Some(editor) => Subject::Draft(DraftSubject::new(editor, analysis)),
        None => Subject::of_list(list, &preview.location, analysis),
    };
    let draft_version = editor.as_ref().map(|editor| editor.version);
    let shown = preview.content.body.as_ref();
    let inputs = (
        subject.identity(),
        width,
        revision,
        app.preview_version + analysis.fit.version,
        draft_version,
    );
    effects.extend(jobs.sync(Lane::Render, inputs, || {
        let cx = PreviewContext {
            analysis: analysis.clone(),
            library: analysis.library.clone(),
            theme: theme.clone(),
            width,
            cover: app.cover,
            prompt: prompt.result.as_ref().map(|result| result.prompt.clone()),
            best: prompt.result.as_ref().and_then(PromptResult::best),
            shown: shown.cloned(),
        };
        Some(Request::Render(Box::new(subject), cx))
    }));

    effects.extend(jobs.sync(Lane::Highlight, shown.map(|file| file.fingerprint), || {
        Some(Request::Highlight(shown.filter(|file| file.has_code())?.clone(), theme.clone()))
    }));

    effects.extend(jobs.sync(Lane::Draft, (files_revision, draft_version), || {
        let editor = editor.as_mut()?;
        let skill = analysis.find(&editor.base.path)?;
        if editor.tests.0 != files_revision {
            editor.tests = (files_revision, Arc::default());
        }
        let (draft, tests) = (editor.draft(), editor.tests.1.clone());
        Some(Request::TestDraft { analysis: analysis.clone(), skill, draft, tests })
    }));

    let is_tuning =
        list.view == View::Skills && preview.location.tab == Tab::Tune && editor.is_none();
    let tuned = list.selected.filter(|_| is_tuning);
    effects.extend(jobs.sync(Lane::Tune, (files_revision, tuned), || {
        let skill = tuned.filter(|&it| !matches!(analysis.tuning_of(it), Some(Tuning::Done(_))))?;
        Some(Request::Tune(analysis.clone(), skill))
    }));

    let browsed = list.selected.filter(|_| list.view == View::Files);
    effects.extend(jobs.sync(Lane::Files, (files_revision, browsed), || {
        Some(Request::ReadFiles(analysis.clone(), browsed?))
    }));

    let query = (list.view == View::Search).then(|| list.query.text().trim());
    effects.extend(jobs.sync(Lane::Search, (files_revision, query), || {
        Some(Request::Search(analysis.library.clone(), query?.to_owned()))
    }));

    effects.extend(
        jobs.sync(Lane::Tokens, revision, || Some(Request::CountTokens(analysis.library.clone()))),
    );

    // The token counts are in plain view, so they get the processor first.
    let is_counted = !jobs.is_pending(Lane::Tokens);
    effects.extend(jobs.sync(Lane::Lint, (revision, is_counted), || {
        is_counted.then(|| Request::Lint(analysis.clone(), app.lint_choices.clone()))
    }));

    let is_due = is_counted && !jobs.is_pending(Lane::Lint) && !app.unlinted.is_empty();
    effects.extend(jobs.sync(Lane::Relint, (files_revision, is_due), || {
        is_due.then(|| Request::Relint(analysis.clone(), app.unlinted.iter().copied().collect()))
    }));

    let is_fitting = list.view == View::Fit;
    effects.extend(jobs.sync(Lane::Fit, (analysis.fit.version, is_fitting), || {
        (is_fitting && analysis.fit.report().is_none()).then(|| Request::Fit(analysis.clone()))
    }));

    let lacks_overlaps = list.view == View::Overlap && analysis.overlaps.is_none();
    effects.extend(jobs.sync(Lane::Overlap, (revision, lacks_overlaps), || {
        lacks_overlaps.then(|| Request::FindOverlaps(analysis.clone()))
    }));

    let base = (list.view == View::Changes).then_some(&app.base_revision);
    effects.extend(jobs.sync(Lane::Compare, (files_revision, base), || {
        Some(Request::Compare(analysis.library.clone(), base?.clone(), app.lint_choices.clone()))
    }));

    let compares = list.view == View::Agents;
    effects.extend(jobs.sync(Lane::Agents, (files_revision, compares), || {
        compares.then(|| Request::CompareAgents(analysis.library.clone()))
    }));

    if app.reads_history || list.view == View::History {
        effects.extend(jobs.sync(Lane::Discrepancies, (revision, is_counted), || {
            is_counted.then(|| Request::FindDiscrepancies(analysis.library.clone()))
        }));
        effects.extend(jobs.sync(
            Lane::History,
            (app.rereads, analysis.library.profile().id),
            || analysis.library.claude(History::FEATURE).ok().map(Request::ReadHistory),
        ));
    }

    let history = analysis.history.as_ref().filter(|_| prompt.result.is_some());
    effects.extend(jobs.sync(Lane::LoadRate, (revision, history.map(Arc::as_ptr)), || {
        Some(Request::FindLoadRate(analysis.clone(), history?.clone()))
    }));

    let history = analysis.history.as_ref().filter(|_| list.view == View::History);
    effects.extend(jobs.sync(Lane::Replay, (revision, history.map(Arc::as_ptr)), || {
        Some(Request::Replay(analysis.clone(), history?.clone()))
    }));
}

/// Has the runtime keep the draft, if it has changed. The demo's files don't outlast it.
pub fn store_draft(app: &mut App) {
    let editor = app.editor.as_ref().filter(|_| !app.is_demo);
    let key = editor.map(|editor| fingerprint((Arc::as_ptr(&editor.base), editor.version)));
    if std::mem::replace(&mut app.kept_draft, key) != key {
        let dirty = editor.filter(|editor| editor.is_dirty());
        app.effects.push(Effect::KeepDraft(dirty.map(|it| (it.base.clone(), it.draft()))));
    }
}
