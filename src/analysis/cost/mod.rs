//! What skills cost in tokens: on every request, once triggered, and on demand.

mod context;
mod files;
mod tiers;

pub use context::{ContextCost, ListingCost, estimate_note, hooks_note, window_share};
pub use files::{FileCost, Tier3};
pub use tiers::{ADVISED_TIER1, ADVISED_TIER2, CostReport, Section, TIER_LABELS, Tier};
pub use tiers::{full_tier1, tier1, tier2};
