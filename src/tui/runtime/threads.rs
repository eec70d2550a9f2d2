//! A thread for each lane, which skips the requests that have been replaced.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use crate::tui::app::{Job, Message};
use crate::tui::worker::{Lane, Reply, serve};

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
            for (Job { generation, request }, cancelled) in inbox {
                let lane = request.lane();
                let send = |response| {
                    drop(outbox.send(Message::Response {
                        lane,
                        generation,
                        response: Box::new(response),
                    }))
                };
                let reply = Reply { deliver: &send, cancelled: &cancelled };
                if lane == Lane::Write || reply.is_wanted() {
                    serve(*request, &reply);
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

    pub fn cancel(&self, lane: Lane) {
        self.lanes.get(&lane).inspect(|it| it.cancelled.store(true, Ordering::Relaxed));
    }

    pub fn start(&mut self, job: Job) {
        let spawn = || Worker::spawn(self.outbox.clone());
        let worker = self.lanes.entry(job.request.lane()).or_insert_with(spawn);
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
            if matches!(lane, Lane::Write | Lane::Live | Lane::LiveTune) {
                thread.join().ok();
            }
        }
    }
}
