//! The skills that compete for a prompt, and the index over what Claude sees of them.

use std::borrow::Cow;

use super::{Outcome, Prompt, Ranked, Verdict};
use crate::agent::claude::{Holder, Library, Status, Switch};
use crate::base::secrets;
use crate::rank::{self, Candidate, Index};

/// With more lines changed than this, a new index is cheaper than patching the old.
const MOST_PATCHES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texts {
    AsListed,
    /// With the descriptions that the budget dropped.
    Full,
}

#[derive(Clone)]
pub struct Field {
    /// By position in the index.
    pub holders: Vec<Holder>,
    pub index: Index,
}

type Line<'l> = (Holder, Cow<'l, str>, Cow<'l, str>);

fn lines(library: &Library, texts: Texts) -> Vec<Line<'_>> {
    let own = library.entries.iter().enumerate().filter(|(_, entry)| entry.status.is_in_listing());
    let own = own.map(|(index, entry)| {
        let is_described = entry.status == Status::Listed
            || (entry.status == Status::Dropped && texts == Texts::Full);
        (
            Holder::Entry(index),
            library.label(index),
            if is_described { ranked_text(library, index) } else { "".into() },
        )
    });
    let bundled = library.listed_bundled.iter().filter_map(|&index| {
        let (bundled, holder) = (&library.scan.bundled[index], Holder::Bundled(index));
        let is_dropped = texts == Texts::AsListed
            && library.listing.dropped().any(|claim| claim.holder == holder);
        let text = bundled.text.as_deref()?;
        let is_described = library.switch(&bundled.name) == Switch::On && !is_dropped;
        Some((holder, bundled.name.as_str().into(), if is_described { text } else { "" }.into()))
    });
    own.chain(bundled).collect()
}

/// Explanations quote single words, in which a secret can't be recognised, so it is covered first.
fn ranked_text(library: &Library, entry: usize) -> Cow<'_, str> {
    let description = library.description(entry);
    match secrets::covered(&description) {
        Cow::Owned(covered) => covered.into(),
        Cow::Borrowed(_) => description,
    }
}

fn candidate((_, name, text): &Line) -> Candidate {
    Candidate { name: name.to_string(), text: text.to_string() }
}

impl Field {
    pub fn new(library: &Library, texts: Texts) -> Self {
        let lines = lines(library, texts);
        Self {
            holders: lines.iter().map(|line| line.0).collect(),
            index: Index::new(lines.iter().map(candidate).collect()),
        }
    }

    pub fn updated(&self, library: &Library, texts: Texts) -> Self {
        let lines = lines(library, texts);
        let differs = |&(position, (_, name, text)): &(usize, &Line)| {
            let old = self.index.candidate(position);
            old.name != *name || old.text != *text
        };
        let changed = || lines.iter().enumerate().filter(differs);
        if lines.len() != self.index.len() || changed().count() > MOST_PATCHES {
            return Self::new(library, texts);
        }
        let index = changed().fold(self.index.clone(), |index, (position, line)| {
            index.with_candidate(position, candidate(line))
        });
        Self { holders: lines.iter().map(|line| line.0).collect(), index }
    }

    pub fn position(&self, holder: Holder) -> Option<usize> {
        self.holders.iter().position(|own| *own == holder)
    }

    /// This field and the conditional skills that the prompt brings in by naming a file.
    pub fn joined_by(&self, library: &Library, prompt: &str) -> Cow<'_, Self> {
        let mut field = Cow::Borrowed(self);
        for index in
            (0..library.entries.len()).filter(|&index| library.is_brought_in(index, prompt))
        {
            let is_named_only = library.switch(&library.entries[index].name) == Switch::NameOnly;
            let text = if is_named_only { "".into() } else { ranked_text(library, index) };
            let line = (Holder::Entry(index), library.label(index), text);
            let field = field.to_mut();
            field.index = field.index.with_candidate(field.holders.len(), candidate(&line));
            field.holders.push(line.0);
        }
        field
    }

    pub fn test(&self, library: &Library, prompt: &Prompt) -> Outcome {
        let field = self.joined_by(library, &prompt.text);
        let ranking = field.index.rank_query(&prompt.query);
        let holders = |positions: &[usize]| {
            positions.iter().map(|&position| field.holders[position]).collect()
        };
        Outcome {
            fires: holders(&ranking.fires()),
            verdict: match &ranking.verdict {
                rank::Verdict::Fires(position) => Verdict::Fires(field.holders[*position]),
                rank::Verdict::CloseCall(positions) => Verdict::CloseCall(holders(positions)),
                rank::Verdict::Nothing => Verdict::Nothing,
            },
            ranking: ranking
                .scores
                .iter()
                .map(|scored| Ranked {
                    holder: field.holders[scored.candidate],
                    score: scored.score,
                })
                .collect(),
        }
    }
}
