//! Tells the screen when a skill, or a file that decides which skills load, changes on disk.

use std::collections::{BTreeMap, BTreeSet};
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
        Self::start(outbox, IS_RECURSIVE)
    }

    fn start(outbox: Outbox, is_recursive: bool) -> Self {
        let (libraries, inbox) = mpsc::channel();
        thread::spawn(move || {
            if let Err(error) = keep_watching(&inbox, &outbox, is_recursive) {
                outbox.send(Message::WatchFailed(error.to_string())).ok();
            }
        });
        Self { libraries }
    }

    pub fn watch(&self, library: Arc<Library>) {
        self.libraries.send(library).ok();
    }
}

fn keep_watching(
    inbox: &mpsc::Receiver<Arc<Library>>,
    outbox: &Outbox,
    is_recursive: bool,
) -> notify::Result<()> {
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
        let before =
            std::mem::replace(&mut *interest.write().unwrap_or_else(PoisonError::into_inner), new);
        let interest = interest.read().unwrap_or_else(PoisonError::into_inner);
        let (watcher, wanted) = (debouncer.watcher(), interest.watches(is_recursive));
        let old = watcher.watched_paths()?.into_iter().map(|it| (it.path, it.recursive_mode));
        let old: BTreeMap<_, _> = old.collect();
        for (path, _) in old.iter().filter(|(path, mode)| wanted.get(path.as_path()) != Some(mode))
        {
            watcher.unwatch(path).ok();
        }
        let mut has_added = false;
        for (path, mode) in wanted.into_iter().filter(|(path, mode)| old.get(*path) != Some(mode)) {
            match watcher.watch(path, mode) {
                Ok(()) => has_added = true,
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        outbox.send(Message::WatchFailed(error.to_string())).ok();
                    }
                    break;
                }
                Err(_) => {}
            }
        }
        // What changed between the scan and the watch would otherwise be missed.
        let may_have_missed = match std::mem::take(&mut is_first) {
            true => {
                let files = library.entries.iter().map(|it| &it.real_path);
                files.chain(&interest.folders).any(|path| is_fresh(path))
            }
            false => has_added || is_recursive && interest.is_wider_than(&before),
        };
        if may_have_missed {
            outbox.send(Message::DiskChanged).ok();
        }
    }
    Ok(())
}

fn is_fresh(path: &Path) -> bool {
    let age = path.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
    age.is_some_and(|age| age < Duration::from_secs(2))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

    use super::*;
    use crate::tui::demo::Demo;

    /// Changes `file` again and again, as the watch is set on another thread, until it is reported.
    fn reports(
        inbox: &mut UnboundedReceiver<Message>,
        file: &Path,
        is_awaited: fn(&Message) -> bool,
    ) -> bool {
        (0..600).any(|round| {
            fs::write(file, format!("---\ndescription: Round {round}\n---\n")).unwrap();
            thread::sleep(Duration::from_millis(100));
            std::iter::from_fn(|| inbox.try_recv().ok()).filter(is_awaited).count() > 0
        })
    }

    #[test]
    fn changes_are_reported_by_single_and_by_recursive_watches() {
        let is_bundle = |it: &Message| matches!(it, Message::BundlesChanged(_));
        // Only inotify has room for a watch on each folder.
        for is_recursive in BTreeSet::from([IS_RECURSIVE, true]) {
            let demo = Demo::unpack().unwrap();
            let load = || demo.library(crate::agent::DEFAULT_AGENT, Default::default()).unwrap();
            let [skills, _] = load().new_skill_folders();
            let (outbox, mut inbox) = unbounded_channel();
            let watcher = Watcher::start(outbox, is_recursive);
            watcher.watch(Arc::new(load()));
            assert!(reports(&mut inbox, &skills.join("pdf/evals/trigger_eval.json"), is_bundle));
            let is_reload = |it: &Message| matches!(it, Message::DiskChanged);
            assert!(reports(&mut inbox, &skills.join("pdf/SKILL.md"), is_reload));

            fs::create_dir_all(skills.join("fresh/deep")).unwrap();
            fs::write(skills.join("fresh/SKILL.md"), "New").unwrap();
            fs::write(skills.join("fresh/deep/notes.md"), "New").unwrap();
            watcher.watch(Arc::new(load()));
            let is_new = |it: &Message| matches!(it, Message::BundlesChanged(all) if all.iter().any(|it| it.ends_with("fresh/SKILL.md")));
            assert!(reports(&mut inbox, &skills.join("fresh/deep/notes.md"), is_new));
        }
    }
}
