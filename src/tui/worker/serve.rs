//! Answers a request. This is where the TUI reads and writes the disk.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::bulk::in_bulk;
use super::compare::compare;
use super::protocol::{Reply, Request, Response};
use super::tester;
use crate::agent::Found;
use crate::analysis::cost::{self, ListingCost};
use crate::analysis::history::{Discrepancies, History};
use crate::analysis::lint;
use crate::analysis::portability::AgentsReport;
use crate::analysis::search::SearchReport;
use crate::base::disk;
use crate::library::{Library, SkillId};
use crate::skill::Skill;
use crate::tui::analysis::{Analysis, Problem};
use crate::tui::pages;
use crate::tui::writes::{PlannedWrite, Write};

/// Highlighting is debounced, so that scrolling through the list loads no grammar.
const HIGHLIGHT_DELAY: Duration = Duration::from_millis(40);
/// So that a burst of keys reads the files once.
const SEARCH_DELAY: Duration = Duration::from_millis(60);
/// The slow parts of a page wait until the prompt's own verdict has had the processor.
const SECOND_PASS_DELAY: Duration = Duration::from_millis(120);

pub fn serve(request: Request, reply: &Reply) {
    let response = match request {
        Request::Scan(old, agent) => Response::Scanned(tester::scan(&old, agent)),
        Request::Predict { analysis, theme, prompt, earlier } => {
            return tester::predict(&analysis, &theme, &prompt, &earlier, reply);
        }
        Request::Render(subject, cx) => {
            let rendered = |preview| Response::Rendered { preview, identity: subject.identity() };
            let (preview, has_slow_parts) = pages::render(&subject, &cx, None);
            reply.send(rendered(preview));
            if !has_slow_parts || !reply.outlasts(SECOND_PASS_DELAY) {
                return;
            }
            rendered(pages::render(&subject, &cx, Some(reply.monitor())).0)
        }
        Request::Highlight(file, theme) => {
            if !reply.outlasts(HIGHLIGHT_DELAY) {
                return;
            }
            Response::Highlighted(file.highlighted(&theme, &|| reply.is_wanted()))
        }
        Request::ReadFiles(analysis, skill) => Response::FilesRead(analysis.files(skill)),
        Request::Search(library, query) => {
            let search = || in_bulk(|| SearchReport::of(&library, &query, reply.monitor()));
            match reply.outlasts(SEARCH_DELAY).then(search).flatten() {
                Some(report) => Response::Searched(report),
                None => return,
            }
        }
        Request::ReadForEditing(library, skill) => {
            Response::ReadForEditing(read_for_editing(&library, skill))
        }
        Request::TestDraft { analysis, skill, draft, tests } => {
            match tester::test_draft(&analysis, skill, &draft, &tests, reply) {
                Some(response) => response,
                None => return,
            }
        }
        Request::CountTokens(library) => count_tokens(&library, reply),
        Request::Lint(analysis, choices) => tester::lint(&analysis, choices),
        Request::Relint(analysis, skills) => {
            Response::Relinted(skills.into_iter().map(|it| relint(&analysis, it)).collect())
        }
        Request::FindOverlaps(analysis) => tester::find_overlaps(&analysis),
        Request::CompareAgents(library) => {
            Response::AgentsCompared(in_bulk(|| AgentsReport::of(&library)))
        }
        Request::Fit(analysis) => return tester::fit(&analysis, reply),
        Request::Tune(analysis, skill) => return tester::tune(&analysis, skill, reply),
        Request::TuneLive(tuning) => tester::tune_live(&tuning, reply),
        Request::ReadHistory(session) => Response::HistoryRead(
            in_bulk(|| History::read(&session, reply.cancelled)).map(Arc::new),
        ),
        Request::Replay(analysis, history) => tester::replay(&analysis, &history, reply),
        Request::FindLoadRate(analysis, history) => {
            tester::find_load_rate(&analysis, &history, reply)
        }
        Request::Compare(library, revision, choices) => {
            Response::Compared(compare(&library, &revision, &choices, reply))
        }
        Request::FindDiscrepancies(library) => {
            Response::DiscrepanciesFound(Discrepancies::of(&library))
        }
        Request::RunLive(batch) => {
            let tallies = batch.run(reply.cancelled, |it| reply.send(Response::LiveProgress(it)));
            Response::LiveFinished(tallies.map(|mut tallies| tallies.pop().unwrap_or_default()))
        }
        Request::Write(analysis, write) => match write.plan(&analysis).map(Box::new) {
            Ok(planned) if planned.needs_confirmation() => Response::Planned(planned),
            Ok(planned) => apply(planned),
            Err(error) => not_written(write, error),
        },
        Request::Apply(planned) => apply(planned),
        Request::Undo(step) => {
            let outcome = step.undo.apply();
            Response::Undone(step, outcome)
        }
    };
    reply.send(response);
}

/// Fails for a file that could not be saved again, such as one that is not UTF-8.
fn read_for_editing(library: &Library, skill: SkillId) -> Result<Arc<Found>> {
    let entry = &library.entries[skill];
    let found = library.scan.agent.reread(entry, Skill::read(&entry.path));
    found.skill().ensure_editable()?;
    Ok(Arc::new(found))
}

/// Overlap is found only across the whole library, and no bundled file changes it, so it stands.
fn relint(analysis: &Analysis, skill: SkillId) -> (SkillId, Vec<Problem>) {
    let found = lint::check_one(&analysis.library, skill, &analysis.lint_options);
    let overlaps = analysis.problems_of(skill).iter().filter(|it| it.rule.name == "strong-overlap");
    let mut problems: Vec<_> =
        found.into_iter().map(Problem::new).chain(overlaps.cloned()).collect();
    problems.sort_by_key(|problem| problem.severity());
    (skill, problems)
}

fn count_tokens(library: &Library, reply: &Reply) -> Response {
    let tiers = |skill| (cost::tier1(library, skill), cost::tier2(library, skill));
    let skills = library.ids().collect::<Vec<_>>().into_par_iter();
    let tiers = in_bulk(|| skills.map(|skill| reply.is_wanted().then(|| tiers(skill))).collect());
    Response::TokensCounted { tiers, listing: ListingCost::of(library) }
}

fn apply(planned: Box<PlannedWrite>) -> Response {
    match planned.apply() {
        Ok(step) => Response::Written(planned, step),
        Err(error) => not_written(planned.write, error),
    }
}

fn not_written(write: Write, error: anyhow::Error) -> Response {
    let on_disk = match &write {
        Write::Save { base, .. } => disk::read_text(&base.path).ok().flatten(),
        _ => None,
    };
    Response::NotWritten { write, error, on_disk }
}
