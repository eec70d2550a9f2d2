//! Numbers the requests on each lane, and remembers what the newest depends on.

use std::collections::HashMap;
use std::hash::Hash;

use super::message::{Effect, Job};
use crate::tui::preview::fingerprint;
use crate::tui::worker::{Lane, Request};

#[derive(Default)]
struct LaneState {
    /// A hash of what the newest request depends on.
    inputs: Option<u64>,
    generation: u64,
    is_pending: bool,
}

#[derive(Default)]
pub struct Scheduler(HashMap<Lane, LaneState>);

impl Scheduler {
    pub fn start(&mut self, request: Request) -> Effect {
        let state = self.0.entry(request.lane()).or_default();
        state.generation += 1;
        state.is_pending = true;
        Effect::Work(Job { generation: state.generation, request: Box::new(request) })
    }

    pub fn cancel(&mut self, lane: Lane) -> Option<Effect> {
        let state = self.0.get_mut(&lane).filter(|state| state.generation > 0)?;
        state.generation += 1;
        state.is_pending = false;
        Some(Effect::Cancel(lane))
    }

    /// If `inputs` differ from the lane's last, starts `request`, or cancels where it gives none.
    pub fn sync(
        &mut self,
        lane: Lane,
        inputs: impl Hash,
        request: impl FnOnce() -> Option<Request>,
    ) -> Option<Effect> {
        let inputs = Some(fingerprint(inputs));
        if std::mem::replace(&mut self.0.entry(lane).or_default().inputs, inputs) == inputs {
            return None;
        }
        match request() {
            Some(request) => Some(self.start(request)),
            None => self.cancel(lane),
        }
    }

    /// Whether a response is still wanted: it answers its lane's newest request, or a write.
    pub fn accept(&mut self, lane: Lane, generation: u64) -> bool {
        let state = self.0.entry(lane).or_default();
        state.is_pending &= state.generation != generation;
        lane == Lane::Write || state.generation == generation
    }

    pub fn is_pending(&self, lane: Lane) -> bool {
        self.0.get(&lane).is_some_and(|state| state.is_pending)
    }

    /// Whether a response that belongs to the last key is still on its way.
    pub fn is_key_pending(&self) -> bool {
        [Lane::Predict, Lane::Open, Lane::Render].into_iter().any(|lane| self.is_pending(lane))
    }
}
