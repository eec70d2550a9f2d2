//! The pane on the right. It scrolls, searches and follows links in whatever `pages` wrote.

mod content;
mod pane;
mod search;
mod view;

pub use content::{Hotspot, Preview, PreviewBuilder, RenderedFile, Target, fingerprint};
pub use pane::{Location, PreviewPane, Tab};
pub use view::{draw, tab_labels};
