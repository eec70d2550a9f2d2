//! Why a skill does not fire: the chain from its file to its loading. And why it does when it should not.

mod absent;
mod chain;
mod limits;
mod pulls;
mod ranking;
mod report;

pub use absent::absent;
pub use chain::{meant, why};
pub use pulls::{PULLS_TITLE, Pull, pulls};
pub use report::{Link, Stage, State, WhyReport};
