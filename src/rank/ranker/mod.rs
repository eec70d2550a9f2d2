//! The first stage: word vectors and a small network rank every skill, within a keystroke.
//!
//! The trainer compiles this folder too, so nothing in it may use the rest of the crate.

pub mod clauses;
pub mod document;
mod features;
pub mod index;
pub mod inputs;
mod list_features;
pub mod model;
pub mod network;
pub mod overlap;
mod pair_features;
pub mod query;
pub mod shortlist;
mod spelling;
mod term_features;
pub mod vector;
pub mod words;
