//! Works out every fix for a library in memory, so that showing them and saving them agree.

use rayon::prelude::*;

use super::bundle::Bundle;
use super::shared::Shared;
use super::subject::Subject;
use super::{Action, Diagnostic, Fix, Options, Patch, Safety, loading};
use crate::library::{Library, SkillId};

/// One fix may bring the next fault to light. No real file needs this many.
const MOST_ROUNDS: usize = 50;

/// For each entry that has fixes up to `most`: one edit with all of them, then any move.
/// Saved in this order, they leave nothing more to fix. `ops` decides which may be made.
pub fn plan(library: &Library, options: &Options, most: Safety) -> Vec<(SkillId, Fix)> {
    let entries: Vec<_> = super::checked_entries(library).collect();
    let shared = Shared::default();
    let first_fix = |subject: &Subject, mut found: Vec<Diagnostic>| {
        options.sift(subject, &mut found);
        let fixes = found.into_iter().filter_map(|found| Some((found.severity(), found.fix?)));
        let allowed = fixes.filter(|(_, fix)| fix.safety <= most);
        allowed.min_by_key(|(severity, fix)| (*severity, fix.safety)).map(|(_, fix)| fix)
    };
    let plan_entry = |&entry: &SkillId| {
        let on_disk = Subject::new(library, &library.entries[entry]);
        let bundle = Bundle::of(&on_disk);
        let (mut draft, mut titles, mut safety) = (None, Vec::new(), Safety::Safe);
        for _ in 0..MOST_ROUNDS {
            let subject = Subject::new(library, draft.as_ref().unwrap_or(on_disk.found));
            let found = super::check_skill(&subject, &bundle, &shared, options);
            let Some(fix) = first_fix(&subject, found) else { break };
            let Action::Edit(patch) = &fix.action else { break };
            draft = Some(library.draft_of(on_disk.found, patch.applied()));
            safety = safety.max(fix.safety);
            titles.push(fix.title);
        }
        let edit = draft.as_ref().filter(|draft| draft.skill().text != on_disk.text).map(|draft| {
            let action = Action::Edit(Patch::to(on_disk.found.skill(), &draft.skill().text));
            Fix { title: titles.join("; "), safety, action }
        });
        let fixed = Subject::new(library, draft.as_ref().unwrap_or(on_disk.found));
        let moved = first_fix(&fixed, Vec::from_iter(loading::check(&fixed, entry)));
        [edit, moved].into_iter().flatten().map(|fix| (entry, fix)).collect::<Vec<_>>()
    };
    let mut fixes: Vec<_> = entries.par_iter().flat_map_iter(plan_entry).collect();
    // Two strays may want one place, and the first gets it.
    let mut taken = std::collections::HashSet::new();
    fixes.retain(|(_, fix)| match &fix.action {
        Action::Move { to, .. } => taken.insert(to.clone()),
        Action::Edit(_) => true,
    });
    fixes
}
