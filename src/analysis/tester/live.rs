//! Lets live runs, in place of the estimate, decide a trigger test.

use super::results::TestResult;
use crate::agent::claude::live::{Failure, Tally};
use crate::library::Library;

impl TestResult {
    /// This result as `runs` of its prompt have it. `score` stays the estimate's.
    pub fn decided_by<'t>(&self, runs: &'t Tally, library: &Library) -> Result<Self, &'t Failure> {
        let (entry, fires) = (&library.entries[self.entry], runs.fires()?);
        let fired = entry.status.is_loaded() && fires.contains(&entry.name.as_str());
        let failure = (fired != self.should_trigger).then(|| {
            let rate =
                format!("it fired in {} of {} runs", runs.count(&entry.name), runs.answers.len());
            match (fires.first(), library.entries[self.entry].reason.clone()) {
                _ if fired => rate,
                (_, Some(reason)) => reason.cause,
                (Some(winner), None) => format!("{rate}, and {winner} took the prompt"),
                (None, None) => rate,
            }
        });
        Ok(Self { fired, failure, ..self.clone() })
    }
}
