//! The skills that compete for a prompt, and the index over what the model sees of them.

use std::borrow::Cow;

use rayon::prelude::*;

use super::outcome::{Outcome, Ranked, Verdict};
use crate::agent::{ListedSkill, Status};
use crate::base::secrets;
use crate::library::Library;
use crate::rank::{Candidate, Choice, Index, Ranking};

/// With more lines changed than this, a new index is cheaper than patching the old.
const MOST_PATCHES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texts {
    AsListed,
    /// With what the budget takes away.
    Full,
}

#[derive(Clone)]
pub struct ListingIndex {
    /// By position in the index.
    pub skills: Vec<ListedSkill>,
    pub index: Index,
}

/// A skill, with the name and the text that it competes by.
type Line<'l> = (ListedSkill, &'l str, &'l str);

fn lines(library: &Library, texts: Texts) -> Vec<Line<'_>> {
    let is_restored = |status: &Status| texts == Texts::Full && status.is_over_budget();
    let own = library.skills().filter_map(|(id, entry)| {
        let text = match is_restored(&entry.status) {
            true => entry.unbudgeted_description(),
            false => entry.status.is_in_listing().then(|| entry.sent_description())?,
        };
        Some((ListedSkill::Own(id), &*entry.label, text))
    });
    let bundled = library.bundled.iter().enumerate().filter_map(|(position, bundled)| {
        let (status, text) = (&bundled.status, bundled.text.as_deref()?);
        let is_described = *status == Status::Listed || is_restored(status);
        let line =
            (ListedSkill::Bundled(position), &*bundled.name, if is_described { text } else { "" });
        (is_described || status.is_in_listing()).then_some(line)
    });
    own.chain(bundled).collect()
}

/// Explanations quote single words, in which a secret can't be recognised, so it is covered first.
fn candidate(&(_, name, text): &Line) -> Candidate {
    Candidate { name: name.into(), text: secrets::covered(text).into() }
}

impl ListingIndex {
    pub fn new(library: &Library, texts: Texts) -> Self {
        let lines = lines(library, texts);
        Self {
            skills: lines.iter().map(|line| line.0).collect(),
            index: Index::of(lines.par_iter().map(candidate).collect()),
        }
    }

    pub fn updated(&self, library: &Library, texts: Texts) -> Self {
        let lines = lines(library, texts);
        let differs = |&(position, (_, name, text)): &(usize, &Line)| {
            let old = self.index.candidate(position);
            old.name != *name || (old.text != *text && old.text != secrets::covered(text))
        };
        let changed = || lines.iter().enumerate().filter(differs);
        if lines.len() != self.index.len() || changed().count() > MOST_PATCHES {
            return Self::new(library, texts);
        }
        let index = changed().fold(self.index.clone(), |index, (position, line)| {
            index.with_candidate(position, candidate(line))
        });
        Self { skills: lines.iter().map(|line| line.0).collect(), index }
    }

    pub fn position(&self, skill: ListedSkill) -> Option<usize> {
        self.skills.iter().position(|own| *own == skill)
    }

    /// This index with the conditional skills that the prompt brings in by naming a file.
    pub fn joined_by(&self, library: &Library, prompt: &str) -> Cow<'_, Self> {
        let mut joined = Cow::Borrowed(self);
        for (id, entry) in library.skills().filter(|&(id, _)| library.is_brought_in(id, prompt)) {
            let line = (ListedSkill::Own(id), &*entry.label, entry.sent_description());
            let joined = joined.to_mut();
            joined.index = joined.index.with_candidate(joined.skills.len(), candidate(&line));
            joined.skills.push(line.0);
        }
        joined
    }

    pub fn outcome(&self, ranking: &Ranking) -> Outcome {
        let winner = ranking.winner().map(|at| self.skills[at]);
        let ranked =
            |it: &Choice| Some(Ranked { skill: self.skills[it.candidate?], score: it.probability });
        Outcome {
            ranking: ranking.choices().iter().filter_map(ranked).collect(),
            no_skill: ranking.probability_of(None),
            fires: winner.into_iter().collect(),
            verdict: winner.map_or(Verdict::Nothing, Verdict::Fires),
            is_close: ranking.close_second().is_some(),
            readings: ranking
                .readings
                .iter()
                .map(|&(at, logit)| (self.skills[at], logit))
                .collect(),
        }
    }
}
