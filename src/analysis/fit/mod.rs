//! A plan that makes the listing fit its budget with the least loss. `docs/fit.md` has the rules.

mod candidates;
mod choice;
mod duplicates;
mod names;
mod offers;
mod report;
mod step;
#[cfg(test)]
mod tests;

pub use choice::Wishes;
pub use report::FitReport;
pub use step::{Basis, Step};
