//! The small dialogs that write nothing: help, the model, and what to copy.

use std::sync::Arc;

use ratatui::text::Span;

use super::app::{App, Tone};
use super::dialog::{Dialog, Typing};
use super::keys::SECTIONS;
use super::message::Effect;
use super::view::LEGEND;
use super::widgets::{compact, left};
use crate::agent::claude::{Assumptions, release};
use crate::analysis::tester::Tester;
use crate::base::text::thousands;
use crate::render::cut;

impl App {
    /// The keys that work here come first.
    pub fn show_help(&mut self) {
        let contexts = self.contexts();
        let mut sections: Vec<_> = SECTIONS.iter().collect();
        sections.sort_by_key(|section| !contexts.contains(&section.context));
        self.dialog = Some(Dialog::new("Keys").showing(move |pen| {
            let column = (pen.width / 3).min(19);
            let rows = |bindings: &[super::keys::Binding]| -> Vec<_> {
                bindings.iter().map(|binding| (binding.keys.join(" "), binding.help)).collect()
            };
            let legend = LEGEND.iter().map(|&(sign, meaning)| (sign.to_owned(), meaning)).collect();
            let sections = sections.iter().map(|section| (section.title, rows(section.bindings)));
            for (title, rows) in sections.chain([("Signs in the list", legend)]) {
                pen.heading(title, "");
                for (keys, help) in rows {
                    pen.hang(Span::styled(left(&keys, column), pen.theme.key), [help.into()]);
                }
            }
        }));
    }

    fn assume(&mut self, change: impl FnOnce(&mut Assumptions)) {
        self.known.listing_cost = None;
        self.list.follows_best = self.trial.is_some() && self.list.cursor.selected == 0;
        self.adopt(Tester::new(Arc::new(self.library().assuming(change))));
    }

    pub fn toggle_budget(&mut self) {
        self.assume(|assumed| assumed.ignore_budget ^= true);
        let note = match self.library().assumptions.ignore_budget {
            true => "Ignoring the budget: every description counts, whether or not Claude gets it",
            false => "Applying the budget, as Claude Code does",
        };
        self.tell(Tone::Plain, note);
    }

    pub fn ask_for_model(&mut self) {
        let switch = |app: &mut Self, name: &str| {
            app.assume(|assumed| assumed.model = Some(name.to_owned()));
            let library = app.library();
            let (window, budget) =
                (thousands(library.model.window), thousands(library.listing.budget));
            let note = format!("{}: a window of {window}, a budget of {budget}", library.model.id);
            app.tell(Tone::Plain, note);
        };
        let (scan, current) = (&self.library().scan, &self.library().model.id);
        let own = scan.settings.model(&scan.environment, None).id;
        let others =
            release::MODELS.iter().map(|&name| name.to_owned()).filter(|name| *name != own);
        let mut dialog = Dialog::new("Count for which model?").typing(Typing::Filters);
        for name in [own.clone()].into_iter().chain(others) {
            let window = compact(scan.settings.model(&scan.environment, Some(&name)).window);
            let whose = if name == own { " · Claude Code's" } else { "" };
            dialog.selected = if name == *current { dialog.choices.len() } else { dialog.selected };
            let note = format!("{window} window{whose}");
            dialog = dialog.choice(None, name.clone(), note, move |app, _| switch(app, &name));
        }
        self.dialog = Some(dialog.choice(None, "", "another model", switch));
    }

    pub fn ask_what_to_copy(&mut self) {
        let (Some(entry), Some(path)) = (self.entry(), self.open_file()) else { return };
        let shown = || self.reader.sheet.lines().cloned().collect::<Vec<_>>();
        let text = match &self.reader.sheet.body {
            Some(body) => body.text.to_string(),
            None => crate::render::to_plain(&shown()),
        };
        let parts = [
            ('y', "name", entry.name.clone()),
            ('p', "path", path.to_string_lossy().into_owned()),
            ('d', "description", entry.summary.clone()),
            ('t', "text of the preview", text),
        ];
        self.dialog =
            Some(parts.into_iter().fold(Dialog::new("Copy"), |dialog, (key, what, text)| {
                dialog.choice(key, what, cut(&text, 80), move |app, _| {
                    // It may be pasted into a terminal, so it is as harmless as on the screen.
                    app.effects
                        .push(Effect::Copy(crate::base::text::printable(&text).into_owned()));
                    app.tell(Tone::Done, format!("Sent the {what} to the clipboard"));
                })
            }));
    }
}
