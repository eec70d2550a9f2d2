//! Tells which tests a change to the listing can turn, so that only those are read again.

use rustc_hash::FxHashSet;

use super::case::Test;
use crate::agent::Status;
use crate::analysis::tester::Tester;
use crate::library::Library;
use crate::rank::{Candidate, Index};

/// The second stage reads no more than the first stage's best few.
const FINALISTS: usize = 4;
/// No reading lifts a skill from below this estimate to a win.
const HOPELESS: f32 = 0.002;
/// With more changed lines than this, most prompts would pass a screen.
const MOST_SCREENED: usize = 24;

pub struct ChangedLines<'t> {
    testers: [&'t Tester; 2],
    /// The skills that compete by another line, or on only one side.
    names: FxHashSet<&'t str>,
    /// Both sides' changed lines alone, which rank far faster than two whole listings.
    screen: Option<Index>,
}

fn lines(library: &Library) -> FxHashSet<(&str, &str, &str, &'static str)> {
    let competes = |status: &Status| status.is_in_listing() || *status == Status::Conditional;
    let own = library.entries.iter().filter(|entry| competes(&entry.status));
    let own = own.map(|it| (&*it.name, &*it.label, it.sent_description(), it.status.label()));
    let bundled = library.bundled.iter().filter(|it| it.status.is_in_listing());
    let bundled = bundled
        .filter_map(|it| Some((&*it.name, &*it.name, it.text.as_deref()?, it.status.label())));
    own.chain(bundled).collect()
}

impl<'t> ChangedLines<'t> {
    pub fn between(before: &'t Tester, after: &'t Tester) -> Self {
        let [old, new] = [before, after].map(|tester| lines(&tester.library));
        let mut changed: Vec<_> = old.symmetric_difference(&new).collect();
        changed.sort();
        let names: FxHashSet<_> = changed.iter().map(|line| line.0).collect();
        if !names.is_empty() {
            before.warm();
            after.warm();
        }
        let candidates = changed
            .iter()
            .map(|&&(_, name, text, _)| Candidate { name: name.into(), text: text.into() });
        let screen = (changed.len() <= MOST_SCREENED).then(|| Index::of(candidates.collect()));
        Self { testers: [after, before], names, screen }
    }

    /// Whether a changed skill is a finalist for this test, which is one of the later library's.
    pub fn affects(&self, test: &Test) -> bool {
        let library = &self.testers[0].library;
        let is_own = test.skill.is_some_and(|id| {
            let entry = &library.entries[id];
            self.names.contains(&*entry.name) || entry.condition.is_some()
        });
        let has_changed_finalist = |tester: &&Tester| {
            let outcome = tester.test_quickly(&test.prompt);
            let mut finalists =
                outcome.ranking.iter().take(FINALISTS).filter(|it| it.score > HOPELESS);
            outcome.is_call()
                || finalists.any(|it| self.names.contains(tester.library.name_of(it.skill)))
        };
        // A line scores no worse without rivals.
        let is_hopeless = |screen: &Index| {
            let nothing = screen.rank(&test.prompt, Vec::new()).probability_of(None);
            1.0 - nothing <= HOPELESS && library.calls(&test.prompt).is_empty()
        };
        is_own
            || (!self.names.is_empty()
                && !self.screen.as_ref().is_some_and(is_hopeless)
                && self.testers.iter().any(has_changed_finalist))
    }
}
