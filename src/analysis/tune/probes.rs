//! The prompts that a description is judged on.

use rustc_hash::FxHashSet;

use super::examples::{self, spread};
use super::wording::Wording;
use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::analysis::tests::{Test, ordinary_prompts};
use crate::library::{Library, SkillId};

/// Each variant is tried on every probe, so these limits bound the time.
const MOST_OWN_TESTS: usize = 60;
const MOST_OWN_EXAMPLES: usize = 24;
const MOST_BODY_EXAMPLES: usize = 6;
const MOST_UNWANTED: usize = 24;
const MOST_ORDINARY: usize = 4;
const NEIGHBOURS: usize = 4;
const EXAMPLES_OF_A_NEIGHBOUR: usize = 8;
/// Below this first estimate, leaving out a sentence hardly makes the skill win.
const WITHIN_REACH: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Test,
    RivalTest(SkillId),
    /// A clause of the skill's description.
    Clause,
    /// A user's words that its description quotes.
    Quotation,
    Body,
    RivalDescription(SkillId),
    Ordinary,
    /// Written by the model in a live tuning.
    Written,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub prompt: String,
    /// Whether the skill that is being tuned should fire.
    pub is_wanted: bool,
    pub source: Source,
}

impl Source {
    pub fn is_test(self) -> bool {
        matches!(self, Self::Test | Self::RivalTest(_))
    }

    pub fn label(self, library: &Library) -> String {
        match self {
            Self::Test => "its test".into(),
            Self::RivalTest(id) => format!("a test of {}", library.entries[id].name),
            Self::Clause | Self::Quotation => "from its description".into(),
            Self::Body => "from its body".into(),
            Self::RivalDescription(id) => {
                format!("from the description of {}", library.entries[id].name)
            }
            Self::Ordinary => "an ordinary prompt".into(),
            Self::Written => "written by Claude".into(),
        }
    }
}

/// Where two sources give one prompt, a test counts before an example, and the skill's own before a rival's.
pub fn gather(
    tester: &Tester,
    skill: SkillId,
    wording: &Wording,
    tests: &[Test],
    monitor: Monitor,
) -> Option<Vec<Probe>> {
    let library = &*tester.library;
    let probe =
        |prompt: &str, is_wanted, source| Probe { prompt: prompt.into(), is_wanted, source };
    let (own, others): (Vec<_>, Vec<_>) = tests.iter().partition(|test| {
        test.is_about(skill, library) && (test.skill.is_some() || !test.should_trigger)
    });
    let own_prompts: FxHashSet<_> = own.iter().map(|test| &*test.prompt).collect();
    let (own, of_no_skill): (Vec<_>, Vec<_>) = own.into_iter().partition(|it| it.skill.is_some());

    let mut unwanted: Vec<_> =
        of_no_skill.iter().map(|test| probe(&test.prompt, false, Source::Test)).collect();
    let others = others.iter().filter(|it| it.should_trigger && !own_prompts.contains(&*it.prompt));
    unwanted.extend(
        others.filter_map(|it| Some(probe(&it.prompt, false, Source::RivalTest(it.skill?)))),
    );
    for rival in tester.neighbours(skill, NEIGHBOURS) {
        let found = examples::in_text(&library.entries[rival].description);
        let found = spread(found, EXAMPLES_OF_A_NEIGHBOUR);
        unwanted.extend(found.map(|it| probe(&it.prompt, false, Source::RivalDescription(rival))));
    }
    unwanted.extend(ordinary_prompts().iter().map(|it| probe(it, false, Source::Ordinary)));
    let scores = monitor.map(&unwanted, |it| tester.test_quickly(&it.prompt).score_of(skill))?;
    let mut near: Vec<_> =
        unwanted.into_iter().zip(scores).filter(|it| it.1 >= WITHIN_REACH).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));

    let own = spread(own, MOST_OWN_TESTS);
    let mut probes: Vec<_> =
        own.map(|it| probe(&it.prompt, it.should_trigger, Source::Test)).collect();
    let (ordinary, near): (Vec<_>, Vec<_>) =
        near.into_iter().map(|(probe, _)| probe).partition(|it| it.source == Source::Ordinary);
    probes.extend(
        near.into_iter().take(MOST_UNWANTED).chain(ordinary.into_iter().take(MOST_ORDINARY)),
    );
    let each = (MOST_OWN_EXAMPLES / wording.sentences.len().max(1)).max(3);
    for example in wording.sentences.iter().flat_map(|it| spread(examples::in_text(&it.text), each))
    {
        let source = if example.is_quoted { Source::Quotation } else { Source::Clause };
        probes.push(probe(&example.prompt, true, source));
    }
    let occasions = examples::in_body(library.entries[skill].skill().body());
    probes.extend(spread(occasions, MOST_BODY_EXAMPLES).map(|it| probe(&it, true, Source::Body)));

    probes.sort_by_key(|probe| (!probe.source.is_test(), !probe.is_wanted));
    let mut seen = FxHashSet::default();
    probes
        .retain(|it| seen.insert(it.prompt.to_lowercase()) && library.calls(&it.prompt).is_empty());
    Some(probes)
}

/// How the skill does on one probe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub own: f32,
    pub is_right: bool,
    pub winner: Option<(ListedSkill, f32)>,
}

impl Probe {
    pub fn score(&self, tester: &Tester, skill: SkillId) -> Score {
        let outcome = tester.test(&self.prompt);
        let winner = outcome.ranking.first().filter(|best| outcome.fires.contains(&best.skill));
        Score {
            own: outcome.score_of(skill),
            is_right: outcome.is_fired(skill) == self.is_wanted,
            winner: winner.map(|best| (best.skill, best.score)),
        }
    }
}
