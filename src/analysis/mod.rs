//! Answers questions about a library. Each answer is a report, which the front ends only lay out.

pub mod budget;
pub mod cost;
pub mod diff;
pub mod expansion;
pub mod expectations;
pub mod fit;
pub mod history;
pub mod lint;
mod monitor;
pub mod portability;
pub mod search;
pub mod tester;
pub mod tests;
pub mod tune;
pub mod why;

pub use monitor::Monitor;
