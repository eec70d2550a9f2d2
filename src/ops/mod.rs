//! Every write to a user's files. A [`Plan`] is a list of edits, checked under one policy, that can
//! be shown as a diff with its warnings, applied whole or not at all, and undone.

mod cases;
mod edit;
pub mod journal;
mod mentions;
mod plan;
mod policy;
mod references;
mod rename;
mod renamed_tests;
mod renaming;
mod replace;
mod settings;
mod signals;
mod skills;
#[cfg(test)]
mod tests;

pub use edit::Stale;
pub use plan::{Plan, Undo};
pub use policy::off_limits;
pub use signals::uninterrupted;
