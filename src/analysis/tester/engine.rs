//! A library with the indexes that rank its skills for a prompt.

use std::sync::{Arc, OnceLock};

use super::calls;
use super::evidence::Evidence;
use super::listing_index::{ListingIndex, Texts};
use super::outcome::{Outcome, Readings};
use crate::agent::ListedSkill;
use crate::analysis::Monitor;
use crate::base::secrets;
use crate::library::{Library, SkillId};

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

    /// Loads the second stage, which every tester shares.
    pub fn warm_reader() {
        crate::rank::warm_reader();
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

    /// What the prompt is expected to trigger, given the listing as sent. Both stages run.
    pub fn test(&self, prompt: &str) -> Outcome {
        self.test_on(Texts::AsListed, prompt, Monitor::none()).unwrap_or_default()
    }

    /// The same, as if there were no budget.
    pub fn test_in_full(&self, prompt: &str) -> Outcome {
        self.test_on(Texts::Full, prompt, Monitor::none()).unwrap_or_default()
    }

    /// The first stage's estimate, which is quick and does not read.
    pub fn test_quickly(&self, prompt: &str) -> Outcome {
        self.test_after(prompt, &Readings::new())
    }

    /// Whether a skill for which `is_sought` holds has any chance of a prompt that calls none. It is far quicker than a test.
    pub fn may_read(&self, prompt: &str, is_sought: impl Fn(ListedSkill) -> bool) -> bool {
        let listing = self.index(Texts::AsListed).joined_by(&self.library, prompt);
        listing.index.may_read(&secrets::covered(prompt), |at| is_sought(listing.skills[at]))
    }

    pub(super) fn test_after(&self, prompt: &str, earlier: &Readings) -> Outcome {
        calls::outcome(&self.library, prompt).unwrap_or_else(|| {
            let listing = self.index(Texts::AsListed).joined_by(&self.library, prompt);
            let earlier = earlier
                .iter()
                .filter_map(|&(skill, logit)| Some((listing.position(skill)?, logit)));
            listing.outcome(&listing.index.rank(&secrets::covered(prompt), earlier.collect()))
        })
    }

    pub(super) fn test_on(&self, texts: Texts, prompt: &str, monitor: Monitor) -> Option<Outcome> {
        calls::outcome(&self.library, prompt).or_else(|| {
            let listing = self.index(texts).joined_by(&self.library, prompt);
            let ranking =
                listing.index.read(&secrets::covered(prompt), &|| monitor.is_cancelled())?;
            Some(listing.outcome(&ranking))
        })
    }

    /// Why `skill` scores as it does. An explicit call has no score to explain.
    pub fn explain(&self, prompt: &str, skill: ListedSkill, monitor: Monitor) -> Option<Evidence> {
        self.explain_on(Texts::AsListed, prompt, skill, monitor)
    }

    /// The same, as if there were no budget.
    pub fn explain_in_full(
        &self,
        prompt: &str,
        skill: ListedSkill,
        monitor: Monitor,
    ) -> Option<Evidence> {
        self.explain_on(Texts::Full, prompt, skill, monitor)
    }

    fn explain_on(
        &self,
        texts: Texts,
        prompt: &str,
        skill: ListedSkill,
        monitor: Monitor,
    ) -> Option<Evidence> {
        if !self.library.calls(prompt).is_empty() {
            return None;
        }
        let listing = self.index(texts).joined_by(&self.library, prompt);
        // Evidence quotes single words, in which a secret could not be recognised.
        let (position, prompt) = (listing.position(skill)?, secrets::covered(prompt));
        let explanation = listing.index.explain(&prompt, position, &|| monitor.is_cancelled())?;
        let text = &listing.index.candidate(position).text;
        Some(Evidence::of(self.library.name_of(skill), &prompt, text, explanation))
    }
}
