//! From a prompt to a ranking, a verdict and an explanation.

mod clauses;
mod contact;
mod document;
mod evidence;
mod explain;
mod index;
mod meeting;
mod model;
mod network;
mod overlap;
mod query;
mod ranking;
mod rivalry;
mod shortlist;
mod spelling;
#[cfg(test)]
mod tests;
#[cfg(feature = "train")]
pub mod train;
mod vector;
mod words;

pub use explain::{Explanation, MatchKind, Place, WordMatch};
pub use index::{Candidate, Index};
pub use overlap::{Group, STRONG_OVERLAP};
pub use query::Query;
pub use ranking::{Ranking, Scored, Verdict};
