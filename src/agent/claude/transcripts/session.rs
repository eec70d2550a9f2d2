//! Joins each file's events into turns and uses. A resumed or forked session repeats rows, and each counts once.

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Part;
use super::row::{Event, Kept};
use super::{By, Session, Skipped, Transcripts, Turn, Use};

/// The memory that kept prompts may take, with an allowance for each one's bookkeeping.
const PROMPT_MEMORY: usize = 12 << 20;
const TURN_OVERHEAD: usize = 128;

#[derive(Default)]
pub struct Collector {
    all: Transcripts,
    file: OpenFile,
    prompt_memory: usize,
    turn_by_id: FxHashMap<u64, usize>,
    use_by_id: FxHashMap<u64, usize>,
    names: FxHashSet<Arc<str>>,
    listings: FxHashSet<Arc<[String]>>,
}

#[derive(Default)]
struct OpenFile {
    turn: Option<usize>,
    /// The use that the current turn's command made.
    typed: Option<usize>,
    first_use: usize,
    listed: Option<Vec<String>>,
    is_unreadable: bool,
}

impl Collector {
    pub fn new(skipped: Skipped) -> Self {
        Self { all: Transcripts { skipped, ..Transcripts::default() }, ..Self::default() }
    }

    pub fn add(&mut self, part: &Part, read: io::Result<(Vec<Event>, Skipped)>) {
        if part.start == 0 {
            self.close_file();
            self.all.sessions.push(Session::default());
        }
        let Ok((events, skipped)) = read else {
            self.file.is_unreadable = true;
            return;
        };
        self.all.bytes += part.length;
        self.all.skipped.unknown_rows += skipped.unknown_rows;
        self.all.skipped.damaged_rows += skipped.damaged_rows;
        events.into_iter().for_each(|event| self.take(event, part.modified));
    }

    pub fn finish(mut self) -> Transcripts {
        self.close_file();
        self.all
    }

    /// A row without a time takes its file's.
    fn take(&mut self, event: Event, modified: SystemTime) {
        match event {
            Event::Prompt { id, at, text } => {
                self.open_turn(id, at.unwrap_or(modified), text, false)
            }
            Event::Typed { id, at, name, text } => {
                self.open_turn(id, at.unwrap_or(modified), text, true);
                self.file.typed =
                    Some(self.add_use(id, &name, By::User, at.unwrap_or(modified), self.file.turn));
            }
            Event::Chose { id, at, skill, in_subagent } => {
                let turn = self.file.turn.filter(|_| !in_subagent);
                self.add_use(id, &skill, By::Model, at.unwrap_or(modified), turn);
            }
            Event::Loaded => self.confirm(self.file.typed, true),
            Event::Failed(id) => self.confirm(self.use_by_id.get(&id).copied(), false),
            Event::Answered => {
                self.file.typed = None;
                if let Some(turn) = self.file.turn {
                    self.all.turns[turn].is_answered = true;
                }
            }
            Event::Listed(names) => self.file.listed.get_or_insert_default().extend(names),
        }
    }

    fn confirm(&mut self, position: Option<usize>, is_skill: bool) {
        if let Some(position) = position {
            self.all.uses[position].is_confirmed = is_skill;
        }
    }

    fn open_turn(
        &mut self,
        id: Option<u64>,
        at: SystemTime,
        Kept { text, is_cut }: Kept,
        is_command: bool,
    ) {
        self.file.typed = None;
        self.file.turn = id.and_then(|id| self.turn_by_id.get(&id).copied());
        if self.file.turn.is_some() {
            return;
        }
        self.all.prompts += 1;
        self.cover(at);
        self.prompt_memory += text.len() + TURN_OVERHEAD;
        if self.prompt_memory <= PROMPT_MEMORY {
            let (position, session) = (self.all.turns.len(), self.all.sessions.len() - 1);
            self.all.turns.push(Turn { text, is_cut, is_command, at, session, is_answered: false });
            self.turn_by_id.extend(id.map(|id| (id, position)));
            self.file.turn = Some(position);
        }
    }

    fn add_use(
        &mut self,
        id: Option<u64>,
        name: &str,
        by: By,
        at: SystemTime,
        turn: Option<usize>,
    ) -> usize {
        let next = self.all.uses.len();
        let position = id.map_or(next, |id| *self.use_by_id.entry(id).or_insert(next));
        if position == next {
            let name = shared(&mut self.names, name.into());
            self.all.uses.push(Use { name, by, at, turn, is_confirmed: by == By::Model });
            self.cover(at);
        }
        position
    }

    fn cover(&mut self, at: SystemTime) {
        let (first, last) = self.all.period.unwrap_or((at, at));
        self.all.period = Some((first.min(at), last.max(at)));
    }

    fn close_file(&mut self) {
        let next = OpenFile { first_use: self.all.uses.len(), ..OpenFile::default() };
        let file = std::mem::replace(&mut self.file, next);
        let Some(session) = self.all.sessions.last_mut() else { return };
        *if file.is_unreadable {
            &mut self.all.skipped.unreadable_files
        } else {
            &mut self.all.files
        } += 1;
        session.listed = file.listed.map(|mut names| {
            names.sort_unstable();
            names.dedup();
            shared(&mut self.listings, names.into())
        });
        for used in &mut self.all.uses[file.first_use..] {
            used.is_confirmed |= session.listed(&used.name) == Some(true);
        }
    }
}

fn shared<T: ?Sized + Eq + std::hash::Hash>(
    known: &mut FxHashSet<Arc<T>>,
    value: Arc<T>,
) -> Arc<T> {
    known.get(&value).cloned().unwrap_or_else(|| {
        known.insert(Arc::clone(&value));
        value
    })
}
