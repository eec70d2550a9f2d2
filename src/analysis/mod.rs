//! Answers questions about a library. Each answer is a report, which the front ends only lay out.

pub mod budget;
pub mod cost;
pub mod expansion;
pub mod history;
pub mod lint;
mod monitor;
pub mod tester;

pub use monitor::Monitor;
