//! The dialogs that belong to no one pane.

use std::path::PathBuf;
use std::sync::Arc;

use super::analysis::Analysis;
use super::command::{Command, Tone};
use super::context::AppContext;
use super::dialog::{Dialog, DialogBody, Typing};
use super::drafts::StoredDraft;
use super::preview::PreviewPane;
use super::widgets::compact;
use super::writes::{PlannedWrite, Write};
use crate::agent::Entry;
use crate::agent::claude::overrides::Target;
use crate::analysis::tests::adding::Case;
use crate::base::secrets;
use crate::base::text::{counted, one_line};
use crate::library::Library;
use crate::render::{cut, to_plain};

pub fn model(library: &Library) -> Dialog<Command> {
    let (own, profile) = (library.model_named(None).id, library.profile());
    let others = profile.models.iter().copied().filter(|name| *name != own);
    let mut dialog = Dialog::new("Count for which model?").typing(Typing::Filters);
    for name in [&*own].into_iter().chain(others) {
        if name == library.model.id {
            dialog.selected = dialog.choices.len();
        }
        let window =
            library.model_named(Some(name)).window.map(|it| format!("{} window", compact(it)));
        let whose = (name == own).then(|| format!("what {} uses", profile.name));
        let note = window.into_iter().chain(whose).collect::<Vec<_>>().join(" · ");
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
    let whole = if preview.content.has_secrets {
        "covered text of the preview"
    } else {
        "text of the preview"
    };
    let parts = [
        ('y', "name", entry.name.clone()),
        ('p', "path", path.to_string_lossy().into_owned()),
        ('d', "description", entry.reading.description.clone()),
        ('t', whole, text),
    ];
    Some(parts.into_iter().fold(Dialog::new("Copy"), |dialog, (key, what, text)| {
        dialog.choice(key, what, cut(&secrets::covered(&text), 80), Command::Copy { what, text })
    }))
}

/// The preview's headings, starting on the one that is being read.
pub fn outline(preview: &PreviewPane) -> Dialog<Command> {
    let outermost = preview.content.headings().map(|(_, it)| it.level).min().unwrap_or(1);
    let mut dialog = Dialog::new("Outline").typing(Typing::Filters);
    for (position, (row, heading)) in preview.content.headings().enumerate() {
        let label = "  ".repeat(heading.level - outermost) + &cut(&heading.title, 80);
        dialog = dialog.choice(None, label, "", Command::ShowHeading(position));
        dialog.selected = if row <= preview.top { position } else { dialog.selected };
    }
    dialog
}

pub fn add_test(entry: &Entry, prompt: &str, should_trigger: bool) -> Command {
    let case = Case { query: prompt.trim().to_owned(), should_trigger };
    Command::Write(Write::AddTest { skill: entry.found.clone(), case })
}

/// The selection follows the best skill while a prompt is typed, so this says which it is now.
pub fn save_test(entry: &Entry, prompt: &str) -> Dialog<Command> {
    let (name, quoted) = (one_line(&entry.name), cut(&secrets::covered(prompt.trim()), 180));
    Dialog::new(format!("Save as a test of {name}"))
        .saying(format!("“{quoted}”\n\nFor another skill, close this and select it with ↓ or ↑."))
        .choice('+', format!("{name} should fire"), "", add_test(entry, prompt, true))
        .choice('-', format!("{name} should not fire"), "", add_test(entry, prompt, false))
}

pub fn new_skill(cx: AppContext) -> Dialog<Command> {
    let scan = &cx.library().scan;
    let environment = &scan.environment;
    let mut folders: Vec<_> =
        ["personal", "project"].into_iter().zip(cx.library().new_skill_folders()).collect();
    folders.dedup_by(|a, b| a.1 == b.1);
    if let Some(path) = scan.source.paths.first() {
        let beside = cx.entry().filter(|it| it.owns_folder()).and_then(|it| it.folder().parent());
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

/// Shows the warnings and the diff. Where the question is a surprise, No comes first.
pub fn confirm_write(cx: AppContext, planned: Box<PlannedWrite>) -> Dialog<Command> {
    let title = match &planned.write {
        Write::Fix { problem, .. } => {
            format!("Fix: {}", problem.fix_title.as_deref().unwrap_or_default())
        }
        Write::Fit { changes, .. } => format!("Make it fit: {}", counted(changes.len(), "step")),
        Write::Tune { base, .. } => format!("Tune {}", base.name),
        _ => "Before this is written".to_owned(),
    };
    let (warnings, diff) =
        (planned.warnings.clone(), with_short_paths(cx.analysis, &planned.plan.diff()));
    let is_surprise = !planned.is_shown_first();
    let mut dialog = Dialog::new(title)
        .showing(DialogBody::Diff { warnings, diff })
        .choice('y', "Make this change", "", Command::Apply(planned))
        .dismiss('n', "Leave it");
    if is_surprise {
        dialog.choices.reverse();
    }
    dialog
}

/// Only the headers are shortened: a changed line is shown as it will be written.
fn with_short_paths(analysis: &Analysis, diff: &str) -> String {
    let shorten = |line: &str| match ["--- ", "rename "].iter().any(|it| line.starts_with(it)) {
        true => analysis.shorten_all(line),
        false => line.to_owned(),
    };
    diff.split_inclusive('\n').map(shorten).collect()
}

pub fn undo_failed(cause: &str) -> Dialog<Command> {
    Dialog::new("Not undone")
        .saying(format!("{cause}."))
        .choice('u', "Try again", "", Command::Undo)
        .dismiss('l', "Keep it for later")
        .choice('s', "Skip it", "so that u reaches the changes before it", Command::SkipUndo)
}

/// Offers a draft that an earlier run left unsaved, unless its skill is in another library.
pub fn recover_draft(analysis: &Analysis, stored: StoredDraft) -> Option<Dialog<Command>> {
    let (file, discard) =
        (analysis.shorten(&stored.skill), Command::DiscardStoredDraft(stored.file.clone()));
    let dialog = Dialog::new("An unsaved draft was kept");
    let dialog = match analysis.find(&stored.skill) {
        Some(skill) => {
            let base = Arc::new(
                analysis.library.draft_of(&analysis.library.entries[skill], stored.base.clone()),
            );
            let restore = Command::RestoreDraft { base, stored: Box::new(stored) };
            dialog.saying(format!("skilltui ended while you were editing {file}.")).choice(
                'r',
                "Go on editing it",
                "",
                restore,
            )
        }
        None if stored.is_orphan => {
            let copy = Command::Copy { what: "draft", text: stored.draft.as_typed() };
            dialog.saying(format!("It is a draft of {file}, which has gone.")).choice(
                'y',
                "Copy the draft",
                "",
                copy,
            )
        }
        None => return None,
    };
    Some(dialog.dismiss('l', "Ask me next time").choice('D', "Discard it", "", discard))
}

pub fn switch_off_unused(cx: AppContext) -> Option<Command> {
    let library = cx.library();
    let mut unused = cx.analysis.history.as_ref()?.unused(library);
    unused.retain(|it| library.entries[it.entry].plugin().is_none());
    if unused.is_empty() {
        return Some(Command::Tell(Tone::Plain, "No skill that can be switched is unused".into()));
    }
    let names: Vec<_> = unused.iter().map(|it| library.entries[it.entry].name.clone()).collect();
    let saving = counted(unused.iter().map(|it| it.tier1).sum(), "token");
    let switch_off = |target| Command::Write(Write::SwitchOff { names: names.clone(), target });
    let dialog = Dialog::new(format!("Switch off {}?", counted(names.len(), "unused skill")))
        .saying(format!("That saves {saving} on every request.\n\n{}", names.join(", ")))
        .choice('p', "In this project", "", switch_off(Target::Project))
        .choice('u', "In every project", "", switch_off(Target::User));
    Some(dialog.dismiss('n', "No").into())
}

/// Says why the examples show: `empty` is the user's own library.
pub fn no_skills(empty: Library) -> Dialog<Command> {
    let [personal, project] = empty.new_skill_folders().map(|folder| empty.shorten(&folder));
    let text = format!(
        "There are none in {personal} or {project}, nor anywhere else that {} looks. `skilltui list` \
         names every place.\n\nHere are some examples instead. They are a scratch copy: change \
         anything, and it is gone when you quit.",
        empty.profile().name
    );
    Dialog::new("No skills are installed").saying(text).dismiss('e', "Explore the examples").choice(
        'n',
        "Create a real skill of my own",
        "",
        Command::LeaveDemo(Box::new(empty)),
    )
}

pub fn revisions(cx: AppContext) -> Dialog<Command> {
    let usual = [("HEAD", "the last commit"), ("HEAD~1", "the one before")].into_iter();
    let known = cx.analysis.changes.revisions().iter().map(|(name, subject)| (&**name, &**subject));
    let dialog = usual.chain(known).fold(Dialog::new("Compare with"), |dialog, (name, note)| {
        dialog.choice(None, name, note, Command::CompareWith(Some(name.into())))
    });
    dialog.typing(Typing::Filters).choice(None, "", "as typed", Command::CompareWith(None))
}
