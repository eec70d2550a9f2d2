//! Carries out what a pane or a dialog asks for.

use std::sync::Arc;

use super::message::Effect;
use super::state::App;
use super::{jobs, tuning};
use crate::agent::{AGENTS, Assumptions};
use crate::analysis::budget;
use crate::base::text::{printable, thousands};
use crate::skill::Rebased;
use crate::tui::analysis::Analysis;
use crate::tui::command::{Command, Tone};
use crate::tui::context::Focus;
use crate::tui::editor::Editor;
use crate::tui::menus;
use crate::tui::worker::{Lane, Request};
use crate::tui::writes::Write;

/// Closes the dialog with the choice at `position`.
pub fn choose(app: &mut App, position: usize) {
    if let Some((command, typed)) = app.dialog.take().and_then(|dialog| dialog.choose(position)) {
        run_with(app, command, typed);
    }
}

pub fn run(app: &mut App, command: Command) {
    run_with(app, command, String::new());
}

fn run_with(app: &mut App, command: Command, typed: String) {
    match command {
        Command::Ask(dialog) => app.dialog = Some(*dialog),
        Command::Tell(tone, text) => app.tell(tone, text),
        Command::Fail(error) => app.fail(&error),
        Command::Write(write) => app.request(Request::Write(app.analysis.clone(), write)),
        Command::Apply(planned) => app.request(Request::Apply(planned)),
        Command::Undo => {
            if let Some(step) = app.undo_stack.pop() {
                app.request(Request::Undo(step));
            }
        }
        Command::SkipUndo => drop(app.undo_stack.pop()),
        Command::Create(folder) => run(app, Command::Write(Write::Create { folder, name: typed })),
        Command::Copy { what, text } => {
            let covered = app.cover.apply(&text);
            let caveat =
                if covered == text { "" } else { ", with its secrets covered; F2 uncovers them" };
            // It may be pasted into a terminal, so it is as harmless as on the screen.
            app.effects.push(Effect::Copy(printable(&covered).into_owned()));
            app.tell(Tone::Done, format!("Sent the {what} to the clipboard{caveat}"));
        }
        Command::SetModel(name) => {
            assume(app, |assumed| assumed.model = name.or(Some(typed)));
            let library = &app.analysis.library;
            let window =
                library.model.window.map(|it| format!(", with a window of {}", thousands(it)));
            let note = format!("Now {}{}", budget::summary(library), window.unwrap_or_default());
            app.tell(Tone::Plain, note);
        }
        Command::CompareWith(revision) => {
            let revision = revision.unwrap_or(typed);
            if revision != app.base_revision {
                app.base_revision = revision;
                app.show_comparison(Default::default());
            }
        }
        Command::ShowHeading(position) => {
            app.preview.show_heading(position);
            app.focus = Focus::Preview;
        }
        Command::NextAgent => {
            let mut agents = AGENTS.iter().cycle().skip_while(|agent| ***agent != *app.agent);
            app.agent = agents.nth(1).copied().unwrap_or(app.agent);
            app.reload();
        }
        Command::ToggleBudget => {
            assume(app, |assumed| assumed.ignore_budget ^= true);
            let note = match app.analysis.library.assumptions.ignore_budget {
                true => "Ignoring the budget: every description counts, whether or not it is sent",
                false => "Applying the budget, as the agent does",
            };
            app.tell(Tone::Plain, note);
        }
        Command::StartLiveRun { batch, prompt } => {
            app.prompt.start_live_run(prompt, batch.requests());
            app.request(Request::RunLive(batch));
        }
        Command::StartLiveTuning(base, live) => tuning::start(app, base, live),
        Command::Edit { base, text } => {
            (app.editor, app.focus) = (Some(Editor::new(base, &text)), Focus::List);
            app.preview_version += 1;
        }
        Command::AddField(key) => {
            app.editor.iter_mut().for_each(|it| it.add_field(key.unwrap_or(&typed)))
        }
        Command::RemoveField => app.editor.iter_mut().for_each(Editor::remove_field),
        Command::SaveDraft => save_draft(app),
        Command::RebaseDraft(newer) => rebase_draft(app, newer),
        Command::RestoreDraft { base, stored } => {
            (app.editor, app.focus) = (Some(Editor::restore(base, stored.draft)), Focus::List);
            app.preview_version += 1;
            // The old file goes only once this run has stored the draft itself.
            jobs::store_draft(app);
            app.effects.push(Effect::DeleteDraft(stored.file));
        }
        Command::DiscardStoredDraft(file) => app.effects.push(Effect::DeleteDraft(file)),
        Command::CloseEditor => app.editor = None,
        Command::LeaveDemo(library) => {
            (app.is_demo, app.agent) = (false, library.scan.agent);
            app.rereads += 1;
            app.effects.extend(app.jobs.cancel(Lane::Scan));
            app.set_library(Analysis::new(*library));
            app.effects.push(Effect::Watch(app.analysis.library.clone()));
            app.dialog = Some(menus::new_skill(app.context()));
        }
        Command::Quit => {
            app.editor = None;
            app.effects.push(Effect::Quit);
        }
    }
}

fn assume(app: &mut App, change: impl FnOnce(&mut Assumptions)) {
    app.analysis.listing_cost = None;
    app.follows_best = app.prompt.result.is_some() && app.list.is_on_first();
    app.set_library(Analysis::new(app.analysis.library.assuming(change)));
}

fn save_draft(app: &mut App) {
    let Some(editor) = app.editor.as_ref().filter(|_| !app.jobs.is_pending(Lane::Write)) else {
        return;
    };
    let (base, version) = (editor.base.clone(), editor.version);
    match editor.draft().text() {
        Ok(text) if text == base.skill().text => {
            app.editor = None;
            app.tell(Tone::Plain, "Nothing to save");
        }
        Ok(text) => run(app, Command::Write(Write::Save { base, text, version })),
        Err(error) => app.fail(&error.context("Not saved")),
    }
}

fn rebase_draft(app: &mut App, newer: String) {
    let Some(editor) = &app.editor else { return };
    let base = &editor.base;
    match editor.draft().text() {
        Ok(draft) => {
            let Rebased { text, clashes } = Rebased::of(&base.skill().text, &draft, &newer);
            run(
                app,
                Command::Edit { base: Arc::new(app.analysis.library.draft_of(base, newer)), text },
            );
            if let Some(editor) = &mut app.editor {
                editor.clashes = clashes.into();
            }
        }
        Err(error) => app.fail(&error),
    }
    app.reload();
}
