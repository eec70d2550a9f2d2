//! Acting on many rows at once: the marked skills, and the ticked steps of a plan.

use super::state::App;
use crate::agent::Switch;
use crate::agent::claude::overrides::Target;
use crate::base::text::counted;
use crate::tui::command::Command;
use crate::tui::dialog::Dialog;
use crate::tui::list::{ListEvent, ListRow};
use crate::tui::views::View;
use crate::tui::writes::Write;

/// The selected row or, with `is_all`, every row that shows: in a plan, those under its heading.
pub fn toggle(app: &mut App, is_all: bool) {
    if app.list.view != View::Fit {
        return app.update_list(if is_all { ListEvent::MarkAll } else { ListEvent::Mark });
    }
    let (Some(&ListRow::Step(selected)), Some(report)) =
        (app.list.row(), app.analysis.fit.report())
    else {
        return;
    };
    let basis = report.steps[selected].basis;
    app.analysis.fit.toggle(|at, step| at == selected || (is_all && step.basis == basis));
    app.preview_version += 1;
}

/// Shows what has become of the plan.
pub fn show_plan(app: &mut App) {
    app.preview_version += 1;
    if app.list.view == View::Fit {
        app.update_list(ListEvent::Refresh);
    }
}

/// The write that carries out the ticked steps, if there are any.
pub fn apply_plan(app: &App) -> Option<Command> {
    let fit = &app.analysis.fit;
    let changes = Some(fit.report()?.changes()).filter(|changes| !changes.is_empty())?;
    Some(Command::Write(Write::Fit { changes, target: fit.wishes.target }))
}

/// Asks which state the marked skills are to have.
pub fn switch_marked(app: &App, target: Target) -> Command {
    let selection = app.analysis.library.select(&app.list.marked);
    let place = if target == Target::User { "every project" } else { "this project" };
    let title = format!("Switch {} in {place}", counted(app.list.marked.len(), "skill"));
    let states = [
        ('o', Switch::On, "listed with the description"),
        ('n', Switch::NameOnly, "listed by name alone"),
        ('u', Switch::UserOnly, "hidden from Claude; /name works"),
        ('f', Switch::Off, "hidden from Claude and /name"),
    ];
    let dialog = states.into_iter().fold(Dialog::new(title), |dialog, (key, switch, note)| {
        let write = Write::SwitchAll { selection: selection.clone(), switch, target };
        dialog.choice(key, switch.label(), note, Command::Write(write))
    });
    dialog.into()
}
