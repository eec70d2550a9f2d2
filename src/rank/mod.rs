//! A prompt and listing lines in, probabilities out. It knows no agent and no disk; `docs/triggers.md` has the method.

mod explain;
mod model_file;
mod ranker;
mod ranking;
mod reader;
mod stages;
#[cfg(test)]
mod tests;

pub use explain::{Explanation, Influence};
pub use ranker::clauses::{description_phrases, sentences};
pub use ranker::document::Candidate;
pub use ranker::index::Index;
pub use ranker::overlap::{Group, STRONG_OVERLAP};
pub use ranking::{Choice, Ranking, Reading};
pub use reader::favour_speed;
pub use stages::{IsCancelled, warm_reader};
