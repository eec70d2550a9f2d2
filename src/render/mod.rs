//! Markdown and code to styled lines, for the preview and for `skilltui show`.

mod ansi;
mod bar;
mod blocks;
mod code;
mod document;
mod emphasis;
mod inline;
mod markdown;
mod page;
mod renderer;
mod table;
#[cfg(test)]
mod tests;
mod theme;
mod wrap;

pub use ansi::{to_ansi, to_plain};
pub use bar::bar;
pub use document::Format;
pub use page::{Heading, Link, Page};
pub use renderer::{Colour, Renderer};
pub use theme::{BUILT_IN_THEMES, Theme};
pub use wrap::{Break, cut, mark, rows, width, wrap};
