//! The pane on the right. It scrolls, searches and follows links in whatever `pages` wrote.

mod builder;
mod content;
mod location;
mod pane;
mod search;
mod view;

pub use builder::PreviewBuilder;
pub use content::{Hotspot, Preview, RenderedFile, Target, fingerprint};
pub use location::{Location, Tab};
pub use pane::PreviewPane;
pub use view::{draw, tab_labels};
