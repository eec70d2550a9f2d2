//! One skill's three tiers, and where its body's tokens go.

use std::sync::Arc;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::context::window_share;
use super::files::Tier3;
use crate::agent::{Invocation, Status};
use crate::base::text::thousands;
use crate::library::{Library, SkillId};

/// When each tier is paid, which is what users see it called.
pub const TIER_LABELS: [&str; 3] = ["always", "on use", "on demand"];
/// What each tier counts.
const TIER_PARTS: [&str; 3] = ["line", "body", "files"];

/// The sizes that the Agent Skills specification advises.
pub const ADVISED_TIER1: usize = 100;
pub const ADVISED_TIER2: usize = 5_000;

/// The skill's line in the listing as sent; 0 if it has none.
pub fn tier1(library: &Library, id: SkillId) -> usize {
    library.entries[id].line().map_or(0, |line| library.model.count(line))
}

/// What tier 1 would be with the description listed.
pub fn full_tier1(library: &Library, id: SkillId) -> usize {
    library.model.count(&library.entries[id].full_line)
}

/// The message sent when the model loads the skill.
pub fn tier2(library: &Library, id: SkillId) -> usize {
    let entry = &library.entries[id];
    if !entry.status.is_loaded() && entry.skill().text.is_empty() {
        return 0;
    }
    library.model.count(&library.message(id, Invocation::ByModel).text)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostReport {
    pub skill: SkillId,
    pub tiers: [Tier; 3],
    /// What tier 1 would be with the whole description, where that is not sent.
    pub full_tier1: Option<usize>,
    pub files: Arc<Tier3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier {
    /// When it is paid.
    pub label: &'static str,
    /// What it counts of the skill.
    pub part: &'static str,
    pub tokens: usize,
    pub advised: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub tokens: usize,
}

impl Tier {
    /// How far it is past its advised size, as `20 over the advised 100`.
    pub fn excess(&self) -> Option<String> {
        let advised = self.advised.filter(|&advised| self.tokens > advised)?;
        Some(format!(
            "{} over the advised {}",
            thousands(self.tokens - advised),
            thousands(advised)
        ))
    }
}

impl CostReport {
    /// `files` is the skill's [`Tier3`], which a caller may have kept.
    pub fn new(library: &Library, skill: SkillId, files: Arc<Tier3>) -> Self {
        let tier = |at: usize, tokens, advised| Tier {
            label: TIER_LABELS[at],
            part: TIER_PARTS[at],
            tokens,
            advised,
        };
        let status = &library.entries[skill].status;
        let is_shortened = status.is_over_budget() || *status == Status::NameOnly;
        Self {
            skill,
            tiers: [
                tier(0, tier1(library, skill), Some(ADVISED_TIER1)),
                tier(1, tier2(library, skill), Some(ADVISED_TIER2)),
                tier(2, files.tokens(), None),
            ],
            full_tier1: is_shortened.then(|| full_tier1(library, skill)),
            files,
        }
    }

    /// Its share of the context window in a sentence, if the window is known.
    pub fn window_summary(&self, library: &Library) -> Option<String> {
        let [first, second, third] = self.tiers.map(|tier| tier.tokens);
        let loaded = window_share(library, first + second)?;
        let all = window_share(library, first + second + third)?;
        Some(format!("{loaded:.2}% of the window on use, {all:.2}% with every document."))
    }

    /// The body from each heading to the next, heaviest first.
    pub fn sections(&self, library: &Library) -> Vec<Section> {
        let body = library.entries[self.skill].skill().body();
        let mut starts = vec![(0, "(before the first heading)".to_owned())];
        let mut in_heading = false;
        for (event, range) in Parser::new(body).into_offset_iter() {
            match (event, starts.last_mut()) {
                (Event::Start(Tag::Heading { .. }), _) => {
                    in_heading = true;
                    starts.push((range.start, String::new()));
                }
                (Event::End(TagEnd::Heading(_)), _) => in_heading = false,
                (Event::Text(text) | Event::Code(text), Some((_, title))) if in_heading => {
                    title.push_str(&text)
                }
                _ => {}
            }
        }
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([body.len()]);
        let sections = starts.iter().zip(ends).map(|((start, title), end)| Section {
            title: title.clone(),
            tokens: library.model.count(&body[*start..end]),
        });
        let mut sections: Vec<_> = sections.filter(|section| section.tokens > 0).collect();
        sections.sort_by_key(|section| std::cmp::Reverse(section.tokens));
        sections
    }
}
