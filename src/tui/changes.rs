//! What the user asks to have written, each time with a way to undo it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::app::{App, Tone};
use super::dialog::{Dialog, Typing};
use super::work::Lane;
use crate::agent::claude::Found;
use crate::agent::claude::overrides::{self, Target};
use crate::analysis::lint::Fix;
use crate::analysis::tester::suite::{self, Case};
use crate::base::disk::{self, Change};
use crate::skill::{FILE_NAME, create};

#[derive(Clone)]
pub enum Undo {
    Change(Change),
    Fix(Fix),
    /// A new skill: its file, and then its folder if that is empty.
    Creation(Change),
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Undo {
    /// Returns the file or folder that is as it was.
    fn carry_out(&self) -> Result<PathBuf> {
        match self {
            Self::Change(change) => change.reversed().save().map(|()| change.path.clone()),
            Self::Fix(fix) => fix.reversed().save().map(|()| fix.path().to_owned()),
            Self::Creation(change) => {
                change.reversed().save()?;
                change.path.parent().map(fs::remove_dir);
                Ok(change.path.clone())
            }
            Self::Rename { from, to } => {
                ensure!(from.symlink_metadata().is_err(), "{} exists again", from.display());
                fs::rename(to, from).with_context(|| format!("can't rename {}", to.display()))?;
                Ok(from.clone())
            }
        }
    }
}

impl App {
    /// Has a worker do `deed`, which returns what to tell the user and how to undo it.
    pub fn write(&mut self, deed: impl FnOnce() -> Result<(String, Undo)> + Send + 'static) {
        self.start(Lane::Files, |reply| {
            let outcome = deed();
            reply.send(|app| match outcome {
                Ok((message, undo)) => app.done(message, undo),
                Err(error) => app.fail(&error),
            });
        });
    }

    pub fn done(&mut self, message: String, undo: Undo) {
        match &undo {
            Undo::Change(_) | Undo::Fix(_) => {}
            Undo::Creation(change) => self.awaited = Some(change.path.clone()),
            Undo::Rename { to, .. } => self.awaited = Some(to.join(FILE_NAME)),
        }
        self.tell(Tone::Done, message + " · u undoes");
        self.undo.push(undo);
        self.reload();
    }

    /// Goes to the skill that was made or renamed. A new one opens in the editor.
    pub fn choose_awaited(&mut self) {
        let Some(entry) = self.awaited.take().and_then(|path| self.entry_at(&path)) else { return };
        if self.editor.is_none() {
            self.go_to_skill(entry);
            let path = &self.library().entries[entry].skill.path;
            if matches!(self.undo.last(), Some(Undo::Creation(made)) if made.path == *path) {
                self.open_editor();
            }
        }
    }

    pub fn undo_last(&mut self) {
        let Some(undo) = self.undo.pop() else { return };
        self.start(Lane::Files, |reply| {
            let outcome = undo.carry_out();
            reply.send(move |app| match outcome {
                Ok(path) => {
                    app.tell(Tone::Done, format!("Undid the change to {}", app.shorten(&path)));
                    app.awaited = matches!(undo, Undo::Rename { .. }).then(|| path.join(FILE_NAME));
                    app.reload();
                }
                Err(error) => app.fail(&error.context("Not undone")),
            });
        });
    }

    pub fn cycle_override(&mut self, target: Target) {
        let (Some(entry), library) = (self.chosen, self.library().clone()) else { return };
        self.write(move || {
            let switch = overrides::next(&library, entry, target);
            let switched = overrides::plan(&library, &[entry], switch, target)?;
            switched.change.save()?;
            Ok((switched.message, Undo::Change(switched.change)))
        });
    }

    pub fn save_test(&mut self, should_trigger: bool) {
        let Some(found) = self.entry().map(|entry| entry.found.clone()) else { return };
        let case = Case { query: self.prompt.text().trim().to_owned(), should_trigger };
        let library = self.library().clone();
        self.write(move || {
            let change = suite::add(&found, &case)?;
            change.save()?;
            let verdict = if should_trigger { "should fire" } else { "should not fire" };
            let file = library.scan.environment.shorten(&change.path);
            let caveat = found.edit_caveat().map_or_else(String::new, |it| format!("; {it}"));
            Ok((format!("{} {verdict}: saved in {file}{caveat}", found.name), Undo::Change(change)))
        });
    }

    pub fn ask_to_rename(&mut self, skill: &Found, name: String) {
        let from = skill.skill.folder().to_owned();
        let dialog = Dialog::new("Rename the folder too?")
            .saying(format!(
                "Saved. Claude still calls the skill {}, after its folder.",
                skill.name
            ))
            .choice('y', format!("Yes, to {name}"), "", |app, _| {
                app.write(move || {
                    let to = create::rename_folder(&from, &name)?;
                    Ok((format!("Renamed the folder to {name}"), Undo::Rename { from, to }))
                });
            });
        self.dialog = Some(dialog.choice('n', "No", "", |_, _| {}));
    }

    pub fn ask_for_new_skill(&mut self) {
        let library = self.library().clone();
        let environment = &library.scan.environment;
        let project = environment.repository.as_ref().unwrap_or(&environment.cwd);
        let mut folders = vec![
            ("personal", environment.config.join("skills")),
            ("project", project.join(".claude").join("skills")),
        ];
        folders.dedup_by(|a, b| a.1 == b.1);
        if let Some(path) = library.scan.source.paths.first() {
            let beside = self
                .entry()
                .filter(|it| it.owns_folder())
                .and_then(|it| it.skill.folder().parent());
            folders =
                vec![("here", beside.map_or_else(|| environment.cwd.join(path), PathBuf::from))];
        }
        let warning = if self.is_demo { " In the demo it is gone when you quit." } else { "" };
        let dialog = Dialog::new("New skill")
            .saying(format!("Its name, in lower-case letters, digits and hyphens.{warning}"))
            .typing(Typing::Answers);
        self.dialog = Some(folders.into_iter().fold(dialog, |dialog, (label, folder)| {
            let shown = environment.shorten(&folder);
            dialog.choice(None, label, shown.clone(), move |app, name| {
                let name = name.to_owned();
                app.write(move || {
                    let path = create::new_skill(&folder, &name, None)?;
                    let change = Change { after: disk::read_text(&path)?, before: None, path };
                    Ok((format!("Created {name} in {shown}"), Undo::Creation(change)))
                });
            })
        }));
    }
}
