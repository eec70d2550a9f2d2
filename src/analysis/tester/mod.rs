//! Tests prompts against a library: the listing as the model sees it, put to the trigger model.

mod calls;
mod engine;
mod evidence;
mod listing_index;
mod outcome;
mod overlap;
mod prediction;

pub use engine::Tester;
pub use evidence::{Evidence, Factor, Part};
pub use outcome::{NO_SKILL, Outcome, Ranked, Readings, Verdict};
pub use overlap::Overlap;
pub use prediction::Prediction;
