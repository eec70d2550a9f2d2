//! Plumbing that knows nothing of skills.

pub mod disk;
pub mod json;
pub mod limits;
pub mod programs;
pub mod secrets;
pub mod text;
