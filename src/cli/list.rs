//! `list`: every skill found, with its status.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::output::{row, tell};
use super::{Ending, Options, Output};
use crate::agent::claude::{Library, Status};
use crate::analysis::cost;
use crate::base::text::{counted, thousands};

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
    description: Cow<'l, str>,
    tier1: usize,
    /// Why Claude does not see the description that the author wrote.
    reason: Option<String>,
}

fn row_of(library: &Library, index: usize) -> Row<'_> {
    let entry = &library.entries[index];
    let misreading = entry.misreading().filter(|_| entry.status.is_loaded());
    Row {
        name: &entry.name,
        scope: entry.scope.label(),
        synced: entry.is_synced(),
        path: entry.skill.path.to_string_lossy(),
        status: entry.status.label(),
        description: if entry.skill.text.is_empty() && !entry.status.is_loaded() {
            "".into()
        } else {
            library.description(index)
        },
        tier1: cost::tier1(library, index),
        reason: misreading.or_else(|| library.reason(index)).map(|reason| reason.cause),
    }
}

pub fn run(options: &Options, paths: &[PathBuf], out: &mut Output) -> Result<Ending> {
    let library = options.heads(paths)?;
    let rows: Vec<_> =
        (0..library.entries.len()).into_par_iter().map(|index| row_of(&library, index)).collect();
    if options.json {
        let spelled = rows.par_iter().map(serde_json::value::to_raw_value);
        out.json(&spelled.collect::<Result<Vec<_>, _>>()?)?;
    } else if rows.is_empty() {
        let places =
            library.scan.places.iter().map(|place| library.scan.environment.shorten(place));
        tell(format_args!("no skills in {}", places.collect::<Vec<_>>().join(", ")));
    } else {
        let lines = rows.iter().zip(&library.entries).map(|(row, entry)| {
            let is_plain = entry.status == Status::Dropped && entry.misreading().is_none();
            let note =
                row.reason.as_ref().filter(|_| !is_plain).map(|reason| format!("! {reason}"));
            let glimpse = || {
                crate::agent::claude::summary::cut(&out.covered(&row.description), GLIMPSE)
                    .into_owned()
            };
            row![row.name, row.scope, row.status, row.tier1, note.unwrap_or_else(glimpse)]
        });
        let titles = row!["NAME", "SCOPE", "STATUS", "TIER 1", "DESCRIPTION"];
        let table: Vec<_> = [titles].into_iter().chain(lines).collect();
        out.table("lllrl", table)?;
        out.line(format_args!("\n{}; {}", counted(rows.len(), "skill"), budget_line(&library)))?;
    }
    Ok(Ending::Fine)
}

pub fn budget_line(library: &Library) -> String {
    let (used, budget) = (thousands(library.listing.used()), thousands(library.listing.budget));
    let dropped = match library.dropped_count() {
        0 => String::new(),
        count => format!(", with {} dropped", counted(count, "description")),
    };
    format!("the listing takes {used} of {budget} columns on {}{dropped}", library.model.id)
}
