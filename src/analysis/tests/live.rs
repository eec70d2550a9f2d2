//! Lets live runs, in place of the estimate, decide a trigger test.

use super::run::TestResult;
use crate::agent::claude::live::{Failure, Tally};
use crate::library::Library;

impl TestResult {
    /// This result as `runs` of its prompt have it. `score` stays the estimate's.
    pub fn decided_by<'t>(&self, runs: &'t Tally, library: &Library) -> Result<Self, &'t Failure> {
        let fires = runs.fires()?;
        let meant = library.skills().filter(|(id, _)| self.test.is_about(*id, library));
        let mut loaded = meant.map(|(_, entry)| entry).filter(|entry| entry.status.is_loaded());
        let fired = loaded.find(|entry| fires.contains(&entry.name.as_str()));
        let own = self.test.skill.map(|id| &library.entries[id]);
        let failure = (fired.is_some() != self.test.should_trigger).then(|| {
            let share = |name| format!("{} of {} runs", runs.count(name), runs.answers.len());
            let rate = format!("it fired in {}", share(self.test.subject(library)));
            match (fired, own.and_then(|entry| entry.reason.clone()), fires.first()) {
                (Some(entry), ..) => format!("{} fired in {}", entry.name, share(&entry.name)),
                (_, Some(reason), _) => reason.cause,
                (.., Some(winner)) => {
                    format!("{rate}, and {winner} took the prompt in {}", runs.count(winner))
                }
                (.., None) => rate,
            }
        });
        Ok(Self { fired: fired.is_some(), failure, ..self.clone() })
    }
}
