//! Writes what the preview shows, a file for each tab or view. All of it runs on a worker.

mod budget;
mod cost;
mod draft;
mod file;
mod history;
mod overlap;
mod problems;
mod seen;
mod skill;
mod tree;
mod why;

use std::sync::Arc;

use super::app::{App, Known, View};
use super::editor::Draft;
use super::jobs::fingerprint;
use super::list::Row;
use super::reader::{Place, Tab};
use super::sheet::{Body, Pen, Sheet};
use crate::agent::claude::{Entry, Found, Holder, Library};
use crate::analysis::tester::Tester;
use crate::analysis::tester::results::{Effect, Watch};
use crate::render::Theme;
pub use problems::severity_sign;
pub use skill::standing;
pub use tree::{Branch, branches};

/// What a sheet is about.
pub enum Subject {
    Nothing,
    Skill(usize, Arc<Found>, Place),
    Bundled(usize),
    Budget(Option<Holder>),
    Group(usize),
    /// Of one entry, or of all.
    History(Option<usize>),
    Draft(Drafting),
}

pub struct Drafting {
    /// None if the file has gone.
    entry: Option<usize>,
    base: Arc<Found>,
    draft: Draft,
    watch: Arc<std::sync::OnceLock<Watch>>,
    effect: Option<Arc<Effect>>,
}

impl Subject {
    /// Equal for two sheets about the same thing, even across a reload.
    pub fn identity(&self) -> u64 {
        let own = match self {
            Self::Nothing | Self::Draft(_) => 0,
            Self::Skill(_, found, place) => fingerprint((&found.skill.path, &found.name, place)),
            Self::Bundled(position) | Self::Group(position) => fingerprint(position),
            Self::Budget(holder) => fingerprint(holder),
            Self::History(entry) => fingerprint(entry),
        };
        fingerprint((std::mem::discriminant(self), own))
    }
}

/// The state that sheets are written from.
pub struct Scene {
    known: Known,
    /// The tester's, but with the body of the skill that the sheet is about.
    library: Arc<Library>,
    theme: Arc<Theme>,
    width: usize,
    prompt: Option<String>,
    shown: Option<Body>,
}

impl App {
    pub fn subject(&self) -> Subject {
        if let Some(editor) = &self.editor {
            return Subject::Draft(Drafting {
                entry: self.entry_at(&editor.base.skill.path),
                base: editor.base.clone(),
                draft: editor.draft(),
                watch: editor.watch.1.clone(),
                effect: editor.effect.clone(),
            });
        }
        match (self.view, self.list.row(), self.chosen.zip(self.entry())) {
            (View::Budget, row, _) => Subject::Budget(row.and_then(Row::holder)),
            (View::Overlap, Some(Row::Group(group)), _) => Subject::Group(*group),
            (View::History, ..) => Subject::History(self.chosen),
            (View::Overlap, ..) => Subject::Group(usize::MAX),
            (_, Some(Row::Skill(Holder::Bundled(bundled), _)), _) => Subject::Bundled(*bundled),
            (_, _, Some((at, it))) => {
                Subject::Skill(at, it.found.clone(), self.reader.place.clone())
            }
            _ => Subject::Nothing,
        }
    }

    pub fn scene(&self, width: usize) -> Scene {
        Scene {
            known: self.known.clone(),
            library: self.library().clone(),
            theme: self.theme.clone(),
            width,
            prompt: self.trial.as_ref().map(|trial| trial.prompt.clone()),
            shown: self.reader.sheet.body.clone(),
        }
    }
}

impl Scene {
    fn tester(&self) -> &Tester {
        &self.known.tester
    }

    fn library(&self) -> &Library {
        &self.library
    }

    fn entry(&self, entry: usize) -> &Entry {
        &self.library().entries[entry]
    }

    pub fn sheet(&mut self, subject: &Subject) -> Sheet {
        if let Subject::Skill(entry, ..) | Subject::Draft(Drafting { entry: Some(entry), .. }) =
            subject
        {
            self.library = Arc::new(self.library.with_body(*entry));
        }
        let mut pen = Pen::new(&self.theme, self.width);
        match subject {
            Subject::Nothing => self.nothing(&mut pen),
            Subject::Skill(entry, _, place) => self.tab(&mut pen, *entry, place),
            Subject::Bundled(bundled) => self.bundled(&mut pen, *bundled),
            Subject::Budget(holder) => self.budget(&mut pen, *holder),
            Subject::Group(group) => self.overlap(&mut pen, *group),
            Subject::History(entry) => self.history(&mut pen, *entry),
            Subject::Draft(drafting) => self.draft(&mut pen, drafting),
        }
        pen.sheet
    }

    fn tab(&self, pen: &mut Pen, entry: usize, place: &Place) {
        match (&place.file, place.tab) {
            (Some(file), _) if *file != self.entry(entry).skill.path => {
                self.file(pen, entry, file, place)
            }
            (Some(_), _) | (None, Tab::Skill) => self.skill(pen, entry, place),
            (None, Tab::Files) => self.tree(pen, entry),
            (None, Tab::Cost) => self.cost(pen, entry),
            (None, Tab::Seen) => self.seen(pen, entry),
            (None, Tab::Why) => self.why(pen, entry),
            (None, Tab::Problems) => self.problems(pen, entry),
        }
    }

    fn nothing(&self, pen: &mut Pen) {
        let scan = &self.library().scan;
        if self.library().entries.is_empty() {
            pen.heading("No skills were found", "looked in");
            scan.places
                .iter()
                .for_each(|it| pen.point("·", pen.theme.muted, scan.environment.shorten(it)));
        }
    }
}
