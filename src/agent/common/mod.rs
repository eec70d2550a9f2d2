//! What the agents' implementations share.

pub mod config;
pub mod frontmatter;
pub mod precedence;
pub mod search;
pub mod walk;
pub mod xml;
pub mod yaml;
