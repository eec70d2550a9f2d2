//! Runs many requests a few at a time, and stops them all on a cancel or on a failure that would only repeat.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::task::JoinSet;

use super::client::{self, Request};
use super::{Answer, Failure};

/// How often running requests look whether they should stop.
const WATCH: Duration = Duration::from_millis(20);

/// Calls `done` once for every request, with its key. One that was never started gets the failure that stopped it.
/// None starts unless `check` passes.
pub async fn run<K: Send + 'static>(
    check: impl Future<Output = Result<(), Failure>>,
    mut requests: impl Iterator<Item = (K, Request)>,
    at_once: usize,
    cancel: &AtomicBool,
    mut done: impl FnMut(K, Result<Answer, Failure>),
) {
    let stop = Arc::new(OnceLock::new());
    tokio::select! {
        checked = check => checked.unwrap_or_else(|failure| drop(stop.set(failure))),
        () = cancelled(cancel) => {}
    }
    let mut running = JoinSet::new();
    loop {
        if cancel.load(Ordering::Relaxed) {
            stop.get_or_init(|| Failure::Cancelled);
        }
        while running.len() < at_once
            && let Some((key, request)) = requests.next()
        {
            if let Some(failure) = stop.get() {
                done(key, Err(failure.clone()));
            } else {
                let stopped = stopped(Arc::clone(&stop));
                running.spawn(async move { (key, client::ask(request, stopped).await) });
            }
        }
        match tokio::time::timeout(WATCH, running.join_next()).await {
            Ok(Some(joined)) => {
                let (key, outcome) =
                    joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
                if let Err(failure) = &outcome
                    && failure.ends_batch()
                {
                    stop.get_or_init(|| failure.clone());
                }
                done(key, outcome);
            }
            Ok(None) => return,
            Err(_still_running) => {}
        }
    }
}

async fn cancelled(cancel: &AtomicBool) {
    while !cancel.load(Ordering::Relaxed) {
        tokio::time::sleep(WATCH).await;
    }
}

async fn stopped(stop: Arc<OnceLock<Failure>>) -> Failure {
    loop {
        tokio::time::sleep(WATCH).await;
        if let Some(failure) = stop.get() {
            return failure.clone();
        }
    }
}
