//! Brings in the user's history of real uses, and acts on the skills that are never used.

use std::sync::Arc;

use super::app::{App, Tone, View};
use super::changes::Undo;
use super::dialog::Dialog;
use super::work::{Lane, in_bulk};
use crate::agent::claude::Switch;
use crate::agent::claude::overrides::{self, Target};
use crate::analysis::history::{Drift, History, Replay, SkillHistory};
use crate::base::text::counted;
use crate::config::Sort;

impl App {
    pub fn uses_of(&self, entry: usize) -> Option<&SkillHistory> {
        self.known.history.as_ref()?.of(&self.library().entries[entry].name)
    }

    pub fn read_history(&mut self) {
        let is_wanted = self.reads_history || self.view == View::History;
        if !is_wanted || !self.jobs.is_stale(Lane::History, self.rereads) {
            return;
        }
        let library = self.library().clone();
        self.start(Lane::History, move |reply| {
            let history = in_bulk(|| History::read(&library, reply.cancelled)).map(Arc::new);
            reply.send(|app| {
                (app.known.history, app.known.replay) = (history, None);
                app.learn(Sort::Uses);
                if app.view == View::History {
                    app.refill_list();
                }
            });
        });
    }

    /// Puts past prompts to the estimate, while the History view is open.
    pub fn replay_history(&mut self) {
        let history = self.known.history.clone().filter(|_| self.view == View::History);
        if !self.jobs.is_stale(Lane::Replay, (self.revision, history.as_ref().map(Arc::as_ptr))) {
            return;
        }
        let (Some(history), tester) = (history, self.known.tester.clone()) else {
            return self.cancel(Lane::Replay);
        };
        self.start(Lane::Replay, move |reply| {
            tester.warm();
            let replay = in_bulk(|| Replay::of(&history, &tester, reply.cancelled));
            let replay = replay.map(|it| Arc::new((it, Drift::of(&history, &tester.library))));
            reply.send(|app| {
                app.known.replay = replay;
                app.learned += 1;
            });
        });
    }

    pub fn ask_to_switch_off_unused(&mut self) {
        let (Some(history), library) = (&self.known.history, self.library().clone()) else {
            return;
        };
        let mut unused = history.unused(&library);
        unused.retain(|it| library.entries[it.entry].plugin().is_none());
        if unused.is_empty() {
            return self.tell(Tone::Plain, "No skill that can be switched is unused");
        }
        let entries: Vec<_> = unused.iter().map(|it| it.entry).collect();
        let names: Vec<_> = entries.iter().map(|&it| &*library.entries[it].name).collect();
        let saving = counted(unused.iter().map(|it| it.tier1).sum(), "token");
        let dialog = Dialog::new(format!("Switch off {}?", counted(entries.len(), "unused skill")))
            .saying(format!("That saves {saving} on every request.\n\n{}", names.join(", ")));
        let targets =
            [('p', "In this project", Target::Project), ('u', "In every project", Target::User)];
        let dialog = targets.into_iter().fold(dialog, |dialog, (key, label, target)| {
            let (library, entries) = (library.clone(), entries.clone());
            dialog.choice(key, label, "", move |app, _| {
                app.write(move || {
                    let switched = overrides::plan(&library, &entries, Switch::Off, target)?;
                    switched.change.save()?;
                    Ok((switched.message, Undo::Change(switched.change)))
                });
            })
        });
        self.dialog = Some(dialog.choice('n', "No", "", |_, _| {}));
    }
}
