//! What changed for the agent between a git revision and the checkout, and which changes are for the worse.

mod description;
mod export;
mod findings;
mod git;
mod line_ends;
mod pairing;
mod report;
mod run;
mod sides;
mod sizes;
mod status;
mod turned;

pub use report::{Change, DiffReport, Level, Presence, SkillDiff, SkillState};
pub use run::{DEFAULT_REVISION, compare, is_only_path, revisions};
