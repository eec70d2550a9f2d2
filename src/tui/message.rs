//! What goes into the state, and what the state asks of the world.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::Event;

use super::app::App;
use super::work::{Job, Lane};
use crate::agent::claude::Library;

/// A worker's result, as the change that it makes to the state.
pub type Answer = Box<dyn FnOnce(&mut App) + Send>;

pub enum Message {
    Terminal(Event),
    Answer { lane: Lane, generation: u64, answer: Answer },
    DiskChanged,
    WatchFailed(String),
    EditorClosed(anyhow::Result<()>),
}

pub enum Effect {
    Work(Job),
    Watch(Arc<Library>),
    Copy(String),
    /// Hands the terminal to the user's editor.
    Edit(PathBuf),
    Suspend,
    Quit,
}
