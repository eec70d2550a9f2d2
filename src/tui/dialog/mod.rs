//! A modal question: something to read, and then choices or a line to type.

mod state;
mod view;

pub use state::{Dialog, DialogBody, HelpTable, Typing};
pub use view::{DialogLayout, draw};
