//! A snapshot of one agent's skills: what was found, what the agent makes of it, and what-ifs.

mod calls;
mod lookup;
mod paths;
mod selection;
mod snapshot;

pub use crate::agent::SkillId;
pub use calls::ExplicitCall;
pub use lookup::Ambiguous;
pub use selection::Selection;
pub use snapshot::{Library, Scan};
