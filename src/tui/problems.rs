//! Lints the library in the background, and makes a fix once its diff has been seen.

use std::sync::Arc;

use ratatui::text::Span;

use super::app::{App, Focus};
use super::changes::Undo;
use super::dialog::Dialog;
use super::sheet::Target;
use super::work::{Lane, in_bulk};
use crate::config::Sort;
use crate::lint::{self, Diagnostic, Fix, Options, Safety};

/// Whether a problem only repeats the skill's status.
pub fn is_about_budget(problem: &Diagnostic) -> bool {
    problem.rule.name == "dropped-for-budget"
}

impl App {
    pub fn lint(&mut self) {
        // The token counts are in plain view, so they get the processor first.
        if self.jobs.awaits(Lane::Tokens) || !self.jobs.is_stale(Lane::Lint, self.revision) {
            return;
        }
        let (tester, choices, revision) =
            (self.known.tester.clone(), self.lint_choices.clone(), self.revision);
        self.start(Lane::Lint, move |reply| {
            let options = Arc::new(Options::load(&tester.library, choices));
            tester.warm();
            let (mut own, mut shared) =
                (vec![Vec::new(); tester.library.entries.len()], Vec::new());
            for found in in_bulk(|| lint::check(&tester, &options)) {
                found.entry.map_or(&mut shared, |entry| &mut own[entry]).push(found);
            }
            reply.send(move |app| {
                if app.revision == revision {
                    for (facts, found) in Arc::make_mut(&mut app.known.facts).iter_mut().zip(own) {
                        facts.problems = Some(found.into());
                    }
                    (app.known.lint_options, app.known.shared_problems) = (options, shared.into());
                    app.learn(Sort::Problems);
                }
            });
        });
    }

    pub fn problems_of(&self, entry: usize) -> &[Diagnostic] {
        self.known.facts[entry].problems.as_deref().unwrap_or_default()
    }

    /// The marked problem's fix, or else the chosen skill's first.
    pub fn fix_at_hand(&self) -> Option<&Fix> {
        match self.reader.marked().filter(|_| self.focus == Focus::Reader).map(|it| &it.target) {
            Some(Target::Problem(problem)) => problem.fix.as_ref(),
            _ => self.problems_of(self.chosen?).iter().find_map(|problem| problem.fix.as_ref()),
        }
    }

    pub fn ask_to_fix(&mut self) {
        let Some(fix) = self.fix_at_hand().cloned() else { return };
        let (diff, file) = (fix.diff(), self.shorten(fix.path()));
        let guess = (fix.safety == Safety::Unsafe).then_some("this fix guesses at what was meant");
        let cautions: Vec<_> =
            guess.into_iter().chain(self.entry().and_then(|it| it.edit_caveat())).collect();
        let dialog = Dialog::new(format!("Fix: {}", fix.title)).showing(move |pen| {
            let theme = pen.theme;
            pen.aside(&file);
            cautions.iter().for_each(|caution| pen.point("!", theme.warning, caution));
            let has_header = diff.starts_with("--- ");
            for line in diff.lines().skip(if has_header { 2 } else { 0 }) {
                match line.split_at_checked(1) {
                    Some(("@", _)) => pen.gap(),
                    Some((sign @ ("+" | "-" | " "), text)) => {
                        let style = [("+", theme.good), ("-", theme.error)]
                            .into_iter()
                            .find(|it| it.0 == sign);
                        let style = style.map_or(theme.muted, |it| it.1);
                        pen.hang(
                            Span::styled(format!("{sign} "), style.bold()),
                            [Span::styled(text, style)],
                        );
                    }
                    _ => pen.say([line.into()]),
                }
            }
        });
        let apply = |app: &mut Self, _: &str| {
            app.write(move || {
                fix.save()?;
                Ok((format!("Fixed: {}", fix.title), Undo::Fix(fix)))
            });
        };
        self.dialog = Some(dialog.choice('y', "Make this change", "", apply).choice(
            'n',
            "Leave it",
            "",
            |_, _| {},
        ));
    }
}
