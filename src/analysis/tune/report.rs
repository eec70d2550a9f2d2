//! The whole answer to "what do I change in this description?", with its wording.

use serde::Serialize;

use super::advice;
use super::drafts::{self, Draft};
use super::parts::{self, Part};
use super::probes::{Probe, Score, Source};
use super::rivals;
use super::trial::Trial;
use crate::agent::{Reason, Status};
use crate::analysis::tester::{NO_SKILL, Tester};
use crate::analysis::{Monitor, cost};
use crate::base::text::{counted, names_of, percent};
use crate::library::{Library, SkillId};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TuneReport {
    pub skill: String,
    /// Of its line, with the whole description.
    pub tokens: usize,
    pub headline: String,
    /// Which prompts it was judged on, as a sentence.
    pub basis: String,
    pub parts: Vec<Part>,
    /// The prompts that it should win, and does not.
    pub loses: Vec<Miss>,
    /// The prompts that it wins, and should not.
    pub steals: Vec<Miss>,
    /// Its rivals' phrases that it fits too, so that a user's words for them could go either way.
    pub shares: Vec<Miss>,
    #[serde(serialize_with = "reasons")]
    pub advice: Vec<Reason>,
    /// The best first.
    pub drafts: Vec<Draft>,
    /// For the other side of a rivalry, where that is the one to change.
    pub rival_drafts: Vec<Draft>,
    /// What the reader must know to trust it.
    pub caveats: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Miss {
    pub prompt: String,
    pub source: String,
    /// The estimate for the skill that is being tuned.
    pub score: f32,
    pub winner: Option<String>,
    /// All of that as a phrase.
    pub note: String,
}

fn reasons<S: serde::Serializer>(reasons: &[Reason], serializer: S) -> Result<S::Ok, S::Error> {
    let as_json = |it: &Reason| serde_json::json!({"cause": it.cause, "remedy": it.remedy});
    serializer.collect_seq(reasons.iter().map(as_json))
}

/// Why no wording would make a difference, if that is so.
pub(super) fn obstacle(library: &Library, skill: SkillId) -> Option<Reason> {
    let entry = &library.entries[skill];
    let competes = matches!(entry.status, Status::Listed | Status::Conditional)
        || entry.status.is_over_budget();
    let undescribed = || {
        let remedy = "write one that says what the skill does, and when to use it";
        (!entry.reading.is_described).then(|| Reason::new("it has no description", remedy))
    };
    entry
        .reason
        .clone()
        .filter(|_| !competes)
        .or_else(|| library.misreading(skill))
        .or_else(undescribed)
}

impl TuneReport {
    /// It reads the library's tests, and gives `None` soon after a cancel.
    pub fn of(tester: &Tester, skill: SkillId, monitor: Monitor) -> Option<Self> {
        let library = &*tester.library;
        let (name, tokens) =
            (library.entries[skill].name.clone(), cost::full_tier1(library, skill));
        if let Some(reason) = obstacle(library, skill) {
            let headline = format!("{name} has no description in the listing to tune");
            return Some(Self {
                skill: name,
                tokens,
                headline,
                advice: vec![reason],
                ..Self::default()
            });
        }
        let trial = Trial::new(tester, skill, monitor)?;
        let parts = parts::weigh(&trial)?;
        let wins_any = trial
            .probes
            .iter()
            .zip(&trial.scores)
            .any(|(it, score)| it.is_wanted && score.is_right);
        let mut drafts = Vec::from_iter(drafts::sharper(&trial)?);
        // With nothing won, any cut would seem to hold.
        drafts.retain(|draft| wins_any || !draft.fixes.is_empty());
        let rival = rivals::other_side(&trial).filter(|&it| obstacle(library, it).is_none());
        let rival_drafts = match rival {
            Some(rival) => Vec::from_iter(drafts::sharper(&trial.of_rival(rival)?)?),
            None => Vec::new(),
        };
        let shorter = if wins_any { drafts::shorter(&trial, &parts)? } else { None };
        drafts.extend(shorter.filter(|new| drafts.iter().all(|old| old.file != new.file)));
        let misses = |is_wanted, is_shared| -> Vec<_> {
            let wrong = trial.positions(|probe, score| {
                let kind = (probe.is_wanted, matches!(probe.source, Source::Shared(_)));
                !score.is_right && kind == (is_wanted, is_shared)
            });
            wrong
                .iter()
                .map(|&at| Miss::of(library, &trial.probes[at], &trial.scores[at]))
                .collect()
        };
        let (loses, steals, shares) =
            (misses(true, false), misses(false, false), misses(false, true));
        let wanted = trial.probes.iter().filter(|probe| probe.is_wanted).count();
        Some(Self {
            headline: format!(
                "{name} likely wins {} of its {}, and takes {} that it should not",
                wanted - loses.len(),
                counted(wanted, "prompt"),
                if steals.is_empty() { "none".into() } else { steals.len().to_string() }
            ),
            skill: name,
            tokens,
            basis: basis(&trial),
            advice: advice::of(&trial),
            caveats: caveats(&trial),
            parts,
            loses,
            steals,
            shares,
            drafts,
            rival_drafts,
        })
    }

    /// In the order of their numbers.
    pub fn all_drafts(&self) -> Vec<&Draft> {
        self.drafts.iter().chain(&self.rival_drafts).collect()
    }

    /// The prompts that go wrong, under their headings.
    pub fn misses(&self) -> [(&'static str, &[Miss]); 3] {
        [("Loses", &self.loses), ("Takes", &self.steals), ("Also fits", &self.shares)]
    }

    /// What to say where there is no draft.
    pub fn without_drafts(&self) -> Option<&'static str> {
        let remark = match self.misses().iter().all(|(_, misses)| misses.is_empty()) {
            true => "No draft: nothing here goes wrong, and no sentence can safely go",
            false => "No draft: cutting and adding from the skills' own text fixes none of this",
        };
        (self.all_drafts().is_empty() && !self.parts.is_empty()).then_some(remark)
    }
}

impl Miss {
    fn of(library: &Library, probe: &Probe, score: &Score) -> Self {
        let (source, own) = (probe.source.label(library), percent(score.own));
        let note = match score.winner {
            _ if matches!(probe.source, Source::Shared(_)) => {
                format!("{source}; without that skill it would fire at {own}")
            }
            _ if !probe.is_wanted => format!("{source}; it fires at {own}"),
            Some((winner, best)) => {
                format!(
                    "{source}; to {} at {}, against {own}",
                    library.name_of(winner),
                    percent(best)
                )
            }
            None => format!("{source}; to {NO_SKILL}, with {own}"),
        };
        let winner = score.winner.map(|(winner, _)| library.name_of(winner).to_owned());
        Self { prompt: probe.prompt.clone(), source, score: score.own, winner, note }
    }
}

fn basis(trial: &Trial) -> String {
    let kind = |probe: &Probe| match probe.source {
        Source::Test => 0,
        Source::RivalTest(_) => 1,
        Source::Clause | Source::Quotation | Source::Body | Source::Written => 2,
        Source::RivalText(_) | Source::Shared(_) => 3,
        Source::Ordinary => 4,
    };
    let kinds = [
        ("test", " of its own"),
        ("test", " of its rivals"),
        ("phrase", " from its own text"),
        ("phrase", " from its rivals' texts"),
        ("ordinary prompt", ""),
    ];
    let counts = kinds.iter().enumerate().filter_map(|(at, (noun, whose))| {
        let count = trial.probes.iter().filter(|probe| kind(probe) == at).count();
        (count > 0).then(|| counted(count, noun) + whose)
    });
    let counts: Vec<_> = counts.collect();
    match names_of(&counts.iter().map(String::as_str).collect::<Vec<_>>()) {
        none if none.is_empty() => "There was no prompt to judge it on.".into(),
        all => format!("An estimate, on {all}."),
    }
}

fn caveats(trial: &Trial) -> Vec<String> {
    let (library, mut caveats) = (&*trial.library, trial.watch.unread.clone());
    let entry = &library.entries[trial.skill];
    if !trial.probes.iter().any(|probe| probe.source == Source::Test && probe.is_wanted) {
        caveats.push(
            "it has no test that should fire it, and its own phrases are easier to win than a user's words: \
             add a few tests before you trust a cut"
                .into(),
        );
    }
    match &entry.reason {
        Some(_) if entry.status.is_over_budget() => caveats.push(
            "the budget keeps this description out, so it is judged as if it were sent; `skilltui fit` makes room".into(),
        ),
        Some(reason) => caveats.push(reason.cause.clone()),
        None if library.over_budget() > 0 => {
            caveats.push("its rivals are judged with their descriptions, though the budget drops some".into());
        }
        None => {}
    }
    caveats
}
