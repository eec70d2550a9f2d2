//! What goes into the application, and what it asks of the runtime.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::Event;

use crate::agent::claude::Library;
use crate::tui::worker::{Lane, Request, Response};

pub enum Message {
    Terminal(Event),
    Response { lane: Lane, generation: u64, response: Box<Response> },
    DiskChanged,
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
    Copy(String),
    /// Hands the terminal to the user's editor.
    Edit(PathBuf),
    Suspend,
    Quit,
}
