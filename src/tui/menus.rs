//! The dialogs that belong to no one pane.

use std::path::PathBuf;

use super::command::{Command, Tone};
use super::context::AppContext;
use super::dialog::{Dialog, DialogBody, Typing};
use super::keys::{Binding, Context, SECTIONS};
use super::preview::PreviewPane;
use super::widgets::{LEGEND, compact};
use super::writes::Write;
use crate::agent::claude::overrides::Target;
use crate::agent::claude::{Library, release};
use crate::analysis::lint::{Fix, Safety};
use crate::base::text::counted;
use crate::render::{cut, to_plain};

/// The keys of `contexts` come first.
pub fn help(contexts: &[Context]) -> Dialog<Command> {
    let mut sections: Vec<_> = SECTIONS.iter().collect();
    sections.sort_by_key(|section| !contexts.contains(&section.context));
    let row = |binding: &Binding| (binding.keys.join(" "), binding.help);
    let keys = sections.iter().map(|it| (it.title, it.bindings.iter().map(row).collect()));
    let legend = LEGEND.iter().map(|&(sign, meaning)| (sign.to_owned(), meaning)).collect();
    let tables = keys.chain([("Signs in the list", legend)]).collect();
    Dialog::new("Keys").showing(DialogBody::Tables(tables))
}

pub fn model(library: &Library) -> Dialog<Command> {
    let model = |name: Option<&str>| library.scan.settings.model(&library.scan.environment, name);
    let own = model(None).id;
    let others = release::MODELS.iter().copied().filter(|name| *name != own);
    let mut dialog = Dialog::new("Count for which model?").typing(Typing::Filters);
    for name in [&*own].into_iter().chain(others) {
        if name == library.model.id {
            dialog.selected = dialog.choices.len();
        }
        let whose = if name == own { " · Claude Code's" } else { "" };
        let note = format!("{} window{whose}", compact(model(Some(name)).window));
        dialog = dialog.choice(None, name, note, Command::SetModel(Some(name.into())));
    }
    dialog.choice(None, "", "another model", Command::SetModel(None))
}

pub fn copy(cx: AppContext, preview: &PreviewPane) -> Option<Dialog<Command>> {
    let (entry, path) = (cx.entry()?, preview.file(cx.entry())?);
    let text = match &preview.content.body {
        Some(body) => body.text.to_string(),
        None => to_plain(&preview.content.head),
    };
    let parts = [
        ('y', "name", entry.name.clone()),
        ('p', "path", path.to_string_lossy().into_owned()),
        ('d', "description", entry.summary.clone()),
        ('t', "text of the preview", text),
    ];
    Some(parts.into_iter().fold(Dialog::new("Copy"), |dialog, (key, what, text)| {
        dialog.choice(key, what, cut(&text, 80), Command::Copy { what, text })
    }))
}

pub fn new_skill(cx: AppContext) -> Dialog<Command> {
    let scan = &cx.library().scan;
    let environment = &scan.environment;
    let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
    let mut folders = vec![
        ("personal", environment.config.join("skills")),
        ("project", project.join(".claude").join("skills")),
    ];
    folders.dedup_by(|a, b| a.1 == b.1);
    if let Some(path) = scan.source.paths.first() {
        let beside =
            cx.entry().filter(|it| it.owns_folder()).and_then(|it| it.skill.folder().parent());
        folders = vec![("here", beside.map_or_else(|| environment.cwd.join(path), PathBuf::from))];
    }
    let warning = if cx.is_demo { " In the demo it is gone when you quit." } else { "" };
    let dialog = Dialog::new("New skill")
        .saying(format!("Its name, in lower-case letters, digits and hyphens.{warning}"))
        .typing(Typing::Answers);
    folders.into_iter().fold(dialog, |dialog, (label, folder)| {
        dialog.choice(None, label, environment.shorten(&folder), Command::Create(folder))
    })
}

pub fn confirm_fix(cx: AppContext, fix: Fix) -> Dialog<Command> {
    let guess = (fix.safety == Safety::Unsafe).then_some("this fix guesses at what was meant");
    let warnings = guess
        .into_iter()
        .chain(cx.entry().and_then(|it| it.edit_caveat()))
        .map(Into::into)
        .collect();
    Dialog::new(format!("Fix: {}", fix.title))
        .showing(DialogBody::Diff {
            file: cx.analysis.shorten(fix.path()),
            warnings,
            diff: fix.diff(),
        })
        .choice('y', "Make this change", "", Command::Write(Write::Fix(fix)))
        .dismiss('n', "Leave it")
}

pub fn switch_off_unused(cx: AppContext) -> Option<Command> {
    let library = cx.library();
    let mut unused = cx.analysis.history.as_ref()?.unused(library);
    unused.retain(|it| library.entries[it.entry].plugin().is_none());
    if unused.is_empty() {
        return Some(Command::Tell(Tone::Plain, "No skill that can be switched is unused".into()));
    }
    let skills: Vec<_> = unused.iter().map(|it| it.entry).collect();
    let names: Vec<_> = skills.iter().map(|&it| &*library.entries[it].name).collect();
    let saving = counted(unused.iter().map(|it| it.tier1).sum(), "token");
    let switch_off = |target| Command::Write(Write::SwitchOff { skills: skills.clone(), target });
    let dialog = Dialog::new(format!("Switch off {}?", counted(skills.len(), "unused skill")))
        .saying(format!("That saves {saving} on every request.\n\n{}", names.join(", ")))
        .choice('p', "In this project", "", switch_off(Target::Project))
        .choice('u', "In every project", "", switch_off(Target::User));
    Some(dialog.dismiss('n', "No").into())
}

/// Says why the examples show: `empty` is the user's own library.
pub fn no_skills(empty: Library) -> Dialog<Command> {
    let scan = &empty.scan;
    let places = scan.places.iter().map(|it| format!("\n  {}", scan.environment.shorten(it)));
    let text = format!(
        "Looked in:{}\n\nHere are some examples instead. They are a scratch copy: change \
         anything, and it is gone when you quit.",
        places.collect::<String>()
    );
    Dialog::new("No skills are installed").saying(text).dismiss('e', "Explore the examples").choice(
        'n',
        "Create a real skill of my own",
        "",
        Command::LeaveDemo(Box::new(empty)),
    )
}
