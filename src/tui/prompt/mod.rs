//! The prompt pane: the text, its predicted outcome, and a live run of it.
//!
//! Only this folder and `worker/tester.rs` query the tester.

pub mod explain;
mod live;
mod pane;
mod result;
mod view;

pub use live::confirm_live_run;
pub use pane::PromptPane;
pub use result::{BestSkill, PromptResult, Stage};
pub use view::{draw, height};
