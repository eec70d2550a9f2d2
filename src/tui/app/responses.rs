//! Takes in what the workers answer.

use std::sync::Arc;

use super::message::Effect;
use super::state::{App, PendingSkill};
use super::{commands, marks};
use crate::agent::{Found, Profile};
use crate::config::Sort;
use crate::library::Library;
use crate::tui::analysis::Analysis;
use crate::tui::changes::Comparison;
use crate::tui::command::{Command, Tone};
use crate::tui::context::Focus;
use crate::tui::list::ListEvent;
use crate::tui::prompt::{PromptResult, Stage};
use crate::tui::views::View;
use crate::tui::worker::{Request, Response};
use crate::tui::writes::{PlannedWrite, UndoStep, Write};
use crate::tui::{editor, menus};

pub fn receive(app: &mut App, response: Response) {
    match response {
        Response::Scanned(Ok(scanned)) => scanned_library(app, scanned),
        Response::Scanned(Err(error)) => {
            (app.pending_skill, app.agent) = (None, app.analysis.library.scan.agent);
            app.fail(&error);
        }
        Response::Predicted(result) => predicted(app, result),
        Response::Rendered { preview, identity } => app.preview.show(preview, identity),
        Response::Highlighted(file) => app.preview.content.body = Some(file),
        Response::FilesRead(files) => app.update_list(ListEvent::FilesRead(files)),
        Response::Searched(report) => app.update_list(ListEvent::Searched(report)),
        Response::ReadForEditing(Ok(base)) => {
            commands::run(app, Command::Edit { text: base.skill().text.clone(), base });
        }
        Response::ReadForEditing(Err(error)) => app.fail(&error),
        Response::DraftTested(effect) => {
            if let Some(editor) =
                app.editor.as_mut().filter(|it| it.effect.as_ref() != Some(&effect))
            {
                editor.effect = Some(effect);
                app.preview_version += 1;
            }
        }
        Response::TokensCounted { tiers, listing } => {
            for (facts, tokens) in Arc::make_mut(&mut app.analysis.facts).iter_mut().zip(tiers) {
                facts.tokens = tokens;
            }
            app.analysis.listing_cost = Some(listing);
            show_new_facts(app, &[Sort::Tier1, Sort::Tier2]);
        }
        Response::Linted { options, by_skill, shared } => {
            for (facts, found) in Arc::make_mut(&mut app.analysis.facts).iter_mut().zip(by_skill) {
                facts.problems = Some(found.into());
            }
            (app.analysis.lint_options, app.analysis.shared_problems) = (options, shared.into());
            show_new_facts(app, &[Sort::Problems]);
        }
        Response::Relinted(by_skill) => {
            for (skill, found) in by_skill {
                Arc::make_mut(&mut app.analysis.facts)[skill].problems = Some(found.into());
            }
            app.unlinted.clear();
            show_new_facts(app, &[Sort::Problems]);
        }
        Response::OverlapsFound(overlaps) => {
            app.analysis.overlaps = Some(Arc::new(overlaps));
            app.preview_version += 1;
            app.update_list(ListEvent::Refresh);
        }
        Response::AgentsCompared(Ok(comparison)) => {
            app.analysis.agents = Some(Arc::new(comparison));
            app.preview_version += 1;
            app.update_list(ListEvent::Refresh);
        }
        Response::AgentsCompared(Err(error)) => app.fail(&error),
        Response::Fitted(planning) => {
            app.analysis.fit.receive(planning);
            marks::show_plan(app);
        }
        Response::Tuned(skill, tuning) => {
            app.analysis.tuning = Some((skill, app.analysis.files_revision(), tuning));
            app.preview_version += 1;
        }
        Response::TunedLive(outcome) => super::tuning::advance(app, outcome),
        Response::HistoryRead(history) => {
            (app.analysis.history, app.analysis.replay) = (history, None);
            show_new_facts(app, &[Sort::Uses]);
            if app.list.view == View::History {
                app.update_list(ListEvent::Refresh);
            }
        }
        Response::Replayed(replay) => {
            app.analysis.replay = replay;
            app.preview_version += 1;
        }
        Response::LoadRateFound(rate) => app.analysis.load_rate = rate,
        // The last report stands while the next is made, so that the cursor keeps its row.
        Response::Compared(Comparison::Running { .. })
            if app.analysis.changes.report().is_some() => {}
        Response::Compared(comparison) => app.show_comparison(comparison),
        Response::DiscrepanciesFound(found) => {
            app.preview_version += u64::from(*app.analysis.discrepancies != found);
            app.analysis.discrepancies = Arc::new(found);
        }
        Response::LiveProgress(progress) => app.prompt.set_live_progress(progress),
        Response::LiveFinished(outcome) => {
            if let Some(command) = app.prompt.finish_live_run(outcome) {
                commands::run(app, command);
            }
        }
        Response::Planned(planned) => {
            app.dialog = Some(menus::confirm_write(app.context(), planned))
        }
        Response::Written(planned, step) => written(app, *planned, step),
        Response::NotWritten { write: Write::Save { base, text, .. }, error, on_disk } => {
            let newer = on_disk.filter(|text| *text != base.skill().text);
            app.dialog = Some(editor::save_refused(&app.analysis.describe(&error), &text, newer));
        }
        Response::NotWritten { error, .. } => app.fail(&error),
        Response::Undone(UndoStep { undo, skill_path }, Ok(())) => {
            app.tell(Tone::Done, format!("Undone: {}", undo.summary()));
            app.pending_skill = skill_path.map(|path| PendingSkill { path, opens_editor: false });
            app.reload();
        }
        Response::Undone(step, Err(error)) => {
            app.undo_stack.push(step);
            app.dialog = Some(menus::undo_failed(&app.analysis.describe(&error)));
        }
    }
}

/// Shows what a worker found, in the list too if it is sorted by one of `orders`.
fn show_new_facts(app: &mut App, orders: &[Sort]) {
    app.preview_version += 1;
    if orders.contains(&app.list.sort) {
        // Someone who has not left the top of the first list stays there.
        let is_idle = app.list.view == View::Skills && app.focus == Focus::List;
        let is_at_start = is_idle && app.list.cursor.selected == 0 && app.analysis.revision == 0;
        app.update_list(if is_at_start { ListEvent::Restart } else { ListEvent::Refresh });
    }
}

fn scanned_library(app: &mut App, mut scanned: Analysis) {
    app.effects.push(Effect::Watch(scanned.library.clone()));
    // The user may have switched the model while the disk was being read.
    let assumed = app.analysis.library.assumptions.clone();
    if scanned.library.scan.agent != app.analysis.library.scan.agent {
        app.follows_best = app.prompt.result.is_some() && app.list.is_on_first();
        app.tell(Tone::Plain, agent_note(&scanned.library));
    } else if scanned.library.assumptions != assumed {
        scanned = Analysis::new(scanned.library.assuming(|it| *it = assumed));
    }
    app.set_library(scanned);
    if let Some(PendingSkill { path, opens_editor }) = app.pending_skill.take()
        && let Some(skill) = app.analysis.find(&path).filter(|_| app.editor.is_none())
    {
        app.update_list(ListEvent::Select(skill));
        if opens_editor {
            app.request(Request::ReadForEditing(app.analysis.library.clone(), skill));
        }
    }
}

fn agent_note(library: &Library) -> String {
    let Profile { name, version, .. } = library.profile();
    let remarks = library
        .scan
        .notices
        .iter()
        .map(|it| format!("{}: {}", library.shorten(&it.path), it.message));
    let remark = remarks.chain(library.listing.caveats.iter().cloned()).next();
    format!("As {name} {version} sees it{}", remark.map_or(String::new(), |it| format!(": {it}")))
}

fn predicted(app: &mut App, result: Option<PromptResult>) {
    if result.is_none() && app.prompt.result.is_none() {
        return;
    }
    let (is_cleared, was_on_best) = (result.is_none(), app.list.is_on_first());
    let is_explained = result.as_ref().is_some_and(|it| it.stage == Stage::Explained);
    let is_new = app.prompt.set_result(result);
    app.preview_version += u64::from(is_new || is_cleared || is_explained);
    // A later stage moves the selection to its own winner only while the user is typing, and has not moved it.
    let follows_stage = was_on_best && !is_cleared && app.focus == Focus::Prompt;
    let selects_best = std::mem::take(&mut app.follows_best) || is_new || follows_stage;
    match selects_best && app.list.view == View::Skills && app.editor.is_none() {
        true => app.update_list(ListEvent::Restart),
        false => app.update_list(ListEvent::Refresh),
    }
}

fn written(app: &mut App, PlannedWrite { write, plan, .. }: PlannedWrite, step: UndoStep) {
    if let Some(path) = plan.skill_path() {
        let opens_editor = matches!(write, Write::Create { .. });
        app.pending_skill = Some(PendingSkill { path: path.to_owned(), opens_editor });
    }
    app.tell(Tone::Done, plan.summary() + " · u undoes");
    app.undo_stack.push(step);
    match write {
        Write::SwitchAll { .. } => app.list.marked.clear(),
        Write::Fit { .. } => app.analysis.fit.forget_ticks(),
        _ => {}
    }
    app.reload();
    if let Write::Save { base, text, version } = write {
        saved(app, &base, text, version);
    }
}

fn saved(app: &mut App, base: &Arc<Found>, text: String, version: u64) {
    // What was typed while the file was being written is a new draft.
    app.editor.take_if(|editor| editor.version == version);
    match &mut app.editor {
        Some(editor) => editor.base = Arc::new(app.analysis.library.draft_of(base, text)),
        None => app.dialog = editor::offer_rename(base, &text).or(app.dialog.take()),
    }
}
