//! Compares the skills with a git revision, and tells how far it is.

use super::bulk::in_bulk;
use super::protocol::{Reply, Response};
use crate::analysis::lint::Choices;
use crate::analysis::{Monitor, diff};
use crate::library::Library;
use crate::tui::changes::Comparison;

/// Progress is told after this many items.
const STEP: usize = 100;

pub fn compare(library: &Library, revision: &str, choices: &Choices, reply: &Reply) -> Comparison {
    let progress = |done: usize, total| {
        if done.is_multiple_of(STEP) {
            reply.send(Response::Compared(Comparison::Running { done, total }));
        }
    };
    let monitor = Monitor { progress: &progress, ..reply.monitor() };
    let report = in_bulk(|| diff::compare(library, revision, choices, monitor));
    Comparison::Done {
        report: report.map_err(|error| format!("{error:#}")),
        revisions: diff::revisions(library).unwrap_or_default(),
    }
}
