//! The agents that read skills, a folder each.

pub mod claude;
