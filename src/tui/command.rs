//! What a pane or a dialog's choice asks of the application.

use std::path::PathBuf;
use std::sync::Arc;

use super::dialog::Dialog;
use super::drafts::StoredDraft;
use super::writes::{PlannedWrite, Write};
use crate::agent::Found;
use crate::agent::claude::live::Batch;
use crate::analysis::tune::LiveTuning;
use crate::library::Library;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Done,
    Failed,
}

/// Where a name is `None`, it is the text that was typed in the dialog.
pub enum Command {
    Ask(Box<Dialog<Command>>),
    /// Shows a note in the footer until the next key.
    Tell(Tone, String),
    Fail(anyhow::Error),
    Write(Write),
    Apply(Box<PlannedWrite>),
    Undo,
    /// Gives up on the newest undo, so that the older ones can be reached.
    SkipUndo,
    /// Creates a skill of the typed name in this folder.
    Create(PathBuf),
    Copy {
        what: &'static str,
        text: String,
    },
    SetModel(Option<String>),
    CompareWith(Option<String>),
    /// Scrolls the preview to the heading at this position in its outline.
    ShowHeading(usize),
    NextAgent,
    ToggleBudget,
    StartLiveRun {
        batch: Box<Batch>,
        prompt: String,
    },
    /// On the file as `Found` holds it.
    StartLiveTuning(Arc<Found>, Box<LiveTuning>),
    /// Opens the editor on `text`, as a draft of the file `base`.
    Edit {
        base: Arc<Found>,
        text: String,
    },
    AddField(Option<&'static str>),
    RemoveField,
    SaveDraft,
    /// Reapplies the draft to this newer text of its file.
    RebaseDraft(String),
    RestoreDraft {
        base: Arc<Found>,
        stored: Box<StoredDraft>,
    },
    /// Deletes a stored draft's file.
    DiscardStoredDraft(PathBuf),
    CloseEditor,
    /// Leaves the examples for the user's own library.
    LeaveDemo(Box<Library>),
    Quit,
}

impl From<Dialog<Command>> for Command {
    fn from(dialog: Dialog<Command>) -> Self {
        Self::Ask(Box::new(dialog))
    }
}
