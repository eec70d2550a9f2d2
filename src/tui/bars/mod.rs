//! The first and last rows of the screen. They have no state of their own.

mod banner;
mod footer;
mod top;

pub use banner::draw_banner;
pub use footer::{draw_footer, draw_note};
pub use top::{draw_top, view_labels};
