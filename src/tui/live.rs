//! Asking the real model about the prompt: only after a yes, with progress, and with a way out.

use ratatui::text::{Line, Span};

use super::app::{App, Tone};
use super::dialog::Dialog;
use super::widgets::{gauge, share};
use super::work::Lane;
use crate::agent::claude::live::{Batch, Options, Progress, Tally};
use crate::base::text::{counted, one_line};
use crate::render::cut;

pub enum Live {
    Running(Progress),
    Finished { prompt: String, tally: Tally },
}

impl App {
    pub fn toggle_live_run(&mut self) {
        if self.live.take_if(|live| matches!(live, Live::Running(_))).is_some() {
            self.cancel(Lane::Live);
            return self.tell(Tone::Plain, "The live run is cancelled");
        }
        if self.is_demo {
            return self.tell(Tone::Failed, "Live runs are for real skills, not for the demo");
        }
        let editor = self.editor.as_ref();
        let draft =
            editor.and_then(|it| Some((self.entry_at(&it.base.skill.path)?, it.draft().text())));
        let library = match draft {
            Some((entry, Ok(text))) => &self.library().with_draft(entry, text),
            Some((_, Err(error))) => return self.fail(&error),
            None => &**self.library(),
        };
        let prompt = self.prompt.text().to_owned();
        let batch = Batch::new(library, [&prompt], Options::default());
        let requests = counted(batch.requests(), "paid request");
        if batch.requests() == 0 {
            return self.tell(Tone::Plain, "A /name is never sent: what it loads is certain");
        }
        let text = format!(
            "“{}”\n\nThis makes {requests} through your own Claude Code. No tool, hook or inline \
             command runs, and no transcript is kept.",
            cut(&prompt, 180)
        );
        // No comes first, so that a stray Enter spends nothing.
        let dialog =
            Dialog::new("Ask the real model?").saying(text).choice('n', "No", "", |_, _| {});
        let yes = format!("Yes, make {requests}");
        self.dialog = Some(dialog.choice('y', yes, "", |app, _| app.run_live(batch, prompt)));
    }

    fn run_live(&mut self, batch: Batch, prompt: String) {
        self.live =
            Some(Live::Running(Progress { total: batch.requests(), ..Progress::default() }));
        self.start(Lane::Live, move |reply| {
            let report = |progress| reply.send(move |app| app.live = Some(Live::Running(progress)));
            let tallies = batch.run(reply.cancelled, report);
            reply.send(|app| {
                app.live = None;
                match tallies.map(|mut tallies| tallies.pop().unwrap_or_default()) {
                    Ok(tally) => {
                        if let Some(failure) = tally.failures.first() {
                            let count = counted(tally.failures.len(), "run");
                            app.tell(Tone::Failed, format!("No answer in {count}: {failure}"));
                        }
                        app.live = Some(Live::Finished { prompt, tally });
                    }
                    Err(error) => app.fail(&error),
                }
            });
        });
    }

    /// What Claude really did with the prompt as it now stands.
    pub fn live_tally(&self) -> Option<&Tally> {
        match &self.live {
            Some(Live::Finished { prompt, tally }) if prompt == self.prompt.text() => Some(tally),
            _ => None,
        }
    }

    /// The live run's row under the prompt.
    pub fn live_line(&self) -> Option<Line<'static>> {
        let mut line = Line::from(Span::styled("live ", self.theme.info.bold()));
        if let Some(Live::Running(Progress { done, total, .. })) = self.live {
            line.extend(gauge(share(done, total), 9, self.theme.info, &self.theme));
            line.push_span(format!(" {done} of {total} answered"));
            line.push_span(Span::styled(" · the same key cancels", self.theme.muted));
        } else {
            line.push_span(one_line(&self.live_tally()?.headline()));
        }
        Some(line)
    }
}
