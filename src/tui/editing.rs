//! The editor's comings and goings: opening, testing the draft, saving, and closing without loss.

use std::sync::Arc;

use anyhow::Result;

use super::app::{App, Focus, Tone};
use super::changes::Undo;
use super::dialog::{Dialog, Typing};
use super::editor::Editor;
use super::message::Effect;
use super::work::{Lane, in_bulk};
use crate::agent::claude::Found;
use crate::analysis::tester::results::Watch;
use crate::skill::{Frontmatter, Skill, edit, keys, rebase};

impl App {
    pub fn open_editor(&mut self) {
        let Some(entry) = self.entry().cloned() else { return };
        self.start(Lane::Open, move |reply| {
            let found = Arc::new(entry.with_skill(Skill::read(&entry.skill.path)));
            reply.send(move |app| match found.skill.change_to(String::new()) {
                Ok(_) => app.edit(found.clone(), &found.skill.text),
                Err(error) => app.fail(&error),
            });
        });
    }

    fn edit(&mut self, base: Arc<Found>, text: &str) {
        (self.editor, self.focus) = (Some(Editor::new(base, text)), Focus::List);
        self.learned += 1;
    }

    /// Closes the editor and goes on to `then`, asking first if that would lose a draft.
    pub fn close_editor(&mut self, then: fn(&mut Self)) {
        let close = move |app: &mut Self, _: &str| {
            app.editor = None;
            then(app);
        };
        if !self.editor.as_ref().is_some_and(Editor::is_dirty) {
            return close(self, "");
        }
        let dialog = Dialog::new("Discard the draft?")
            .saying("Your changes are not saved.")
            .choice('n', "No, keep editing", "", |_, _| {})
            .choice('y', "Yes, discard them", "", close)
            .choice('s', "Save them", "", |app, _| app.save_draft());
        self.dialog = Some(dialog);
    }

    pub fn toggle_yaml(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        let text = editor.untouched().map_or_else(|| editor.draft().text(), |it| Ok(it.into()));
        match text {
            Ok(text) if editor.yaml.is_some() => editor.fill_form(&text),
            Ok(text) => editor.fill_yaml(&text),
            Err(error) => self.fail(&error),
        }
    }

    pub fn ask_for_field(&mut self) {
        let Some(editor) = &self.editor else { return };
        let add =
            |app: &mut Self, key: &str| app.editor.iter_mut().for_each(|it| it.add_field(key));
        let absent =
            keys::KNOWN.iter().filter(|key| editor.fields.iter().all(|it| it.key != key.name));
        let dialog =
            absent.fold(Dialog::new("Add a field").typing(Typing::Filters), |dialog, key| {
                dialog.choice(None, key.name, key.purpose, move |app, _| add(app, key.name))
            });
        self.dialog = Some(dialog.choice(None, "", "a key of your own", add));
    }

    pub fn ask_to_remove_field(&mut self) {
        let field = self.editor.as_ref().and_then(|editor| editor.fields.get(editor.selected));
        let remove = |app: &mut Self, _: &str| app.editor.iter_mut().for_each(Editor::remove_field);
        match field {
            Some(field) if field.input.text().is_empty() => remove(self, ""),
            Some(field) => {
                let dialog = Dialog::new(format!("Remove {}?", field.key));
                self.dialog =
                    Some(dialog.choice('y', "Yes", "", remove).choice('n', "No", "", |_, _| {}));
            }
            None => {}
        }
    }

    /// Runs the skill's trigger tests, and its neighbours', on the draft.
    pub fn test_draft(&mut self) {
        let inputs = self.editor.as_ref().map(|editor| (self.revision, editor.version));
        if !self.jobs.is_stale(Lane::Draft, inputs) {
            return;
        }
        let entry = self.editor.as_ref().and_then(|it| self.entry_at(&it.base.skill.path));
        let (Some(editor), Some(entry)) = (&mut self.editor, entry) else {
            return self.cancel(Lane::Draft);
        };
        if editor.watch.0 != self.revision {
            editor.watch = (self.revision, Arc::default());
        }
        let (tester, watch, draft) =
            (self.known.tester.clone(), editor.watch.1.clone(), editor.draft());
        self.start(Lane::Draft, move |reply| {
            let Ok(text) = draft.text() else { return };
            tester.warm();
            let watch = watch.get_or_init(|| Watch::load(&tester, entry));
            let mut effect = Arc::default();
            if !watch.is_empty() {
                let drafted = tester.with_draft(entry, text);
                drafted.warm();
                effect = Arc::new(in_bulk(|| watch.effect(&drafted)));
            }
            reply.send(|app| {
                if let Some(editor) =
                    app.editor.as_mut().filter(|it| it.effect != Some(effect.clone()))
                {
                    editor.effect = Some(effect);
                    app.learned += 1;
                }
            });
        });
    }

    pub fn save_draft(&mut self) {
        let Some(editor) = self.editor.as_ref().filter(|_| !self.jobs.awaits(Lane::Files)) else {
            return;
        };
        let (base, version) = (editor.base.clone(), editor.version);
        let text = match editor.draft().text() {
            Ok(text) => text,
            Err(error) => return self.fail(&error.context("Not saved")),
        };
        if text == base.skill.text {
            self.editor = None;
            return self.tell(Tone::Plain, "Nothing to save");
        }
        self.start(Lane::Files, move |reply| {
            let saved = base.skill.change_to(text.clone()).and_then(|it| it.save().map(|()| it));
            let on_disk = crate::base::disk::read_text(&base.skill.path).ok().flatten();
            reply.send(move |app| match saved {
                Ok(change) => {
                    app.done(format!("Saved {}", app.shorten(&change.path)), Undo::Change(change));
                    app.after_save(&base, text, version);
                }
                Err(error) => app.refuse_save(&error, base, text, on_disk),
            });
        });
    }

    fn after_save(&mut self, base: &Found, text: String, version: u64) {
        let name = Frontmatter::read(&text).text("name");
        // What was typed while the file was being written is a new draft.
        self.editor.take_if(|editor| editor.version == version);
        if let Some(editor) = &mut self.editor {
            editor.base = Arc::new(base.with_text(text));
        } else if let Some(name) = name
            && base.owns_folder()
            && base.skill.frontmatter.text("name").as_ref() != Some(&name)
            && !base.skill.folder().ends_with(&name)
        {
            self.ask_to_rename(base, name);
        }
    }

    fn refuse_save(
        &mut self,
        error: &anyhow::Error,
        base: Arc<Found>,
        draft: String,
        on_disk: Option<String>,
    ) {
        let head = edit::head(&draft);
        let mut dialog = Dialog::new("Not saved")
            .saying(
                self.describe(&anyhow::anyhow!(" {error:#}")).trim().to_owned()
                    + ". The draft is still here.",
            )
            .choice('k', "Keep editing", "", |_, _| {});
        if let Some(newer) = on_disk.filter(|text| *text != base.skill.text) {
            let label = "Apply my changes to the new file";
            dialog = dialog.choice('a', label, "to check, and save", move |app, _| {
                let merged: Result<String> = rebase(&base.skill.text, &draft, &newer);
                match merged {
                    Ok(merged) => app.edit(Arc::new(base.with_text(newer)), &merged),
                    Err(error) => app.fail(&error),
                }
                app.reload();
            });
        }
        let copy = |app: &mut Self, _: &str| app.effects.push(Effect::Copy(head));
        self.dialog = Some(dialog.choice('y', "Copy the draft", "", copy));
    }
}
