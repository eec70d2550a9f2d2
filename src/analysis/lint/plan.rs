//! Works out every fix for a library in memory, so that showing them and saving them agree.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::bundle::Bundle;
use super::subject::Subject;
use super::{Action, Diagnostic, Fix, Options, Safety, loading};
use crate::agent::claude::Library;

/// One fix may bring the next fault to light. No real file needs this many.
const MOST_ROUNDS: usize = 50;

/// Why `--fix` leaves this entry's files alone, if it does.
pub fn off_limits(library: &Library, entry: usize) -> Option<&'static str> {
    let (entry, environment) = (&library.entries[entry], &library.scan.environment);
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let is_below = |folder: &Path| real(folder).is_some_and(|up| entry.real_path.starts_with(up));
    // A PATH that is a file allows that file, but not what it links to.
    let is_given = |path: &PathBuf| {
        let given = environment.cwd.join(path);
        let is_manifest = given.parent().is_some_and(|up| up.ends_with(".claude-plugin"));
        let levels = usize::from(given.is_file()) + usize::from(is_manifest);
        given.ancestors().nth(levels).is_some_and(is_below)
    };
    let paths = &library.scan.source.paths;
    if entry.plugin().is_some_and(|plugin| plugin.is_cached)
        || is_below(&environment.config.join("plugins/cache"))
    {
        Some("it is a plugin's cached copy, which an update replaces")
    } else if is_below(&environment.managed) || entry.edit_caveat().is_some() {
        Some("it is managed by your organisation")
    } else if !paths.is_empty() && !paths.iter().any(is_given) {
        Some("it is a link that leads out of the given PATH")
    } else {
        None
    }
}

/// For each entry that has fixes up to `most`: one edit with all of them, then any move.
/// Saved in this order, they leave nothing more to fix. Entries [`off_limits`] are among them.
pub fn plan(library: &Library, options: &Options, most: Safety) -> Vec<(usize, Fix)> {
    let entries: Vec<_> = super::checked_entries(library).collect();
    let servers = OnceLock::new();
    let first_fix = |subject: &Subject, mut found: Vec<Diagnostic>| {
        options.sift(subject, &mut found);
        let fixes = found.into_iter().filter_map(|found| Some((found.severity(), found.fix?)));
        let allowed = fixes.filter(|(_, fix)| fix.safety <= most);
        allowed.min_by_key(|(severity, fix)| (*severity, fix.safety)).map(|(_, fix)| fix)
    };
    let plan_entry = |&entry: &usize| {
        let on_disk = Subject::new(library, &library.entries[entry]);
        let bundle = Bundle::of(&on_disk);
        let (mut draft, mut titles, mut safety) = (None, Vec::new(), Safety::Safe);
        for _ in 0..MOST_ROUNDS {
            let subject = Subject::new(library, draft.as_ref().unwrap_or(on_disk.found));
            let found = super::check_skill(&subject, &bundle, &servers, options);
            let Some(fix) = first_fix(&subject, found) else { break };
            let Action::Edit(change) = &fix.action else { break };
            draft = change.after.clone().map(|text| on_disk.found.with_text(text));
            safety = safety.max(fix.safety);
            titles.push(fix.title);
        }
        let edit = (draft.as_ref())
            .and_then(|draft| on_disk.rewrite(titles.join("; "), safety, draft.skill.text.clone()));
        let mended = Subject::new(library, draft.as_ref().unwrap_or(on_disk.found));
        let moved = first_fix(&mended, Vec::from_iter(loading::check(&mended, entry)));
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
