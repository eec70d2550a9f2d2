//! Trigger tests: finding and reading the files that authors have, and running them.

pub mod adding;
mod case;
mod changed;
mod claim;
mod files;
mod formats;
mod keys;
#[cfg(test)]
mod layouts;
mod live;
mod ordinary;
mod owners;
mod parse;
mod report;
mod run;
mod sources;
mod suite;
mod watch;

pub use case::Test;
pub use changed::ChangedLines;
pub use keys::names_skill;
pub use ordinary::{Firing, OrdinaryReport, ordinary_prompts};
pub use report::{SkillResults, TestReport};
pub use run::{Tally, TestResult};
pub use sources::is_test_file;
pub use suite::{Fault, Suite};
pub use watch::{Effect, Watch};
