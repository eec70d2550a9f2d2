//! Skills against agents: who sees which, and which copies of a skill have drifted apart.

mod comparison;
mod copies;
mod sight;

pub use comparison::{AgentsReport, ComparedSkill};
pub use copies::SkillCopy;
pub use sight::{Extent, Sight};
