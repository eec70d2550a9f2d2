//! The skills that only another agent finds, in its own folders, and then drops.

use rustc_hash::FxHashSet;

use super::portable::DROPPED_BY_AGENT;
use super::subject::Subject;
use super::{Diagnostic, Options};
use crate::agent::{Profile, Rejection, Status};
use crate::library::Library;

pub(super) fn check(library: &Library, options: &Options) -> Vec<Diagnostic> {
    let others = options.agents_anywhere().into_iter().filter(|&it| it != library.scan.agent);
    let libraries: Vec<_> = others.filter_map(|agent| library.for_agent(agent).ok()).collect();
    let seen = library.entries.iter().filter(|_| !libraries.is_empty());
    let seen: FxHashSet<_> = seen.map(|entry| &entry.real_path).collect();
    let mut found = Vec::new();
    for other in &libraries {
        let Profile { id, name, .. } = other.profile();
        for entry in other.asked().map(|id| &other.entries[id]) {
            if let (Status::NotLoaded(_), None, Some(Rejection { reason, .. })) =
                (&entry.status, &entry.obstacle, &entry.reading.rejection)
                && !seen.contains(&entry.real_path)
                && !entry.plugin().is_some_and(|plugin| plugin.is_cached)
            {
                let message = format!("{name} drops the skill: {}", reason.cause);
                let remedy = format!("{}; `lint --agent {id}` checks it in full", reason.remedy);
                let dropped = Diagnostic::new(&DROPPED_BY_AGENT, &entry.path, message, remedy);
                let mut own = vec![dropped];
                options.sift(&Subject::new(other, entry), &mut own);
                found.extend(own);
            }
        }
    }
    found
}
