//! The prompt pane's state.

use anyhow::Result;

use super::live::LiveRun;
use super::result::PromptResult;
use crate::agent::claude::live::{Progress, Tally};
use crate::base::text::counted;
use crate::tui::command::{Command, Tone};
use crate::tui::widgets::Input;

#[derive(Default)]
pub struct PromptPane {
    pub input: Input,
    /// It may be of an earlier text, while the worker catches up.
    pub result: Option<PromptResult>,
    pub(super) live: Option<LiveRun>,
}

impl PromptPane {
    pub fn text(&self) -> &str {
        self.input.text()
    }

    pub fn set_text(&mut self, text: &str) {
        self.input = Input::new(text);
    }

    /// Takes a worker's result, and says whether it is for another prompt than the last.
    pub fn set_result(&mut self, result: Option<PromptResult>) -> bool {
        let old = std::mem::replace(&mut self.result, result);
        let Some(new) = &mut self.result else { return false };
        let is_other = old.as_ref().is_none_or(|old| old.prompt != new.prompt);
        old.into_iter().for_each(|old| new.follow(old));
        is_other
    }

    /// Whether the text is a call with no arguments yet.
    pub fn is_completable(&self, sigil: char) -> bool {
        self.text().strip_prefix(sigil).is_some_and(|name| !name.contains(char::is_whitespace))
    }

    pub fn start_live_run(&mut self, prompt: String, total: usize) {
        let progress = Progress { total, ..Progress::default() };
        self.live = Some(LiveRun::Running { prompt, progress });
    }

    pub fn is_running_live(&self) -> bool {
        matches!(self.live, Some(LiveRun::Running { .. }))
    }

    pub fn cancel_live_run(&mut self) {
        self.live = None;
    }

    pub fn set_live_progress(&mut self, new: Progress) {
        if let Some(LiveRun::Running { progress, .. }) = &mut self.live {
            *progress = new;
        }
    }

    pub fn finish_live_run(&mut self, outcome: Result<Tally>) -> Option<Command> {
        let LiveRun::Running { prompt, .. } = self.live.take()? else { return None };
        let tally = match outcome {
            Ok(tally) => tally,
            Err(error) => return Some(Command::Fail(error)),
        };
        let count = counted(tally.failures.len(), "run");
        let note = tally.failures.first().map(|it| format!("No answer in {count}: {it}"));
        self.live = Some(LiveRun::Finished { prompt, tally });
        note.map(|note| Command::Tell(Tone::Failed, note))
    }

    /// What Claude really did with the prompt as it now stands.
    pub fn live_tally(&self) -> Option<&Tally> {
        match &self.live {
            Some(LiveRun::Finished { prompt, tally }) if prompt == self.text() => Some(tally),
            _ => None,
        }
    }
}
