//! Turns a panic on any thread into an orderly exit, so that the terminal is restored, a write
//! finishes and the draft is kept. The message waits until it can be read.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use tokio::sync::Notify;

use crate::base::secrets;
use crate::base::text::printable;

static REPORT: OnceLock<String> = OnceLock::new();
static PANICKED: Notify = Notify::const_new();

/// What a Rust program exits with after a panic.
pub const STATUS: u8 = 101;

/// Runs `work`, and returns `None` if any thread panicked meanwhile.
pub fn guard<T>(work: impl FnOnce() -> T) -> Option<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        let trace =
            Some(Backtrace::capture()).filter(|it| it.status() == BacktraceStatus::Captured);
        REPORT.get_or_init(|| {
            format!("{panic}\n{}", trace.map(|it| it.to_string()).unwrap_or_default())
        });
        PANICKED.notify_one();
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).ok();
    panic::set_hook(hook);
    let Some(report) = REPORT.get() else { return outcome };
    write!(io::stderr(), "skilltui {}", printable(&secrets::covered(report))).ok();
    None
}

/// Resolves once a thread has panicked.
pub async fn next() {
    PANICKED.notified().await;
}
