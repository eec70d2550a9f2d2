//! Reads the bodies of a library that holds only heads, one at a time, so that they need not all
//! be in memory at once.

use std::sync::Arc;

use super::{Entry, Library, Listing};
use crate::skill::{Extent, Skill};

impl Entry {
    /// This entry with its whole file, which is read now if only its head was.
    pub fn whole(&self) -> Self {
        let mut entry = self.clone();
        if self.skill.extent == Extent::Head {
            entry.found = Arc::new(self.with_skill(Skill::read(&self.skill.path)));
        }
        entry
    }
}

impl Library {
    /// The library with this entry's whole file, which is read now if only its head was.
    pub fn with_body(&self, entry: usize) -> Self {
        let mut library = self.clone();
        library.entries[entry] = self.entries[entry].whole();
        library
    }

    /// A library whose only entry is this one, whole. It has the same message, and no listing.
    pub fn alone(&self, entry: usize) -> Self {
        Self {
            scan: self.scan.clone(),
            assumptions: self.assumptions.clone(),
            model: self.model.clone(),
            entries: vec![self.entries[entry].whole()],
            listing: Listing::default(),
            listed_bundled: Vec::new(),
        }
    }
}
