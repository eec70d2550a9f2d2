//! The thread pool for work on the whole library.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each thread keeps a heap of its own.
const MOST_BULK_THREADS: usize = 4;

/// Runs work on the whole library in a pool of its own, so that it never queues ahead of a
/// keystroke's. A tester must be warm by then: the pool could wait on itself for the index.
pub fn in_bulk<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let threads = rayon::current_num_threads().min(MOST_BULK_THREADS);
        ThreadPoolBuilder::new().num_threads(threads).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
