//! A live run asks the real model about the prompt, and only after a confirmation.

use crate::agent::claude::live::{Batch, FEATURE, Options, Progress, Tally};
use crate::base::secrets;
use crate::base::text::counted;
use crate::library::Library;
use crate::render::cut;
use crate::tui::command::{Command, Tone};
use crate::tui::dialog::Dialog;

pub enum LiveRun {
    Running { prompt: String, progress: Progress },
    Finished { prompt: String, tally: Tally },
}

pub fn confirm_live_run(library: &Library, prompt: &str) -> Command {
    let prompt = prompt.to_owned();
    let session = match library.claude(FEATURE) {
        Ok(session) => session,
        Err(error) => return Command::Fail(error),
    };
    let batch = Box::new(Batch::new(&session, [&prompt], Options::default()));
    if batch.requests() == 0 {
        let note = "A /name is never sent: what it loads is certain";
        return Command::Tell(Tone::Plain, note.into());
    }
    let requests = counted(batch.requests(), "paid request");
    let text = format!(
        "“{}”\n\nThis makes {requests} through your own Claude Code. No tool, hook or inline \
         command runs, and no transcript is kept.",
        cut(&secrets::covered(&prompt), 180)
    );
    // No comes first, so that a stray Enter spends nothing.
    Dialog::new("Ask the real model?")
        .saying(text)
        .dismiss('n', "No")
        .choice('y', format!("Yes, make {requests}"), "", Command::StartLiveRun { batch, prompt })
        .into()
}
