//! Keeps the unsaved draft on disk: soon after each edit, and however the program ends.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::threads::Outbox;
use crate::agent::Found;
use crate::base::text::printable;
use crate::tui::app::Message;
use crate::tui::drafts::{self, Draft};

/// A pause in typing this long stores the draft.
const DEBOUNCE: Duration = Duration::from_millis(300);

enum Order {
    Keep(Option<(Arc<Found>, Draft)>),
    Delete(PathBuf),
}

pub struct Autosave(Option<(mpsc::Sender<Order>, JoinHandle<()>)>);

impl Autosave {
    pub fn new(folder: Option<PathBuf>, outbox: Outbox) -> Self {
        let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let name = format!("{}-{}.json", since.as_millis(), std::process::id());
        Self(folder.map(|folder| {
            let (orders, inbox) = mpsc::channel();
            (orders, thread::spawn(move || keep_storing(&folder.join(name), &inbox, &outbox)))
        }))
    }

    /// `None` once the draft has been saved or discarded.
    pub fn keep(&self, draft: Option<(Arc<Found>, Draft)>) {
        self.send(Order::Keep(draft));
    }

    /// Deletes another run's file, once this run's draft is safe.
    pub fn delete(&self, file: PathBuf) {
        self.send(Order::Delete(file));
    }

    fn send(&self, order: Order) {
        if let Some((orders, _)) = &self.0 {
            orders.send(order).ok();
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.0.take() {
            drop(orders);
            thread.join().ok();
        }
    }
}

fn keep_storing(file: &Path, inbox: &mpsc::Receiver<Order>, outbox: &Outbox) {
    let (mut newest, mut stored) = (None, Ok(None::<File>));
    while let Ok(first) = inbox.recv() {
        let mut obsolete = Vec::new();
        for order in
            [first].into_iter().chain(std::iter::from_fn(|| inbox.recv_timeout(DEBOUNCE).ok()))
        {
            match order {
                Order::Keep(draft) => newest = draft,
                Order::Delete(file) => obsolete.push(file),
            }
        }
        let outcome =
            newest.as_ref().map(|(base, draft)| drafts::store(file, base, draft)).transpose();
        match &outcome {
            Ok(Some(_)) => {}
            Ok(None) => obsolete.push(file.to_owned()),
            Err(error) => {
                obsolete.clear();
                if stored.is_ok() {
                    outbox.send(Message::AutosaveFailed(error.to_string())).ok();
                }
            }
        }
        stored = outcome;
        obsolete.iter().for_each(|file| drop(fs::remove_file(file)));
    }
    let Some((base, draft)) = newest else { return };
    let note = match stored {
        Ok(_) => format!("the draft of {} is kept, and is offered at the next start", base.name),
        Err(error) => {
            let typed = draft.as_typed();
            format!(
                "the draft of {} can't be kept ({error}):\n{}",
                base.name,
                crate::base::secrets::covered(&typed)
            )
        }
    };
    writeln!(io::stderr(), "skilltui: {}", printable(&note)).ok();
}
