//! A line of progress on standard error, for work that takes long enough to wonder about, and the signals that end it.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use signal_hook::flag;

use crate::analysis::Monitor;
use crate::base::text::thousands;

/// A count first shows after this many milliseconds, and changes no more often.
const INTERVAL: u64 = 250;

/// Shows only in a terminal, and is wiped when dropped.
#[derive(Default)]
pub struct ProgressLine {
    is_shown: AtomicBool,
}

impl ProgressLine {
    pub fn show(&self, text: impl Display) {
        if io::stderr().is_terminal() {
            self.is_shown.store(true, Ordering::Relaxed);
            // With standard error gone there is nobody to show it to.
            let _ = write!(io::stderr(), "{text}\x1b[K\r");
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            self.show("");
        }
    }
}

/// Runs `work`, showing `label: 120 of 2,000` while it lasts.
pub fn with_progress<T>(label: &str, work: impl FnOnce(Monitor) -> Option<T>) -> Result<T> {
    let (started, shown, line) = (Instant::now(), AtomicU64::new(0), ProgressLine::default());
    let progress = |done, total| {
        let tick = started.elapsed().as_millis() as u64 / INTERVAL;
        if shown.fetch_max(tick, Ordering::Relaxed) < tick {
            line.show(format_args!("{label}: {} of {}", thousands(done), thousands(total)));
        }
    };
    work(Monitor { progress: &progress, ..Monitor::none() }).context("cancelled")
}

/// While `work` lasts, a signal sets its flag, so that it can end its clients and remove its temporary files.
pub fn cancelled_by_signals<T>(work: impl FnOnce(&AtomicBool) -> Result<T>) -> Result<T> {
    let (cancel, is_over) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    #[cfg(unix)]
    let hang_up = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hang_up = [];
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hang_up) {
        flag::register_conditional_default(signal, is_over.clone())?;
        flag::register(signal, cancel.clone())?;
    }
    let outcome = work(&cancel);
    is_over.store(true, Ordering::SeqCst);
    outcome
}
