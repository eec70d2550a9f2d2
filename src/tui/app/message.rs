//! What goes into the application, and what it asks of the runtime.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::Event;

use crate::agent::Found;
use crate::library::Library;
use crate::tui::drafts::Draft;
use crate::tui::worker::{Lane, Request, Response};

pub enum Message {
    Terminal(Event),
    Response {
        lane: Lane,
        generation: u64,
        response: Box<Response>,
    },
    /// A skill, or a file that decides which skills load, has changed.
    DiskChanged,
    /// Only bundled files have changed, of the skills at these paths.
    BundlesChanged(Vec<PathBuf>),
    AutosaveFailed(String),
    WatchFailed(String),
    EditorClosed(anyhow::Result<()>),
}

pub struct Job {
    /// Comes back with each response, so that a stale one can be dropped.
    pub generation: u64,
    pub request: Box<Request>,
}

pub enum Effect {
    Work(Job),
    Cancel(Lane),
    Watch(Arc<Library>),
    /// The unsaved draft and the file that it began from, or `None` if there is none now.
    KeepDraft(Option<(Arc<Found>, Draft)>),
    /// Deletes the file of a draft from an earlier run.
    DeleteDraft(PathBuf),
    Copy(String),
    /// Hands the terminal to the user's editor.
    Edit(PathBuf),
    Suspend,
    Quit,
}
