//! Tells the screen when a skill, or a file that decides which skills load, changes on disk.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock, mpsc};
use std::thread;
use std::time::Duration;

use notify_debouncer_mini::notify::{self, EventKindMask, RecommendedWatcher};
use notify_debouncer_mini::{Config, DebounceEventResult, DebouncedEventBatch, new_debouncer_opt};

use super::interest::{Impact, Interest};
use super::threads::Outbox;
use crate::library::Library;
use crate::tui::app::Message;

const SETTLE: Duration = Duration::from_millis(40);
/// FSEvents takes few watches, and on Windows a watched folder blocks renaming its parents.
/// inotify, though, would walk all of a recursive watch.
const IS_RECURSIVE: bool = cfg!(any(target_os = "macos", windows));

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
        let Ok(batch) = batch else { return };
        let impacts = match batch {
            DebouncedEventBatch::Events(events) => {
                events.iter().map(|it| interest.impact(&it.path)).collect()
            }
            _ => vec![Impact::Library],
        };
        let mut skills = BTreeSet::new();
        for impact in impacts {
            match impact {
                Impact::Nothing => {}
                Impact::Bundle(paths) => skills.extend(paths),
                Impact::Library => return drop(changes.send(Message::DiskChanged)),
            }
        }
        if !skills.is_empty() {
            changes.send(Message::BundlesChanged(skills.into_iter().cloned().collect())).ok();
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
        let (watcher, wanted) = (debouncer.watcher(), interest.watches(IS_RECURSIVE));
        let old: BTreeSet<_> = watcher.watched_paths()?.into_iter().map(|it| it.path).collect();
        for path in old.iter().filter(|path| !wanted.contains_key(path.as_path())) {
            watcher.unwatch(path).ok();
        }
        // What changed between the scan and the watch would otherwise be missed.
        let mut may_have_missed =
            is_first && library.entries.iter().any(|it| is_fresh(&it.real_path));
        for (path, mode) in wanted.into_iter().filter(|(path, _)| !old.contains(*path)) {
            match watcher.watch(path, mode) {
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
