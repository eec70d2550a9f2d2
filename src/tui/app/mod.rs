//! Holds the panes and routes between them. [`update`] turns a message into effects and does no
//! I/O, and [`draw`] only reads.

mod actions;
mod commands;
mod jobs;
mod keyboard;
mod marks;
mod message;
mod mouse;
mod navigation;
mod responses;
mod scheduler;
mod state;
mod tuning;
mod update;
mod view;

pub use keyboard::is_typed_ahead;
pub use message::{Effect, Job, Message};
pub use state::App;
pub use update::update;
pub use view::draw;
