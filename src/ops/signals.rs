//! Keeps a signal from ending a command halfway through its edits.

/// Runs `work`, and only then lets a signal that came meanwhile take effect. It is for a command,
/// whose only other threads are rayon's. The TUI handles signals itself, and waits for its writes.
#[cfg(unix)]
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigSet, SigmaskHow};

    // A signal goes to any thread that does not block it.
    rayon::broadcast(|_| SigSet::all().thread_block());
    let mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let outcome = work();
    let _ = mask.and_then(|mask| mask.thread_set_mask());
    outcome
}

#[cfg(not(unix))]
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use signal_hook::consts::SIGINT;
    use signal_hook::{flag, low_level};

    let [has_come, is_over] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let _ = flag::register_conditional_default(SIGINT, is_over.clone());
    let _ = flag::register(SIGINT, has_come.clone());
    let outcome = work();
    is_over.store(true, Ordering::SeqCst);
    if has_come.load(Ordering::SeqCst) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
    outcome
}
