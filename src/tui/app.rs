//! The whole state of the screen, and the one function that changes it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use ratatui::layout::Rect;

use super::changes::Undo;
use super::dialog::Dialog;
use super::editor::Editor;
use super::input::Input;
use super::jobs::Jobs;
use super::list::List;
use super::live::Live;
use super::message::{Effect, Message};
use super::problems::Problem;
use super::reader::Reader;
use super::trial::Trial;
use super::work::Lane;
use crate::agent::claude::{Entry, Library, Remedy};
use crate::analysis::cost::{ListingCost, Tier3};
use crate::analysis::history::{Drift, History, Replay};
use crate::analysis::lint;
use crate::analysis::tester::{Overlap, Tester};
use crate::config::Config;
use crate::render::Theme;

/// What the list on the left holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Skills,
    /// The files of the chosen skill.
    Files,
    Budget,
    Overlap,
    History,
}

/// Where the keys go, unless a dialog is open. With an editor, `List` stands for its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    List,
    Reader,
    Prompt,
    Filter,
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Done,
    Failed,
}

/// What the workers have found out about an entry so far.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Tier 1 and tier 2.
    pub tokens: Option<(usize, usize)>,
    /// The worst first.
    pub problems: Option<Arc<[Problem]>>,
}

/// What is known of the library. A worker takes a copy, which is cheap.
#[derive(Clone)]
pub struct Known {
    pub tester: Arc<Tester>,
    /// By entry.
    pub facts: Arc<Vec<Facts>>,
    pub listing_cost: Option<ListingCost>,
    /// Worked out by the first sheet that shows them.
    pub remedies: Arc<OnceLock<Vec<Remedy>>>,
    pub lint_options: Arc<lint::Options>,
    /// The problems that are no one skill's.
    pub shared_problems: Arc<[Problem]>,
    pub overlaps: Option<Arc<Vec<Overlap>>>,
    pub history: Option<Arc<History>>,
    pub replay: Option<Arc<(Replay, Option<Drift>)>>,
}

pub struct App {
    pub theme: Arc<Theme>,
    pub screen: Rect,
    pub is_demo: bool,
    /// Whether transcripts are read before the History view asks for them.
    pub reads_history: bool,
    /// Rises when the user asks for everything to be read again.
    pub rereads: u64,
    pub lint_choices: lint::Choices,
    pub known: Known,
    /// Rises with each new library.
    pub revision: u64,
    /// Rises whenever a worker adds to what the preview may show.
    pub learned: u64,
    pub view: View,
    pub focus: Focus,
    pub list: List,
    /// The entry that the preview and the keys are about.
    pub chosen: Option<usize>,
    /// A skill to choose once the library has it.
    pub awaited: Option<PathBuf>,
    pub tree: Option<Tier3>,
    pub reader: Reader,
    pub prompt: Input,
    pub trial: Option<Trial>,
    pub live: Option<Live>,
    pub editor: Option<Editor>,
    pub dialog: Option<Dialog>,
    /// Stands in the footer until the next key.
    pub note: Option<(Tone, String)>,
    pub undo: Vec<Undo>,
    pub jobs: Jobs,
    pub effects: Vec<Effect>,
    is_changed: bool,
}

impl App {
    pub fn new(library: Library, theme: Theme, config: &Config) -> Self {
        let facts = Arc::new(vec![Facts::default(); library.entries.len()]);
        let tester = Arc::new(Tester::new(Arc::new(library)));
        let mut app = Self {
            theme: Arc::new(theme),
            screen: Rect::ZERO,
            is_demo: false,
            reads_history: config.history,
            rereads: 0,
            lint_choices: config.lint.clone(),
            live: None,
            effects: vec![Effect::Watch(tester.library.clone())],
            known: Known {
                tester,
                facts,
                listing_cost: None,
                remedies: Arc::default(),
                lint_options: Arc::default(),
                shared_problems: Arc::default(),
                overlaps: None,
                history: None,
                replay: None,
            },
            revision: 0,
            learned: 0,
            view: View::Skills,
            focus: Focus::List,
            list: List::new(config.sort),
            chosen: None,
            awaited: None,
            tree: None,
            reader: Reader::default(),
            prompt: Input::default(),
            trial: None,
            editor: None,
            dialog: None,
            note: None,
            undo: Vec::new(),
            jobs: Jobs::default(),
            is_changed: false,
        };
        app.refill_list();
        if let Some(notice) = app.library().scan.notices.first() {
            app.tell(Tone::Failed, format!("{}: {}", app.shorten(&notice.path), notice.message));
        }
        app
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Terminal(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                self.note = None;
                self.press(key);
            }
            Message::Terminal(Event::Mouse(mouse)) if mouse.kind != MouseEventKind::Moved => {
                self.point(mouse);
            }
            Message::Terminal(Event::Paste(text)) => self.paste(&text),
            Message::Terminal(Event::Resize(width, height)) => {
                self.screen = Rect::new(0, 0, width, height);
            }
            Message::Answer { lane, generation, answer } if self.jobs.accepts(lane, generation) => {
                answer(self);
            }
            Message::Terminal(_) | Message::Answer { .. } => return Vec::new(),
            Message::DiskChanged => self.reload(),
            Message::WatchFailed(cause) => {
                self.tell(
                    Tone::Failed,
                    format!("Some changes on disk won't show until R: {cause}"),
                );
            }
            Message::EditorClosed(outcome) => {
                outcome.unwrap_or_else(|error| self.fail(&error));
                self.reload();
            }
        }
        self.is_changed = true;
        let areas = self.areas();
        self.list.cursor.reveal(self.list.rows.len(), areas.rows().height.into());
        self.reader.fit(areas.text().height.into());
        self.start_jobs();
        std::mem::take(&mut self.effects)
    }

    /// Whether the screen needs drawing again.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.is_changed)
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.known.tester.library
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.library().entries.get(self.chosen?)
    }

    pub fn entry_at(&self, path: &Path) -> Option<usize> {
        self.library()
            .entries
            .iter()
            .position(|entry| entry.skill.path.as_os_str() == path.as_os_str())
    }

    pub fn shorten(&self, path: &Path) -> String {
        self.library().scan.environment.shorten(path)
    }

    pub fn tell(&mut self, tone: Tone, text: impl Into<String>) {
        self.note = Some((tone, text.into()));
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        self.tell(Tone::Failed, self.describe(error));
    }

    /// An error's message, with the home folder in its paths as `~`.
    pub fn describe(&self, error: &anyhow::Error) -> String {
        let home = self.library().scan.environment.home.join("");
        match home.parent() {
            Some(_) => format!("{error:#}").replace(&format!(" {}", home.display()), " ~/"),
            None => format!("{error:#}"),
        }
    }

    pub fn reload(&mut self) {
        let tester = self.known.tester.clone();
        self.start(Lane::Scan, move |reply| {
            let loaded = tester.library.reload().map(|it| tester.for_library(Arc::new(it)));
            reply.send(|app| match loaded {
                Ok(tester) => app.take_scan(tester),
                Err(error) => {
                    app.awaited = None;
                    app.fail(&error);
                }
            });
        });
    }

    fn take_scan(&mut self, scanned: Tester) {
        self.effects.push(Effect::Watch(scanned.library.clone()));
        // The user may have switched the model while the disk was being read.
        let assumed = self.library().assumptions.clone();
        if scanned.library.assumptions == assumed {
            self.adopt(scanned);
        } else {
            self.adopt(Tester::new(Arc::new(scanned.library.assuming(|it| *it = assumed))));
        }
        self.choose_awaited();
    }

    pub fn open_library(&mut self, library: Library) {
        self.cancel(Lane::Scan);
        self.rereads += 1;
        self.take_scan(Tester::new(Arc::new(library)));
    }

    /// Takes a new library. What was known of each skill stands until the workers know better,
    /// so that nothing flickers or moves.
    pub fn adopt(&mut self, tester: Tester) {
        let (old, new) = (self.library().clone(), tester.library.clone());
        let paths = new.entries.iter().map(|entry| (&entry.skill.path, &entry.name));
        let places: HashMap<_, _> = paths.zip(0..).collect();
        let moved = |entry: usize| {
            let entry = &old.entries[entry];
            places.get(&(&entry.skill.path, &entry.name)).copied()
        };
        let mut facts = vec![Facts::default(); new.entries.len()];
        for (entry, known) in self.known.facts.iter().enumerate() {
            if let Some(entry) = moved(entry) {
                facts[entry] = known.clone();
            }
        }
        self.known.tester = Arc::new(tester);
        self.known.facts = Arc::new(facts);
        (self.known.overlaps, self.known.remedies) = Default::default();
        self.revision += 1;
        self.trial.iter_mut().for_each(|trial| trial.renumber(moved));
        self.chosen = self.chosen.and_then(moved);
        if self.chosen.is_none() {
            self.leave_skill();
        }
        self.refill_list();
    }
}
