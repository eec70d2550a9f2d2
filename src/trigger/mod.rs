//! From a prompt to a ranking, a verdict and an explanation.

mod explain;
mod index;
pub mod live;
mod overlap;
mod ranking;
mod words;

pub use explain::{Explanation, MatchKind, Place, WordMatch};
pub use index::{Candidate, Index, Query};
pub use overlap::{Group, STRONG_OVERLAP};
pub use ranking::{Ranking, Scored, Verdict};
