//! A line of progress on standard error, for work that takes long enough to wonder about.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};

use crate::analysis::Monitor;
use crate::base::text::thousands;

/// The line first shows after this many milliseconds, and changes no more often.
const INTERVAL: u64 = 250;

/// Runs `work`, showing `label: 120 of 2,000` in a terminal while it lasts.
pub fn with_progress<T>(label: &str, work: impl FnOnce(Monitor) -> Option<T>) -> Result<T> {
    let (started, shown, is_terminal) =
        (Instant::now(), AtomicU64::new(0), io::stderr().is_terminal());
    let progress = |done, total| {
        let tick = started.elapsed().as_millis() as u64 / INTERVAL;
        if is_terminal && shown.fetch_max(tick, Ordering::Relaxed) < tick {
            // With standard error gone there is nobody to show it to.
            let _ = write!(
                io::stderr(),
                "{label}: {} of {}\x1b[K\r",
                thousands(done),
                thousands(total)
            );
        }
    };
    let result = work(Monitor { progress: &progress, ..Monitor::none() });
    if shown.into_inner() > 0 {
        let _ = write!(io::stderr(), "\x1b[K");
    }
    result.context("cancelled")
}
