//! Waits for one message, drains the rest, carries out the effects and draws once. It has no tick.

use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::autosave::Autosave;
use super::signals::{self, Signal, Signals};
use super::terminal::Screen;
use super::threads::{Outbox, Workers};
use super::watch::Watcher;
use super::{console, editor, panics};
use crate::tui::app::{self, App, Effect, Message};
use crate::tui::drafts;
use anyhow::{Context, Result, ensure};
use crossterm::event::{self, Event};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::Instant;

/// How long a key's frame waits for a worker's quick answer, to draw the two as one.
const GRACE: Duration = Duration::from_millis(3);

/// How long a key that was typed ahead of a worker waits for it.
const TYPE_AHEAD: Duration = Duration::from_secs(2);

/// Events this close are one batch. The Windows console hands a paste over in pieces, and on Unix
/// crossterm looks for nothing if it is given no time at all.
const BATCH_GAP: Duration = Duration::from_micros(if cfg!(windows) { 1_000 } else { 100 });

/// Reads the terminal a batch at a time, and then waits to be told to go on. So it is never
/// reading while the user's editor has the terminal.
fn read_keys(batches: tokio::sync::mpsc::UnboundedSender<Vec<Event>>) -> mpsc::Sender<()> {
    let (go_on, told) = mpsc::channel();
    let read = || -> io::Result<Vec<Event>> {
        let mut batch = vec![event::read()?];
        while event::poll(BATCH_GAP)? {
            batch.push(event::read()?);
        }
        Ok(if cfg!(windows) { console::translated(batch) } else { batch })
    };
    thread::spawn(move || {
        while read().is_ok_and(|batch| batches.send(batch).is_ok()) && told.recv().is_ok() {}
    });
    go_on
}

struct Runtime {
    /// Dropped first, so that the terminal is back while the workers finish.
    screen: Option<Screen>,
    autosave: Autosave,
    mouse: bool,
    signals: Signals,
    watcher: Watcher,
    workers: Workers,
    outbox: Outbox,
    inbox: UnboundedReceiver<Message>,
    /// The exit status, once the program is to end.
    exit: Option<u8>,
}

/// Runs until the user quits, and returns the exit status.
pub fn run(app: App, mouse: bool) -> Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    panics::guard(|| runtime.block_on(event_loop(app, mouse))).unwrap_or(Ok(panics::STATUS))
}

async fn event_loop(mut app: App, mouse: bool) -> Result<u8> {
    let (outbox, inbox) = unbounded_channel();
    let mut runtime = Runtime {
        signals: Signals::listen()?,
        screen: Some(Screen::take(mouse)?),
        autosave: Autosave::new(drafts::folder(), outbox.clone()),
        mouse,
        watcher: Watcher::new(outbox.clone()),
        workers: Workers::new(outbox.clone()),
        outbox,
        inbox,
        exit: None,
    };
    // crossterm listens for resizes from its first poll on.
    event::poll(Duration::ZERO)?;
    let (columns, rows) = crossterm::terminal::size()?;
    let first = app::update(&mut app, Message::Terminal(Event::Resize(columns, rows)));
    runtime.draw(&app)?;
    runtime.perform(first).await?;
    let (batches, mut keys) = unbounded_channel();
    let go_on = read_keys(batches);
    loop {
        let mut had_keys = false;
        tokio::select! {
            biased;
            signal = runtime.signals.next() => runtime.on_signal(signal)?,
            () = panics::next() => runtime.exit = Some(panics::STATUS),
            batch = keys.recv() => {
                had_keys = true;
                for event in batch.context("the terminal has gone")? {
                    let deadline = Instant::now() + TYPE_AHEAD;
                    while app::is_typed_ahead(&app, &event)
                        && let Some(message) = runtime.next_by(true, deadline).await
                    {
                        runtime.perform(app::update(&mut app, message)).await?;
                    }
                    if runtime.exit.is_none() {
                        runtime.perform(app::update(&mut app, Message::Terminal(event))).await?;
                    }
                }
            }
            Some(message) = runtime.inbox.recv() => runtime.perform(app::update(&mut app, message)).await?,
        }
        let deadline = Instant::now() + GRACE;
        while let Some(message) =
            runtime.next_by(had_keys && app.jobs.is_key_pending(), deadline).await
        {
            runtime.perform(app::update(&mut app, message)).await?;
        }
        if let Some(status) = runtime.exit {
            return Ok(status);
        }
        if app.take_changed() || runtime.screen.as_ref().is_some_and(Screen::is_blank) {
            // A frame for the old size would be blank until the resize's own event came.
            if let Ok(size @ (columns, rows)) = crossterm::terminal::size()
                && size != app.screen_size()
            {
                runtime
                    .perform(app::update(&mut app, Message::Terminal(Event::Resize(columns, rows))))
                    .await?;
            }
            runtime.draw(&app)?;
        }
        if had_keys {
            go_on.send(()).ok();
        }
    }
}

impl Runtime {
    async fn next_by(&mut self, waits: bool, deadline: Instant) -> Option<Message> {
        match waits {
            true => tokio::time::timeout_at(deadline, self.inbox.recv()).await.ok().flatten(),
            false => self.inbox.try_recv().ok(),
        }
    }

    fn draw(&mut self, app: &App) -> io::Result<()> {
        self.screen.iter_mut().try_for_each(|screen| screen.draw(|frame| app::draw(app, frame)))
    }

    async fn perform(&mut self, effects: Vec<Effect>) -> Result<()> {
        for effect in effects {
            match effect {
                Effect::Work(job) => self.workers.start(job),
                Effect::Cancel(lane) => self.workers.cancel(lane),
                Effect::KeepDraft(draft) => self.autosave.keep(draft),
                Effect::DeleteDraft(file) => self.autosave.delete(file),
                Effect::Watch(library) => self.watcher.watch(library),
                Effect::Copy(text) => self.screen.iter_mut().try_for_each(|it| it.copy(&text))?,
                Effect::Edit(path) => {
                    self.screen = None;
                    let outcome = self.run_editor(&path).await;
                    self.retake()?;
                    self.outbox.send(Message::EditorClosed(outcome)).ok();
                }
                Effect::Suspend => self.on_signal(Signal::Suspend)?,
                Effect::Quit => self.exit = Some(0),
            }
        }
        Ok(())
    }

    fn on_signal(&mut self, signal: Signal) -> Result<()> {
        match signal {
            Signal::Interrupt => self.exit = Some(130),
            Signal::End(status) => self.exit = Some(status),
            Signal::Suspend => {
                self.screen = None;
                signals::stop()?;
                self.retake()?;
            }
        }
        Ok(())
    }

    /// The window may have changed size meanwhile, and no event says so.
    fn retake(&mut self) -> Result<()> {
        self.screen = Some(Screen::take(self.mouse)?);
        let (columns, rows) = crossterm::terminal::size()?;
        self.outbox.send(Message::Terminal(Event::Resize(columns, rows))).ok();
        Ok(())
    }

    async fn run_editor(&mut self, path: &Path) -> Result<()> {
        let (program, command) = editor::command(path)?;
        let mut child = tokio::process::Command::from(command)
            .spawn()
            .with_context(|| editor::failure(&program))?;
        let status = loop {
            tokio::select! {
                biased;
                // The terminal's signals reach both programs, and Ctrl-C is the editor's.
                signal = self.signals.next() => match signal {
                    Signal::Interrupt => {}
                    Signal::Suspend => signals::stop()?,
                    Signal::End(status) => self.exit = Some(status),
                },
                status = child.wait() => break status?,
            }
        };
        ensure!(status.success(), "`{program}` ended with {status}");
        Ok(())
    }
}
