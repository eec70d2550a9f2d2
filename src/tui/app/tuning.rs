//! A live tuning: the question before it, its progress and its end.

use std::sync::Arc;

use super::state::App;
use crate::agent::Found;
use crate::agent::claude::live::{Options, Progress};
use crate::analysis::tune::LiveTuning;
use crate::tui::analysis::LiveStage;
use crate::tui::command::{Command, Tone};
use crate::tui::dialog::Dialog;
use crate::tui::worker::{Lane, Request};

/// Cancels the one that is running, or else says what one for the selected skill would cost.
pub fn toggle(app: &mut App) -> Option<Command> {
    if let Some((_, LiveStage::Running { .. })) = app.analysis.live_tuning {
        app.effects.extend(app.jobs.cancel(Lane::LiveTune));
        app.analysis.live_tuning = None;
        app.preview_version += 1;
        return Some(Command::Tell(Tone::Plain, "The live tuning is cancelled".into()));
    }
    let (library, skill) = (&app.analysis.library, app.list.selected?);
    Some(match LiveTuning::new(library, skill, Options::default()) {
        _ if app.is_demo => {
            Command::Tell(Tone::Failed, "Live runs are for real skills, not for the demo".into())
        }
        Err(error) => Command::Fail(error),
        Ok(tuning) => {
            let base = library.entries[skill].found.clone();
            let text = format!(
                "For {}, {}.\n\nNo tool, hook or inline command runs, and nothing is written until you have seen the diff.",
                base.name,
                tuning.cost()
            );
            // No comes first, so that a stray Enter spends nothing.
            Dialog::new("Have Claude write drafts?")
                .saying(text)
                .dismiss('n', "No")
                .choice('y', "Yes, start", "", Command::StartLiveTuning(base, Box::new(tuning)))
                .into()
        }
    })
}

pub fn start(app: &mut App, base: Arc<Found>, tuning: Box<LiveTuning>) {
    let stage = LiveStage::Running { stage: "starting".into(), progress: Progress::default() };
    app.analysis.live_tuning = Some((base, stage));
    app.preview_version += 1;
    app.preview.rewind();
    app.request(Request::TuneLive(tuning));
}

pub fn advance(app: &mut App, outcome: anyhow::Result<LiveStage>) {
    let Some((base, _)) = app.analysis.live_tuning.take() else { return };
    app.preview_version += 1;
    match outcome {
        Ok(stage) => {
            if let LiveStage::Done(_) = stage {
                app.tell(
                    Tone::Done,
                    format!(
                        "The live tuning of {} is done; its Tune tab has the result",
                        base.name
                    ),
                );
            }
            app.analysis.live_tuning = Some((base, stage));
        }
        Err(error) => app.fail(&error),
    }
}
