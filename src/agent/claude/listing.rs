//! The listing's budget: every name stays, and descriptions are granted in order of use.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

/// Whose line it is: an index into the library's entries, or into its bundled skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Entry(usize),
    Bundled(usize),
}

impl Holder {
    pub fn entry(self) -> Option<usize> {
        match self {
            Self::Entry(entry) => Some(entry),
            Self::Bundled(_) => None,
        }
    }
}

/// One description's claim on the budget.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub holder: Holder,
    /// The columns that the description adds to its line.
    pub width: usize,
    /// Uses, fading with time.
    pub usage: f64,
    pub is_granted: bool,
}

/// All widths are in display columns, so a Chinese character costs 2.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub budget: usize,
    /// What is always sent: every name, the line breaks, and the bundled skills' kept descriptions.
    pub fixed: usize,
    /// The bundled skills' part of `fixed`.
    pub bundled: usize,
    /// In order of priority.
    pub claims: Vec<Claim>,
    /// The columns that were still free when each dropped description's turn came.
    pub(super) rooms: FxHashMap<Holder, usize>,
}

pub(super) fn width(text: &str) -> usize {
    // Claude Code counts both letters of Arabic's lam-alef ligature.
    if text.is_ascii() { text.len() } else { text.split_inclusive('\u{644}').map(str::width).sum() }
}

impl Listing {
    /// Grants each claim that still fits, or with `grant_all` every one.
    pub(super) fn granted(mut self, grant_all: bool) -> Self {
        self.claims.sort_by(|a, b| b.usage.total_cmp(&a.usage));
        let mut left = self.budget.saturating_sub(self.fixed);
        for claim in &mut self.claims {
            claim.is_granted = grant_all || claim.width <= left;
            if claim.is_granted {
                left = left.saturating_sub(claim.width);
            } else {
                self.rooms.insert(claim.holder, left);
            }
        }
        self
    }

    /// The width as sent. It passes the budget when the names alone do.
    pub fn used(&self) -> usize {
        self.needed() - self.dropped().map(|claim| claim.width).sum::<usize>()
    }

    /// The width with every description.
    pub fn needed(&self) -> usize {
        self.fixed + self.claims.iter().map(|claim| claim.width).sum::<usize>()
    }

    pub fn dropped(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| !claim.is_granted)
    }

    /// The columns that were left for this holder's description, if it was dropped.
    pub fn room_for(&self, holder: Holder) -> usize {
        self.rooms.get(&holder).copied().unwrap_or(0)
    }
}
