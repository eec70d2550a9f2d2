//! Tests prompts against a library: the listing as Claude sees it, put to the trigger model.

mod field;
mod live;
mod outcome;
pub mod results;
pub mod suite;
pub mod why;

use std::sync::{Arc, OnceLock};

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use field::{Field, Texts};
pub use outcome::{Evidence, Outcome, Ranked, Verdict};

use crate::agent::claude::expand::{Call, Refusal};
use crate::agent::claude::{Holder, Library, Status};
use crate::base::secrets;
use crate::rank::{Candidate, Explanation, Query};

/// A prompt prepared once, to be tested again and again.
pub struct Prompt {
    pub text: String,
    query: Query,
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), query: Query::new(&secrets::covered(text)) }
    }
}

/// A few skills that compete for the same prompts.
#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    pub members: Vec<Holder>,
    /// Of the closest pair, from 0 to 1.
    pub strength: f32,
    pub shared: Vec<String>,
    /// Each member's overlap with each other.
    pub matrix: Vec<Vec<f32>>,
}

/// Each of its two indexes is built on first use; [`Tester::warm`] builds both.
pub struct Tester {
    pub library: Arc<Library>,
    listed: OnceLock<Field>,
    full: OnceLock<Field>,
}

impl Tester {
    pub fn new(library: Arc<Library>) -> Self {
        Self { library, listed: OnceLock::new(), full: OnceLock::new() }
    }

    pub fn warm(&self) {
        self.field(Texts::AsListed);
        self.field(Texts::Full);
    }

    /// A tester for a library that differs a little from this one's, reusing what is built.
    pub fn for_library(&self, library: Arc<Library>) -> Self {
        let carried = |field: &OnceLock<Field>, texts| match field.get() {
            Some(field) => OnceLock::from(field.updated(&library, texts)),
            None => OnceLock::new(),
        };
        Self {
            listed: carried(&self.listed, Texts::AsListed),
            full: carried(&self.full, Texts::Full),
            library,
        }
    }

    /// The tester, were this entry's file to hold `text`. Cheap enough for every keystroke.
    pub fn with_draft(&self, entry: usize, text: String) -> Self {
        self.for_library(Arc::new(self.library.with_draft(entry, text)))
    }

    fn field(&self, texts: Texts) -> &Field {
        match texts {
            Texts::Full if self.library.dropped_count() > 0 => {
                self.full.get_or_init(|| Field::new(&self.library, texts))
            }
            _ => self.listed.get_or_init(|| Field::new(&self.library, Texts::AsListed)),
        }
    }

    /// What the prompt is expected to trigger, given the listing as sent.
    pub fn test(&self, prompt: &Prompt) -> Outcome {
        self.call(&prompt.text)
            .unwrap_or_else(|| self.field(Texts::AsListed).test(&self.library, prompt))
    }

    /// The same, as if no description were dropped for budget.
    pub fn test_in_full(&self, prompt: &Prompt) -> Outcome {
        self.call(&prompt.text)
            .unwrap_or_else(|| self.field(Texts::Full).test(&self.library, prompt))
    }

    /// The skill that `outcome` lacks only because its description was dropped.
    pub fn lost_to_budget(&self, prompt: &Prompt, outcome: &Outcome) -> Option<Ranked> {
        if self.library.dropped_count() == 0 {
            return None;
        }
        let in_full = self.test_in_full(prompt);
        let winner =
            *in_full.ranking.first().filter(|best| in_full.fires.contains(&best.holder))?;
        let is_dropped = matches!(winner.holder, Holder::Entry(entry) if self.library.entries[entry].status == Status::Dropped);
        (is_dropped && !outcome.fires.contains(&winner.holder)).then_some(winner)
    }

    /// Why `holder` scores as it does, with the name and text that the ranges point into.
    pub fn explain(&self, prompt: &str, holder: Holder) -> Option<(Candidate, Explanation)> {
        self.explain_in(Texts::AsListed, prompt, holder)
    }

    /// The same, as if no description were dropped for budget.
    pub fn explain_in_full(
        &self,
        prompt: &str,
        holder: Holder,
    ) -> Option<(Candidate, Explanation)> {
        self.explain_in(Texts::Full, prompt, holder)
    }

    fn explain_in(
        &self,
        texts: Texts,
        prompt: &str,
        holder: Holder,
    ) -> Option<(Candidate, Explanation)> {
        let field = self.field(texts).joined_by(&self.library, prompt);
        let position = field.position(holder)?;
        Some((
            field.index.candidate(position).clone(),
            field.index.explain(&secrets::covered(prompt), position),
        ))
    }

    /// Groups of competing skills, strongest first, judged by their full descriptions.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let field = self.field(Texts::Full);
        let groups = field.index.overlaps().into_iter().map(|group| Overlap {
            members: group.members.iter().map(|&position| field.holders[position]).collect(),
            strength: group.strength,
            shared: group.shared,
            matrix: group.matrix,
        });
        groups.collect()
    }

    /// The entries whose descriptions are closest to this one's, closest first.
    pub fn neighbours(&self, entry: usize, count: usize) -> Vec<usize> {
        let field = self.field(Texts::Full);
        let near =
            field.position(Holder::Entry(entry)).map(|own| field.index.neighbours(own, count));
        near.into_iter()
            .flatten()
            .filter_map(|(position, _)| field.holders[position].entry())
            .collect()
    }

    /// The entries that `/name` can call, best fuzzy match for `typed` first.
    pub fn completions(&self, typed: &str) -> Vec<usize> {
        let matcher = SkimMatcherV2::default().ignore_case();
        let scored = self.library.entries.iter().enumerate().filter_map(|(index, entry)| {
            let is_callable = entry.status.is_loaded()
                && entry.status != Status::Off
                && entry.condition.is_none()
                && entry.skill.frontmatter.is_user_invocable();
            let names = [Some(&entry.name), entry.alias.as_ref()].into_iter().flatten();
            let score = names.filter_map(|name| matcher.fuzzy_match(name, typed)).max()?;
            is_callable.then_some((
                -score,
                if typed.is_empty() { 0 } else { entry.name.len() },
                index,
            ))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        scored.into_iter().map(|(.., index)| index).collect()
    }

    /// The outcome of a prompt that opens with `/name`. One that opens with a path is no call.
    fn call(&self, prompt: &str) -> Option<Outcome> {
        let call = Call::parse(prompt).filter(|call| !call.name.contains('/'))?;
        let library = &self.library;
        let mut bundled = library.listed_bundled.iter().map(|&index| Holder::Bundled(index));
        let called = library.called(call.name).map(Holder::Entry).or_else(|refusal| {
            bundled.find(|&holder| library.name_of(holder) == call.name).ok_or(refusal)
        });
        let fires = Vec::from_iter(called.clone());
        let others = self
            .completions(call.name)
            .into_iter()
            .map(Holder::Entry)
            .filter(|other| !fires.contains(other));
        let ranking = fires.iter().map(|&holder| Ranked { holder, score: 1.0 });
        let ranking = ranking.chain(others.map(|holder| Ranked { holder, score: 0.0 })).collect();
        let verdict = match called {
            Ok(holder) => Verdict::Called(holder),
            Err(Refusal::Unknown) => Verdict::UnknownCall,
            Err(Refusal::Blocked(entry, cause)) => Verdict::Refused { entry, cause },
        };
        Some(Outcome { ranking, fires, verdict })
    }
}
