//! The pieces that several panes share. None of them knows the application's state.

mod chrome;
mod input;
mod name;
mod signs;
mod text;

pub use chrome::{Label, blank, draw_query, in_a_row, pane, scrollbar, title};
pub use input::Input;
pub use name::ShortName;
pub use signs::{extent_sign, severity_sign, status_sign};
pub use text::{compact, fitted, gauge, left, right, share, size};
