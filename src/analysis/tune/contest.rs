//! A prompt that two skills of an overlapping group fight over.

use serde::Serialize;

use super::examples::{self, spread};
use super::trial::without_budget;
use crate::agent::Entry;
use crate::analysis::Monitor;
use crate::analysis::tester::{Overlap, Tester};
use crate::analysis::tests::{Suite, Test};
use crate::base::text::percent;

/// Of each kind, shared among the group's members.
const MOST_CANDIDATES: usize = 16;
/// How many of the likeliest by the first stage get read.
const MOST_READ: usize = 3;
/// A test or a quotation is what a user would type, so it is preferred to a clause that scores this much more.
const BONUS: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contest {
    pub prompt: String,
    /// `a test of pdf`, or `from the description of pdf`.
    pub source: String,
    pub winner: String,
    pub score: f32,
    /// The skill that fires where the winner is not installed, and its estimate there.
    pub rival: String,
    pub rival_score: f32,
}

struct Candidate {
    prompt: String,
    source: String,
    bonus: f32,
}

impl Contest {
    pub const NONE: &str = "none of their tests and phrases would fire two of them";

    /// One for each group, from its members' tests and descriptions, as if there were no budget.
    pub fn of(tester: &Tester, groups: &[Overlap], monitor: Monitor) -> Option<Vec<Option<Self>>> {
        let tester = without_budget(tester);
        let members: Vec<_> =
            groups.iter().flat_map(|it| &it.members).filter_map(|it| it.id()).collect();
        let tests = Suite::load_for(&tester.library, &members).tests;
        monitor.map(groups, |group| Self::within(&tester, group, &tests))
    }

    fn within(tester: &Tester, group: &Overlap, tests: &[Test]) -> Option<Self> {
        let (library, members) = (&*tester.library, &group.members);
        let (mut candidates, each) = (Vec::new(), MOST_CANDIDATES / members.len());
        for id in members.iter().filter_map(|member| member.id()) {
            let Entry { found, description, .. } = &library.entries[id];
            let own = tests.iter().filter(|test| test.skill == Some(id)).collect();
            candidates.extend(spread(own, each).map(|test: &Test| Candidate {
                prompt: test.prompt.clone(),
                source: format!("a test of {}", found.name),
                bonus: BONUS,
            }));
            candidates.extend(spread(examples::in_text(description), each).map(|it| Candidate {
                prompt: it.prompt,
                source: format!("from the description of {}", found.name),
                bonus: if it.is_quoted { BONUS } else { 0.0 },
            }));
        }
        let pair = |prompt: &str, is_read| {
            let leader = |absent| {
                let outcome = tester.test_without(prompt, absent, is_read)?;
                let best = *outcome.ranking.first()?;
                (members.contains(&best.skill) && (!is_read || outcome.fires == [best.skill]))
                    .then_some(best)
            };
            let winner = leader(None)?;
            Some([winner, leader(Some(winner.skill))?])
        };
        let quick = candidates.into_iter().filter(|it| library.calls(&it.prompt).is_empty());
        let mut quick: Vec<_> = quick
            .filter_map(|it| Some((pair(&it.prompt, false)?[1].score + it.bonus, it)))
            .collect();
        quick.sort_by(|a, b| b.0.total_cmp(&a.0));
        quick.into_iter().take(MOST_READ).find_map(|(_, Candidate { prompt, source, .. })| {
            let [(winner, score), (rival, rival_score)] =
                pair(&prompt, true)?.map(|it| (library.name_of(it.skill).to_owned(), it.score));
            Some(Self { prompt, source, winner, score, rival, rival_score })
        })
    }

    pub fn note(&self) -> String {
        let Self { winner, rival, source, .. } = self;
        let [score, rival_score] = [self.score, self.rival_score].map(percent);
        format!("{winner} wins at {score}; without it, {rival} would at {rival_score} ({source})")
    }
}
