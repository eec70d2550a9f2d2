//! Answers questions about a library. Each answer is a report, which the front ends only lay out.

pub mod cost;
pub mod history;
pub mod lint;
pub mod tester;
