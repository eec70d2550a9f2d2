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
        let step = |(at, item)| {
            let result = (!self.is_cancelled()).then(|| work(item))?;
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            Some((at, result))
        };
        // A thread that waits for the reader takes up other jobs meanwhile. With `par_iter` those are further
        // items, nested until the stack overflows; `par_bridge` gives a thread one item at a time.
        let results = items.iter().enumerate().par_bridge().map(step);
        let mut results = results.collect::<Option<Vec<_>>>()?;
        results.sort_unstable_by_key(|(at, _)| *at);
        Some(results.into_iter().map(|(_, result)| result).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn items_that_wait_on_another_pool_do_not_nest() {
        thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
        let other = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let work = |&item: &usize| {
            let depth = DEPTH.replace(DEPTH.get() + 1);
            other.install(|| std::thread::sleep(std::time::Duration::from_micros(50)));
            DEPTH.set(depth);
            (item, depth)
        };
        let items: Vec<_> = (0..500).collect();
        let results = Monitor::none().map(&items, work).unwrap();
        assert_eq!(results, items.iter().map(|&item| (item, 0)).collect::<Vec<_>>());
    }
}
