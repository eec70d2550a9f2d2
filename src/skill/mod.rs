//! One skill as its author wrote it: the layout of its source, its files, and edits that lose nothing.
//! What an agent makes of it is in `agent`.

pub mod create;

pub mod files;

pub mod keys;
mod rebase;
mod source;
mod spelling;
pub mod splice;
mod value;
pub mod written;
pub mod yaml;

pub use rebase::{Clash, Rebased, rebase};
pub use source::{Content, FILE_NAME, Skill};
pub use value::Value;
