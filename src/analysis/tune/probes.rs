//! The prompts that a description is judged on.

use rustc_hash::FxHashSet;

use super::examples::{self, spread};
use super::wording::Wording;
use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::analysis::tester::{Outcome, Tester};
use crate::analysis::tests::{Test, ordinary_prompts};
use crate::library::{Library, SkillId};

/// Each variant is tried on every probe, so these limits bound the time.
const MOST_OWN_TESTS: usize = 60;
const MOST_OWN_EXAMPLES: usize = 24;
const MOST_BODY_EXAMPLES: usize = 6;
const MOST_RIVAL_TESTS: usize = 20;
const MOST_RIVAL_PHRASES: usize = 12;
const MOST_ORDINARY: usize = 4;
const NEIGHBOURS: usize = 4;
const EXAMPLES_OF_A_NEIGHBOUR: usize = 8;
const OCCASIONS_OF_A_NEIGHBOUR: usize = 4;
/// Below this first estimate, leaving out a sentence hardly makes the skill win.
const WITHIN_REACH: f32 = 0.005;

/// Past these log odds a skill is plainly out, or plainly in.
const ODDS: [f32; 2] = [-4.0, 10.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Test,
    RivalTest(SkillId),
    /// A clause of the skill's description.
    Clause,
    /// A user's words that its description quotes.
    Quotation,
    Body,
    RivalText(SkillId),
    /// The same, put as if that rival were not installed. A rival wins its own words by their spelling, so only
    /// this shows that a user's words for them could go either way.
    Shared(SkillId),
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

    pub fn rival(self) -> Option<SkillId> {
        match self {
            Self::RivalTest(id) | Self::RivalText(id) | Self::Shared(id) => Some(id),
            _ => None,
        }
    }

    pub fn label(self, library: &Library) -> String {
        match self {
            Self::Test => "its test".into(),
            Self::RivalTest(id) => format!("a test of {}", library.entries[id].name),
            Self::Clause | Self::Quotation => "from its description".into(),
            Self::Body => "from its body".into(),
            Self::RivalText(id) | Self::Shared(id) => {
                format!("from the text of {}", library.entries[id].name)
            }
            Self::Ordinary => "an ordinary prompt".into(),
            Self::Written => "written by Claude".into(),
        }
    }
}

/// Where two sources give one prompt, a test counts before an example, and the skill's own before a rival's.
/// With an `opponent`, that is the only rival.
pub fn gather(
    tester: &Tester,
    skill: SkillId,
    wording: &Wording,
    tests: &[Test],
    opponent: Option<SkillId>,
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

    let others = others.iter().filter(|it| it.should_trigger && !own_prompts.contains(&*it.prompt));
    let others = others.filter(|it| opponent.is_none() || it.skill == opponent);
    let others =
        others.filter_map(|it| Some(probe(&it.prompt, false, Source::RivalTest(it.skill?))));
    let others =
        of_no_skill.iter().map(|test| probe(&test.prompt, false, Source::Test)).chain(others);
    let mut phrases = Vec::new();
    for rival in opponent.map_or_else(|| tester.neighbours(skill, NEIGHBOURS), |it| vec![it]) {
        let entry = &library.entries[rival];
        let described = spread(examples::in_text(&entry.description), EXAMPLES_OF_A_NEIGHBOUR);
        let occasions = spread(examples::in_body(entry.skill().body()), OCCASIONS_OF_A_NEIGHBOUR);
        let found = described.map(|it| it.prompt).chain(occasions);
        phrases.extend(found.map(|it| probe(&it, false, Source::Shared(rival))));
    }
    let ordinary = if opponent.is_none() { ordinary_prompts() } else { Vec::new() };
    let ordinary = ordinary.iter().map(|it| probe(it, false, Source::Ordinary));

    let own = spread(own, MOST_OWN_TESTS);
    let mut probes: Vec<_> =
        own.map(|it| probe(&it.prompt, it.should_trigger, Source::Test)).collect();
    for (unwanted, most) in [
        (others.collect(), MOST_RIVAL_TESTS),
        (phrases, MOST_RIVAL_PHRASES),
        (ordinary.collect(), MOST_ORDINARY),
    ] {
        let scores = monitor.map(&unwanted, |it| {
            let has_chance = matches!(it.source, Source::Shared(_))
                || tester.may_read(&it.prompt, |it| it.id() == Some(skill));
            if has_chance { it.outcome(tester, false).score_of(skill) } else { 0.0 }
        })?;
        let mut near: Vec<_> =
            unwanted.into_iter().zip(scores).filter(|it| it.1 >= WITHIN_REACH).collect();
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        probes.extend(near.into_iter().take(most).map(|(probe, _)| probe));
    }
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
    /// Its log odds against no skill, which still move where `own` is near 0 or 1.
    pub odds: f32,
    pub is_right: bool,
    pub winner: Option<(ListedSkill, f32)>,
}

impl Probe {
    /// Whether the skill fires on it and should not. It may be right to fire on an ordinary prompt.
    pub fn is_taken(&self, score: &Score) -> bool {
        !self.is_wanted && !score.is_right && self.source != Source::Ordinary
    }

    fn outcome(&self, tester: &Tester, is_read: bool) -> Outcome {
        match self.source {
            Source::Shared(rival) => tester
                .test_without(&self.prompt, Some(ListedSkill::Own(rival)), is_read)
                .unwrap_or_default(),
            _ if is_read => tester.test(&self.prompt),
            _ => tester.test_quickly(&self.prompt),
        }
    }

    pub fn score(&self, tester: &Tester, skill: SkillId) -> Score {
        let outcome = self.outcome(tester, true);
        let winner = outcome.ranking.first().filter(|best| outcome.fires.contains(&best.skill));
        Score {
            own: outcome.score_of(skill),
            odds: (outcome.score_of(skill) / outcome.no_skill.max(f32::EPSILON))
                .ln()
                .clamp(ODDS[0], ODDS[1]),
            is_right: outcome.is_fired(skill) == self.is_wanted,
            winner: winner.map(|best| (best.skill, best.score)),
        }
    }
}
