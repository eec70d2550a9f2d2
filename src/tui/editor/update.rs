//! What the editor's keys do, and the questions that it asks so as to lose nothing.

use std::sync::Arc;

use super::pane::Editor;
use crate::agent::Found;
use crate::agent::claude::Frontmatter;
use crate::skill::keys;
use crate::skill::splice;
use crate::tui::command::Command;
use crate::tui::dialog::{Dialog, Typing};
use crate::tui::keys::Action;
use crate::tui::writes::Write;

pub fn update(editor: &mut Editor, action: Action) -> Option<Command> {
    match action {
        Action::NewLine if editor.takes_lines() => {
            editor.input()?.paste("\n");
            editor.version += 1;
        }
        Action::NextField | Action::NewLine => editor.step_field(1),
        Action::PreviousField => editor.step_field(-1),
        Action::AddField => return Some(choose_field(editor).into()),
        Action::RemoveField => return confirm_removal(editor),
        Action::Save => return Some(Command::SaveDraft),
        Action::Yaml => {
            match editor.untouched().map_or_else(|| editor.draft().text(), |it| Ok(it.into())) {
                Ok(text) if editor.yaml.is_some() => editor.fill_form(&text),
                Ok(text) => editor.fill_yaml(&text),
                Err(error) => return Some(Command::Fail(error)),
            }
        }
        _ => {}
    }
    None
}

fn choose_field(editor: &Editor) -> Dialog<Command> {
    let mut dialog = Dialog::new("Add a field").typing(Typing::Filters);
    for key in keys::KNOWN.iter().filter(|key| editor.fields.iter().all(|it| it.key != key.name)) {
        dialog = dialog.choice(None, key.name, key.purpose, Command::AddField(Some(key.name)));
    }
    dialog.choice(None, "", "a key of your own", Command::AddField(None))
}

fn confirm_removal(editor: &Editor) -> Option<Command> {
    let field = editor.fields.get(editor.selected)?;
    if field.input.text().is_empty() {
        return Some(Command::RemoveField);
    }
    let dialog = Dialog::new(format!("Remove {}?", field.key));
    Some(dialog.choice('y', "Yes", "", Command::RemoveField).dismiss('n', "No").into())
}

/// `then`, after a question if it would lose a draft.
pub fn confirm_discard(editor: Option<&Editor>, then: Command) -> Command {
    if !editor.is_some_and(Editor::is_dirty) {
        return then;
    }
    Dialog::new("Discard the draft?")
        .saying("Your changes are not saved.")
        .dismiss('n', "No, keep editing")
        .choice('y', "Yes, discard them", "", then)
        .choice('s', "Save them", "", Command::SaveDraft)
        .into()
}

/// `newer` is the file on disk, if it has changed since the draft began.
pub fn save_refused(cause: &str, draft: &str, newer: Option<String>) -> Dialog<Command> {
    let mut dialog = Dialog::new("Not saved")
        .saying(format!("{cause}. The draft is still here."))
        .dismiss('e', "Keep editing");
    if let Some(newer) = newer {
        let label = "Apply my changes to the new file";
        dialog = dialog.choice('a', label, "to check, and save", Command::RebaseDraft(newer));
    }
    let copy = Command::Copy { what: "draft", text: splice::head(draft) };
    dialog.choice('y', "Copy the draft", "", copy)
}

/// Asks to rename the folder, if `saved` gives the skill a new name.
pub fn offer_rename(base: &Arc<Found>, saved: &str) -> Option<Dialog<Command>> {
    let (name, folder) = (Frontmatter::read(saved).text("name")?, base.folder());
    let is_new = base.reading.declared_name.as_ref() != Some(&name);
    if !is_new || !base.owns_folder() || folder.ends_with(&name) {
        return None;
    }
    let label = format!("Yes, to {name}");
    let dialog = Dialog::new("Rename the folder too?")
        .saying(format!(
            "Saved. Claude Code goes by the folder, which is still {}.",
            base.folder_name()
        ))
        .choice('y', label, "", Command::Write(Write::Rename { skill: base.clone(), name }));
    Some(dialog.dismiss('n', "No"))
}
