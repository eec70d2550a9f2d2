//! Runs what would make a keystroke wait. Each lane is a thread that takes only its newest job.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::app::App;
use super::message::{Answer, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Scan,
    Rank,
    Sheet,
    Colour,
    Tree,
    Open,
    Draft,
    Tokens,
    Lint,
    Overlap,
    History,
    Replay,
    Live,
    /// What the user asked to have done to a file: each job runs, in order, even at quitting.
    Files,
}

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

/// A job's way back to the screen.
pub struct Reply<'a> {
    pub deliver: &'a (dyn Fn(Answer) + Sync),
    /// Set once a newer job has replaced this one.
    pub cancelled: &'a AtomicBool,
}

impl Reply<'_> {
    pub fn is_wanted(&self) -> bool {
        !self.cancelled.load(Ordering::Relaxed)
    }

    pub fn send(&self, answer: impl FnOnce(&mut App) + Send + 'static) {
        (self.deliver)(Box::new(answer));
    }
}

pub struct Job {
    pub lane: Lane,
    pub generation: u64,
    pub run: Box<dyn FnOnce(&Reply) + Send>,
}

pub type Outbox = tokio::sync::mpsc::UnboundedSender<Message>;

struct Worker {
    jobs: mpsc::Sender<(Job, Arc<AtomicBool>)>,
    /// The flag that cancels the newest job.
    cancelled: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn spawn(outbox: Outbox) -> Self {
        let (jobs, inbox) = mpsc::channel::<(Job, Arc<AtomicBool>)>();
        let thread = thread::spawn(move || {
            for (Job { lane, generation, run }, cancelled) in inbox {
                let send = |answer| drop(outbox.send(Message::Answer { lane, generation, answer }));
                let reply = Reply { deliver: &send, cancelled: &cancelled };
                if lane == Lane::Files || reply.is_wanted() {
                    run(&reply);
                }
            }
        });
        Self { jobs, cancelled: Arc::default(), thread }
    }
}

pub struct Workers {
    lanes: HashMap<Lane, Worker>,
    outbox: Outbox,
}

impl Workers {
    pub fn new(outbox: Outbox) -> Self {
        Self { lanes: HashMap::new(), outbox }
    }

    pub fn start(&mut self, job: Job) {
        let spawn = || Worker::spawn(self.outbox.clone());
        let worker = self.lanes.entry(job.lane).or_insert_with(spawn);
        std::mem::take(&mut worker.cancelled).store(true, Ordering::Relaxed);
        worker.jobs.send((job, worker.cancelled.clone())).ok();
    }
}

impl Drop for Workers {
    /// Waits for a save to finish, and for a live run to end its child processes.
    fn drop(&mut self) {
        self.lanes.values().for_each(|worker| worker.cancelled.store(true, Ordering::Relaxed));
        for (lane, Worker { jobs, thread, .. }) in self.lanes.drain() {
            drop(jobs);
            if matches!(lane, Lane::Files | Lane::Live) {
                thread.join().ok();
            }
        }
    }
}
