//! Tells the screen when a skill, or a file that decides which skills load, changes on disk.
//!
//! Each folder is watched by itself and by its real path. So links are seen through, and neither
//! `node_modules` nor a link to `/` is ever walked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, mpsc};
use std::thread;
use std::time::Duration;

use notify_debouncer_mini::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{Config, DebounceEventResult, DebouncedEventBatch, new_debouncer_opt};
use walkdir::WalkDir;

use super::threads::Outbox;
use crate::agent::claude::{Library, Settings};
use crate::skill::files::is_tooling;
use crate::tui::app::Message;

const SETTLE: Duration = Duration::from_millis(40);
const DEPTH_IN_SKILL: usize = 4;
const FOLDERS_IN_SKILL: usize = 64;

#[derive(Default)]
struct Interest {
    /// Anything in these matters.
    folders: BTreeSet<PathBuf>,
    /// Of the folders that hold these, only they matter. They need not exist.
    names: BTreeSet<PathBuf>,
}

impl Interest {
    fn of(library: &Library) -> Self {
        let (scan, mut interest) = (&library.scan, Self::default());
        let settings = Settings::paths(&scan.environment).into_iter().map(|(_, path)| path);
        for path in settings.chain(scan.places.iter().cloned()) {
            interest.add_name(&path);
            interest.add_folder(&path);
        }
        for entry in &library.entries {
            let folder = entry.skill.folder();
            if !entry.owns_folder() || entry.real_path.parent() != Some(folder) {
                interest.add_name(&entry.skill.path);
            }
            if entry.owns_folder() {
                let walk = WalkDir::new(folder).max_depth(DEPTH_IN_SKILL).into_iter();
                let is_own = |it: &walkdir::DirEntry| {
                    let name = it.file_name().to_string_lossy();
                    it.depth() == 0
                        || !(it.file_type().is_file() || is_tooling(&name) || name == "runs")
                };
                for found in walk.filter_entry(is_own).flatten().take(FOLDERS_IN_SKILL) {
                    interest.add_folder(found.path());
                }
            }
        }
        interest
    }

    fn add_folder(&mut self, path: &Path) {
        match dunce::canonicalize(path) {
            Ok(real) if real.is_dir() => drop(self.folders.insert(real)),
            Ok(real) => drop(self.names.insert(real)),
            Err(_) => {}
        }
    }

    /// Watches for `path` itself and its target, or else for the first missing folder above it.
    fn add_name(&mut self, path: &Path) {
        let real = |it: &Path| Some(dunce::canonicalize(it.parent()?).ok()?.join(it.file_name()?));
        self.names.extend(path.ancestors().find_map(real));
        self.names.extend(dunce::canonicalize(path));
    }

    fn covers(&self, path: &Path) -> bool {
        self.names.contains(path) || path.ancestors().take(2).any(|it| self.folders.contains(it))
    }

    fn watched(&self) -> BTreeSet<&Path> {
        let holders = self.names.iter().filter_map(|name| name.parent());
        holders.chain(self.folders.iter().map(PathBuf::as_path)).collect()
    }
}

pub struct Watcher {
    libraries: mpsc::Sender<Arc<Library>>,
}

impl Watcher {
    pub fn new(outbox: Outbox) -> Self {
        let (libraries, inbox) = mpsc::channel();
        thread::spawn(move || {
            if let Err(error) = keep_watching(&inbox, &outbox) {
                outbox.send(Message::WatchFailed(error.to_string())).ok();
            }
        });
        Self { libraries }
    }

    pub fn watch(&self, library: Arc<Library>) {
        self.libraries.send(library).ok();
    }
}

fn keep_watching(inbox: &mpsc::Receiver<Arc<Library>>, outbox: &Outbox) -> notify::Result<()> {
    let interest = Arc::new(RwLock::new(Interest::default()));
    let (shared, changes) = (interest.clone(), outbox.clone());
    let report = move |batch: DebounceEventResult| {
        let interest = shared.read().unwrap_or_else(PoisonError::into_inner);
        let matters = match batch {
            Ok(DebouncedEventBatch::Events(events)) => {
                events.iter().any(|it| interest.covers(&it.path))
            }
            other => other.is_ok(),
        };
        if matters {
            changes.send(Message::DiskChanged).ok();
        }
    };
    let writes_only = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let config = Config::default().with_timeout(SETTLE).with_notify_config(writes_only);
    let mut debouncer = new_debouncer_opt::<_, RecommendedWatcher>(config, report)?;
    let (mut is_first, mut has_warned) = (true, false);
    while let Ok(library) = inbox.recv() {
        let library = inbox.try_iter().last().unwrap_or(library);
        let new = Interest::of(&library);
        *interest.write().unwrap_or_else(PoisonError::into_inner) = new;
        let interest = interest.read().unwrap_or_else(PoisonError::into_inner);
        let (watcher, wanted) = (debouncer.watcher(), interest.watched());
        let old: BTreeSet<_> = watcher.watched_paths()?.into_iter().map(|it| it.path).collect();
        for path in old.iter().filter(|path| !wanted.contains(path.as_path())) {
            watcher.unwatch(path).ok();
        }
        // What changed between the scan and the watch would otherwise be missed.
        let mut may_have_missed =
            is_first && library.entries.iter().any(|it| is_fresh(&it.real_path));
        for path in wanted.into_iter().filter(|path| !old.contains(*path)) {
            match watcher.watch(path, RecursiveMode::NonRecursive) {
                Ok(()) => {
                    may_have_missed |=
                        !is_first || interest.folders.contains(path) && is_fresh(path)
                }
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        outbox.send(Message::WatchFailed(error.to_string())).ok();
                    }
                    break;
                }
                Err(_) => {}
            }
        }
        if may_have_missed {
            outbox.send(Message::DiskChanged).ok();
        }
        is_first = false;
    }
    Ok(())
}

fn is_fresh(path: &Path) -> bool {
    let age = path.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
    age.is_some_and(|age| age < Duration::from_secs(2))
}
