//! How a front end follows a long analysis, and stops it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    pub cancelled: &'a AtomicBool,
    /// Told how many items are done, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl<'a> Monitor<'a> {
    /// It shows nothing, and never cancels.
    pub fn none() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self::silent(&NEVER)
    }

    pub fn silent(cancelled: &'a AtomicBool) -> Self {
        Self { cancelled, progress: &|_, _| {} }
    }

    pub fn is_cancelled(self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Does `work` on each item, on every core. It gives `None` soon after a cancel.
    pub fn map<I: Sync, O: Send>(
        self,
        items: &[I],
        work: impl Fn(&I) -> O + Sync,
    ) -> Option<Vec<O>> {
        let done = AtomicUsize::new(0);
        let step = |item| {
            let result = (!self.is_cancelled()).then(|| work(item))?;
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            Some(result)
        };
        items.par_iter().map(step).collect()
    }
}
