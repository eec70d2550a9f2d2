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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::demo::Demo;
    use crate::tui::drafts::{self, Draft};
    use crate::tui::runtime::autosave::Autosave;

    const IN_CHILD: &str = "SKILLTUI_TEST_PANIC";

    /// The panic hook is global, so the test runs itself again in a process of its own.
    #[test]
    fn a_panic_on_any_thread_is_reported_and_keeps_the_draft() {
        let Ok(whose) = std::env::var(IN_CHILD) else {
            for whose in ["worker", "main"] {
                let mut child = std::process::Command::new(std::env::current_exe().unwrap());
                let output =
                    child.arg("a_panic_on_any_thread").env(IN_CHILD, whose).output().unwrap();
                let said = String::from_utf8_lossy(&output.stderr);
                assert!(output.status.success() && said.contains("a fault"), "{output:?}");
            }
            return;
        };
        let demo = Demo::unpack().unwrap();
        let base = demo.library(crate::agent::DEFAULT_AGENT, Default::default()).unwrap().entries
            [0]
        .found
        .clone();
        let (folder, draft) =
            (demo.folder.path().join("drafts"), Draft::Yaml("".into(), "mine".into()));
        let outcome = guard(|| {
            let autosave =
                Autosave::new(Some(folder.clone()), tokio::sync::mpsc::unbounded_channel().0);
            autosave.keep(Some((base, draft.clone())));
            assert!(whose == "worker", "a fault");
            std::thread::spawn(|| panic!("a fault"));
            tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(next());
        });
        assert_eq!((outcome, drafts::load(&folder).remove(0).draft), (None, draft));
    }
}
