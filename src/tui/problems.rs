//! Lints the library in the background, and makes a fix once its diff has been seen.

use std::ops::Deref;
use std::sync::Arc;

use ratatui::text::Span;

use super::app::{App, Focus, Tone};
use super::changes::Undo;
use super::dialog::Dialog;
use super::sheet::Target;
use super::work::{Lane, in_bulk};
use crate::analysis::lint::{self, Diagnostic, Fix, Options, Safety};
use crate::config::Sort;

/// A finding without its fix, which is large, and is worked out afresh when it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    diagnostic: Diagnostic,
    pub fix_title: Option<String>,
}

impl Problem {
    fn new(mut diagnostic: Diagnostic) -> Self {
        Self { fix_title: diagnostic.fix.take().map(|fix| fix.title), diagnostic }
    }
}

impl Deref for Problem {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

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
            for found in in_bulk(|| lint::check_keeping(&tester, &options, Problem::new)) {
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

    pub fn problems_of(&self, entry: usize) -> &[Problem] {
        self.known.facts[entry].problems.as_deref().unwrap_or_default()
    }

    /// The marked problem, or else the chosen skill's first, that has a fix.
    pub fn fixable(&self) -> Option<&Problem> {
        let marked = self.reader.marked().filter(|_| self.focus == Focus::Reader);
        let problems = match marked.map(|spot| &spot.target) {
            Some(Target::Problem(problem)) => std::slice::from_ref(&**problem),
            _ => self.problems_of(self.chosen?),
        };
        problems.iter().find(|problem| problem.fix_title.is_some())
    }

    pub fn find_fix(&mut self) {
        let Some((entry, wanted)) = self.chosen.zip(self.fixable().cloned()) else { return };
        let (library, options) = (self.library().clone(), self.known.lint_options.clone());
        self.start(Lane::Open, move |reply| {
            let place = |it: &Diagnostic| (it.rule, it.path.clone(), it.line, it.column);
            let mut found = lint::check_one(&library, entry, &options).into_iter();
            let fix = found.find(|it| place(it) == place(&wanted)).and_then(|it| it.fix);
            reply.send(|app| match fix {
                Some(fix) => app.ask_to_fix(fix),
                None => app.tell(Tone::Plain, "The file has changed, and is being checked again"),
            });
        });
    }

    fn ask_to_fix(&mut self, fix: Fix) {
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
