//! `list`: every skill found, with its status.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::options::Options;
use super::output::{Ending, Output};
use super::output::{row, tell};
use crate::agent::Status;
use crate::analysis::{budget, cost};
use crate::base::text::counted;
use crate::library::Library;
use crate::library::SkillId;

/// The description's column in the readable list is cut to this many characters.
const GLIMPSE: usize = 60;

#[derive(Serialize)]
struct Row<'l> {
    name: &'l str,
    scope: &'static str,
    /// Whether it comes from claude.ai.
    synced: bool,
    path: Cow<'l, str>,
    status: &'static str,
    description: &'l str,
    tier1: usize,
    /// Why the model does not see the description that the author wrote.
    reason: Option<&'l str>,
}

fn row_of(library: &Library, index: SkillId) -> Row<'_> {
    let entry = &library.entries[index];
    let misreading = entry.reading.misreading.as_ref().filter(|_| entry.status.is_loaded());
    Row {
        name: &entry.name,
        scope: entry.scope.label(),
        synced: entry.is_synced,
        path: entry.path.to_string_lossy(),
        status: entry.status.label(),
        description: if !entry.status.is_loaded() && entry.skill().text.is_empty() {
            ""
        } else {
            &entry.description
        },
        tier1: cost::tier1(library, index),
        reason: misreading
            .or(entry.race.as_ref())
            .or(entry.reason.as_ref())
            .map(|reason| &*reason.cause),
    }
}

pub fn run(options: &Options, paths: &[PathBuf], out: &mut Output) -> Result<Ending> {
    let library = options.library(paths)?;
    let rows: Vec<_> = library
        .ids()
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|index| row_of(&library, index))
        .collect();
    if options.json {
        out.json(&rows)?;
    } else if rows.is_empty() {
        let places = library.scan.places.iter().map(|place| library.shorten(place));
        tell(format_args!("no skills in {}", places.collect::<Vec<_>>().join(", ")));
    } else {
        let lines = rows.iter().zip(&library.entries).map(|(row, entry)| {
            // What holds for the whole listing is said once, below it.
            let is_common = entry.status.is_over_budget()
                || (entry.status == Status::NameOnly && !library.listing.caveats.is_empty());
            let is_plain = is_common && entry.reading.misreading.is_none();
            let note =
                row.reason.as_ref().filter(|_| !is_plain).map(|reason| format!("! {reason}"));
            let glimpse = || {
                crate::agent::claude::summary::cut(&out.covered(row.description), GLIMPSE)
                    .into_owned()
            };
            row![row.name, row.scope, row.status, row.tier1, note.unwrap_or_else(glimpse)]
        });
        let titles = row!["NAME", "SCOPE", "STATUS", "TOKENS ALWAYS", "DESCRIPTION"];
        let table: Vec<_> = [titles].into_iter().chain(lines).collect();
        out.table("lllrl", table)?;
        out.line(format_args!(
            "\n{}; {}",
            counted(rows.len(), "skill"),
            budget::summary(&library)
        ))?;
        let notes =
            library.listing.caveats.iter().cloned().chain(cost::estimate_note(&library.model));
        notes.into_iter().try_for_each(|note| out.line(note))?;
    }
    Ok(Ending::Fine)
}
