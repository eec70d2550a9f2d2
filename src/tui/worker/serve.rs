//! Answers a request. This is where the TUI reads and writes the disk.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::bulk::in_bulk;
use super::protocol::{Reply, Request, Response};
use super::tester;
use crate::agent::claude::{Entry, Found, Library};
use crate::analysis::cost::{self, ListingCost};
use crate::analysis::history::History;
use crate::analysis::lint::{self, Diagnostic, Fix};
use crate::base::disk;
use crate::skill::Skill;
use crate::tui::analysis::{Analysis, SkillId};
use crate::tui::pages;
use crate::tui::writes::Write;

/// Highlighting is debounced, so that scrolling through the list loads no grammar.
const HIGHLIGHT_DELAY: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 40 });

pub fn serve(request: Request, reply: &Reply) {
    let response = match request {
        Request::Scan(old) => Response::Scanned(tester::scan(&old)),
        Request::Predict { analysis, theme, prompt } => {
            return tester::predict(&analysis, &theme, &prompt, reply);
        }
        Request::Render(subject, cx) => Response::Rendered {
            preview: pages::render(&subject, cx),
            identity: subject.identity(),
        },
        Request::Highlight(file, theme) => {
            std::thread::sleep(HIGHLIGHT_DELAY);
            if !reply.is_wanted() {
                return;
            }
            Response::Highlighted(file.highlighted(&theme, &|| reply.is_wanted()))
        }
        Request::ReadFiles(analysis, skill) => Response::FilesRead(analysis.files(skill)),
        Request::ReadForEditing(entry) => Response::ReadForEditing(read_for_editing(&entry)),
        Request::FindFix(analysis, skill, problem) => {
            Response::FixFound(find_fix(&analysis, skill, &problem))
        }
        Request::TestDraft { analysis, skill, draft, tests } => {
            match tester::test_draft(&analysis, skill, &draft, &tests) {
                Some(response) => response,
                None => return,
            }
        }
        Request::CountTokens(library) => count_tokens(&library, reply),
        Request::Lint(analysis, choices) => tester::lint(&analysis, choices),
        Request::FindOverlaps(analysis) => tester::find_overlaps(&analysis),
        Request::ReadHistory(library) => Response::HistoryRead(
            in_bulk(|| History::read(&library, reply.cancelled)).map(Arc::new),
        ),
        Request::Replay(analysis, history) => tester::replay(&analysis, &history, reply),
        Request::RunLive(batch) => {
            let tallies = batch.run(reply.cancelled, |it| reply.send(Response::LiveProgress(it)));
            Response::LiveFinished(tallies.map(|mut tallies| tallies.pop().unwrap_or_default()))
        }
        Request::Write(library, write) => apply(&library, write),
        Request::Undo(undo) => {
            let outcome = undo.apply();
            Response::Undone(undo, outcome)
        }
    };
    reply.send(response);
}

/// Fails for a file that could not be saved again, such as one that is not UTF-8.
fn read_for_editing(entry: &Entry) -> Result<Arc<Found>> {
    let found = entry.with_skill(Skill::read(&entry.skill.path));
    found.skill.change_to(String::new())?;
    Ok(Arc::new(found))
}

fn find_fix(analysis: &Analysis, skill: SkillId, wanted: &Diagnostic) -> Option<Fix> {
    let key = |it: &Diagnostic| (it.rule, it.path.clone(), it.line, it.column);
    let found = lint::check_one(&analysis.library, skill, &analysis.lint_options);
    found.into_iter().find(|it| key(it) == key(wanted))?.fix
}

fn count_tokens(library: &Library, reply: &Reply) -> Response {
    let tiers = |skill| (cost::tier1(library, skill), cost::tier2(&library.alone(skill), 0));
    let skills = (0..library.entries.len()).into_par_iter();
    let tiers = in_bulk(|| skills.map(|skill| reply.is_wanted().then(|| tiers(skill))).collect());
    Response::TokensCounted { tiers, listing: ListingCost::of(library) }
}

fn apply(library: &Library, write: Write) -> Response {
    match write.apply(library) {
        Ok((message, undo)) => Response::Written { write, message, undo },
        Err(error) => {
            let on_disk = match &write {
                Write::Save { base, .. } => disk::read_text(&base.skill.path).ok().flatten(),
                _ => None,
            };
            Response::NotWritten { write, error, on_disk }
        }
    }
}
