//! A library with the indexes that rank its skills for a prompt.

use std::sync::{Arc, OnceLock};

use super::calls;
use super::listing_index::{ListingIndex, Texts};
use super::outcome::{Outcome, Prompt};
use crate::agent::ListedSkill;
use crate::base::secrets;
use crate::library::{Library, SkillId};
use crate::rank::{Candidate, Explanation};

/// Each of its indexes is built on first use; [`Tester::warm`] builds those that a prompt needs.
pub struct Tester {
    pub library: Arc<Library>,
    listed: OnceLock<ListingIndex>,
    full: OnceLock<ListingIndex>,
}

impl Tester {
    pub fn new(library: Arc<Library>) -> Self {
        Self { library, listed: OnceLock::new(), full: OnceLock::new() }
    }

    pub fn warm(&self) {
        self.index(Texts::AsListed);
        self.index(Texts::Full);
    }

    /// A tester for a library that differs a little from this one's, reusing what is built.
    pub fn for_library(&self, library: Arc<Library>) -> Self {
        let carried = |index: &OnceLock<ListingIndex>, texts| match index.get() {
            Some(index) => OnceLock::from(index.updated(&library, texts)),
            None => OnceLock::new(),
        };
        Self {
            listed: carried(&self.listed, Texts::AsListed),
            full: carried(&self.full, Texts::Full),
            library,
        }
    }

    /// The tester, were this skill's file to hold `text`. Cheap enough for every keystroke.
    pub fn with_draft(&self, id: SkillId, text: String) -> Self {
        self.for_library(Arc::new(self.library.with_draft(id, text)))
    }

    pub(super) fn index(&self, texts: Texts) -> &ListingIndex {
        match texts {
            Texts::Full if self.library.over_budget() > 0 => {
                self.full.get_or_init(|| ListingIndex::new(&self.library, texts))
            }
            _ => self.listed.get_or_init(|| ListingIndex::new(&self.library, Texts::AsListed)),
        }
    }

    /// What the prompt is expected to trigger, given the listing as sent.
    pub fn test(&self, prompt: &Prompt) -> Outcome {
        self.test_on(Texts::AsListed, prompt)
    }

    /// The same, as if there were no budget.
    pub fn test_in_full(&self, prompt: &Prompt) -> Outcome {
        self.test_on(Texts::Full, prompt)
    }

    fn test_on(&self, texts: Texts, prompt: &Prompt) -> Outcome {
        calls::outcome(&self.library, &prompt.text)
            .unwrap_or_else(|| self.index(texts).test(&self.library, prompt))
    }

    /// Why `skill` scores as it does, with the name and text that the ranges point into.
    /// An explicit call has no score to explain.
    pub fn explain(&self, prompt: &str, skill: ListedSkill) -> Option<(Candidate, Explanation)> {
        self.explain_on(Texts::AsListed, prompt, skill)
    }

    /// The same, as if there were no budget.
    pub fn explain_in_full(
        &self,
        prompt: &str,
        skill: ListedSkill,
    ) -> Option<(Candidate, Explanation)> {
        self.explain_on(Texts::Full, prompt, skill)
    }

    fn explain_on(
        &self,
        texts: Texts,
        prompt: &str,
        skill: ListedSkill,
    ) -> Option<(Candidate, Explanation)> {
        if !self.library.calls(prompt).is_empty() {
            return None;
        }
        let listing = self.index(texts).joined_by(&self.library, prompt);
        let position = listing.position(skill)?;
        Some((
            listing.index.candidate(position).clone(),
            listing.index.explain(&secrets::covered(prompt), position),
        ))
    }
}
