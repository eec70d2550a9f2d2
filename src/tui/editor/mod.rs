//! The editor of a skill's frontmatter, which takes the list's place.

mod pane;
mod update;
mod view;

pub use pane::Editor;
pub use update::{confirm_discard, offer_rename, save_refused, update};
pub use view::draw;
