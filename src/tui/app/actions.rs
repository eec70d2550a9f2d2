//! When each action of the key table is available, and which pane it goes to.

use super::message::Effect;
use super::navigation::{self, page, scroll, show_tab, step};
use super::state::App;
use super::{commands, marks};
use crate::agent::DEFAULT_AGENT;
use crate::agent::claude::overrides;
use crate::tui::analysis::Problem;
use crate::tui::command::{Command, Tone};
use crate::tui::context::Focus;
use crate::tui::dialog::DialogLayout;
use crate::tui::keys::Action;
use crate::tui::list::{ListEvent, sort_name};
use crate::tui::preview::{Tab, Target};
use crate::tui::views::View;
use crate::tui::widgets::Input;
use crate::tui::worker::{Lane, Request};
use crate::tui::writes::Write;
use crate::tui::{editor, menus, prompt};

/// Whether an action would do anything now. Only then has it a key and a place in the footer.
pub fn is_available(app: &App, action: Action) -> bool {
    use Action::*;
    let view = app.list.view;
    let has_skill = app.list.selected.is_some() && !matches!(view, View::Overlap | View::Changes);
    let is_browsing = app.editor.is_none();
    let has_prompt = !app.prompt.text().trim().is_empty();
    match action {
        Override | OverrideForUser if view.lists_skills() && !app.list.marked.is_empty() => true,
        Mark | MarkAll => {
            app.list.row().is_some_and(|row| row.skill().is_some() || view == View::Fit)
        }
        ApplyPlan => marks::apply_plan(app).is_some(),
        PlanAgain | PlanScope => {
            app.analysis.fit.report().is_some_and(|it| it.before.over_budget() > 0)
        }
        Show(View::Fit) => view != View::Fit,
        Edit | EditExternally | Why | Tune | Override | OverrideForUser | Copy => has_skill,
        Raw => has_skill && app.preview.content.body.is_some(),
        SaveTest | ShouldTrigger | ShouldNotTrigger => has_skill && has_prompt,
        Complete => is_browsing && completion(app).is_some(),
        NextTab | PreviousTab => is_browsing && view.is_browser(),
        Find => app.focus == Focus::Preview || view.lists_skills() || view == View::Search,
        Outline | NextHeading | PreviousHeading => app.preview.content.headings().next().is_some(),
        Compare => view == View::Changes,
        Sort => view == View::Skills,
        Open if app.dialog.is_some() => app.dialog.iter().any(|it| !it.offered().is_empty()),
        Open if app.focus == Focus::Preview => app.preview.marked().is_some(),
        Right if app.focus == Focus::List => true,
        Right | PreviousLink => !app.preview.content.hotspots.is_empty(),
        NextFound | PreviousFound => !app.preview.search.text().is_empty(),
        // It would take the place of a dialog that is half filled in.
        Help => app.dialog.iter().all(|it| it.input.is_none()),
        Undo => !app.undo_stack.is_empty(),
        NextField | PreviousField | AddField | RemoveField => {
            app.editor.as_ref().is_some_and(|editor| editor.yaml.is_none())
        }
        LiveRun => has_prompt || app.prompt.is_running_live(),
        SwitchOffUnused => view == View::History && app.analysis.history.is_some(),
        Fix => has_skill && fixable(app).is_some(),
        _ => true,
    }
}

/// Whether the footer offers an available action. Some would only say why they can't be done.
pub fn is_advertised(app: &App, action: Action) -> bool {
    use Action::*;
    let library = &app.analysis.library;
    match action {
        LiveRun | Override | Mark | Show(View::Fit) if library.scan.agent != DEFAULT_AGENT => false,
        LiveRun => !app.is_demo,
        IgnoreBudget => library.over_budget() > 0 || library.assumptions.ignore_budget,
        Show(View::Fit) => library.over_budget() > 0,
        PageDown | Last => app
            .dialog
            .as_ref()
            .is_some_and(|it| DialogLayout::new(it, app.context()).hidden_rows() > 0),
        _ => true,
    }
}

pub fn perform(app: &mut App, action: Action) {
    use Action::*;
    match action {
        Up => step(app, -1),
        Down => step(app, 1),
        PageUp => leap(app, -page(app)),
        PageDown => leap(app, page(app)),
        First => leap(app, isize::MIN / 2),
        Last => leap(app, isize::MAX / 2),
        ScrollUp | ScrollDown if app.dialog.is_some() => {
            leap(app, if action == ScrollUp { -page(app) } else { page(app) })
        }
        ScrollUp => scroll(app, -(page(app) + 1) / 2),
        ScrollDown => scroll(app, (page(app) + 1) / 2),
        SwitchPane if app.focus == Focus::List => app.focus = Focus::Preview,
        SwitchPane => app.focus = Focus::List,
        NextTab => show_tab(app, app.preview.location.tab.step(1)),
        PreviousTab => show_tab(app, app.preview.location.tab.step(-1)),
        Open => navigation::open(app),
        Back => {
            // A search that is given up while typing leaves the Skills view where it was.
            let is_typing = app.focus == Focus::Filter && app.dialog.is_none();
            app.list.selected.take_if(|_| is_typing && app.list.view == View::Search);
            navigation::back(app);
        }
        Right if app.focus == Focus::List => navigation::open(app),
        Right => app.preview.mark_next(1),
        PreviousLink => app.preview.mark_next(-1),
        NextFound => app.preview.next_match(1),
        PreviousFound => app.preview.next_match(-1),
        Raw => app.preview.toggle_raw(),
        NextHeading => app.preview.step_heading(1),
        PreviousHeading => app.preview.step_heading(-1),
        Outline => app.dialog = Some(menus::outline(&app.preview)),
        Zoom => navigation::toggle_zoom(app),
        Find if app.focus == Focus::List => app.focus = Focus::Filter,
        Find => (app.preview.search, app.focus) = (Input::default(), Focus::Search),
        SearchFiles => {
            app.list.query = Input::default();
            app.update_list(ListEvent::Show(View::Search));
            app.focus = Focus::Filter;
        }
        Leave if app.dialog.is_some() => app.dialog = None,
        Sort => {
            app.update_list(ListEvent::CycleSort);
            let caveat =
                if app.prompt.result.is_some() { ", once the prompt is cleared" } else { "" };
            app.tell(Tone::Plain, format!("Sorted by {}{caveat}", sort_name(app.list.sort)));
        }
        Compare => app.dialog = Some(menus::revisions(app.context())),
        Show(view) => app.update_list(ListEvent::Show(view)),
        Prompt => focus_prompt(app),
        Complete => app.prompt.set_text(&completion(app).unwrap_or_default()),
        Why => {
            show_tab(app, Tab::Why);
            app.focus = if app.areas().is_split { Focus::List } else { Focus::Preview };
        }
        Tune => {
            show_tab(app, Tab::Tune);
            app.focus = Focus::Preview;
        }
        Edit => {
            app.preview.clear_search();
            if let Some(skill) = app.list.selected {
                app.request(Request::ReadForEditing(app.analysis.library.clone(), skill));
            }
        }
        EditExternally => {
            let file = app.preview.file(app.context().entry()).map(Into::into);
            app.effects.extend(file.map(Effect::Edit));
            let entry = app
                .context()
                .entry()
                .filter(|it| it.is_synced || it.plugin().is_some_and(|plugin| plugin.is_cached));
            if let Some(cause) =
                entry.and_then(|it| crate::ops::off_limits(&app.analysis.library, it))
            {
                app.tell(Tone::Failed, format!("Your edit may not last: {cause}"));
            }
        }
        Mark | MarkAll => marks::toggle(app, action == MarkAll),
        PlanAgain => {
            app.analysis.fit.plan_again();
            app.update_list(ListEvent::Restart);
        }
        PlanScope => {
            app.analysis.fit.toggle_target();
            marks::show_plan(app);
        }
        Uncover => app.toggle_cover(),
        Reload => {
            app.rereads += 1;
            app.reload();
            app.tell(Tone::Plain, "Reading everything again");
        }
        LiveRun if app.prompt.is_running_live() => {
            app.prompt.cancel_live_run();
            app.effects.extend(app.jobs.cancel(Lane::Live));
            app.tell(Tone::Plain, "The live run is cancelled");
        }
        Suspend => app.effects.push(Effect::Suspend),
        _ => {
            if let Some(command) = command_for(app, action) {
                commands::run(app, command);
            }
        }
    }
}

/// Paging through a dialog's text must not move its choice, which Enter would then take.
fn leap(app: &mut App, by: isize) {
    match app.dialog.as_ref().is_some_and(|dialog| dialog.body.is_some()) {
        true => scroll(app, by),
        false => step(app, by),
    }
}

fn command_for(app: &mut App, action: Action) -> Option<Command> {
    use Action::*;
    let cx = app.context();
    let cycle = |target| match app.list.marked.is_empty() {
        true => Some(Command::Write(Write::CycleSwitch { skill: cx.selected?, target })),
        false => Some(marks::switch_marked(app, target)),
    };
    match action {
        SaveTest => Some(menus::save_test(cx.entry()?, app.prompt.text()).into()),
        ShouldTrigger | ShouldNotTrigger => {
            Some(menus::add_test(cx.entry()?, app.prompt.text(), action == ShouldTrigger))
        }
        Override => cycle(overrides::Target::Project),
        OverrideForUser => cycle(overrides::Target::User),
        Fix => Some(Command::Write(Write::Fix {
            skill: cx.selected?,
            problem: Box::new(fixable(app)?.clone()),
        })),
        ApplyPlan => marks::apply_plan(app),
        Undo => Some(Command::Undo),
        SwitchOffUnused => menus::switch_off_unused(cx),
        New => Some(menus::new_skill(cx).into()),
        Copy => Some(menus::copy(cx, &app.preview)?.into()),
        Model => Some(menus::model(cx.library()).into()),
        Agent => Some(Command::NextAgent),
        IgnoreBudget => Some(Command::ToggleBudget),
        LiveRun => Some(confirm_live_run(app)),
        Leave | Quit => Some(editor::confirm_discard(app.editor.as_ref(), Command::Quit)),
        _ => editor::update(app.editor.as_mut()?, action),
    }
}

pub fn focus_prompt(app: &mut App) {
    if app.editor.is_none() {
        app.show_skills();
    }
    app.focus = Focus::Prompt;
}

/// The call that Tab would complete the prompt to.
fn completion(app: &App) -> Option<String> {
    let library = &app.analysis.library;
    let listed =
        app.list.row()?.skill().filter(|_| app.prompt.is_completable(library.profile().sigil))?;
    Some(library.spell_call(library.name_of(listed)) + " ")
}

/// The marked problem, or else the selected skill's first, that has a fix.
fn fixable(app: &App) -> Option<&Problem> {
    let marked = app.preview.marked().filter(|_| app.focus == Focus::Preview);
    let problems = match marked.map(|hotspot| &hotspot.target) {
        Some(Target::Problem(problem)) => std::slice::from_ref(&**problem),
        _ => app.analysis.problems_of(app.list.selected?),
    };
    problems.iter().find(|problem| problem.fix_title.is_some())
}

/// While editing, the run is on the draft.
fn confirm_live_run(app: &App) -> Command {
    if app.is_demo {
        return Command::Tell(
            Tone::Failed,
            "Live runs are for real skills, not for the demo".into(),
        );
    }
    let (library, prompt) = (&app.analysis.library, app.prompt.text());
    let editor = app.editor.as_ref();
    match editor.and_then(|it| Some((app.analysis.find(&it.base.path)?, it.draft().text()))) {
        Some((skill, Ok(text))) => {
            prompt::confirm_live_run(&library.with_draft(skill, text), prompt)
        }
        Some((_, Err(error))) => Command::Fail(error),
        None => prompt::confirm_live_run(library, prompt),
    }
}
