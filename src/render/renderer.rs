//! How to render: for which width, in which theme, and whether with colour.

use super::theme::Theme;

#[derive(Clone, Copy)]
pub struct Renderer<'a> {
    pub width: usize,
    pub theme: &'a Theme,
    pub colour: Colour<'a>,
}

/// Whether code is highlighted. The rows are the same either way, so colour can follow the text.
#[derive(Clone, Copy)]
pub enum Colour<'a> {
    Off,
    /// Asked before each line: once it says no, the rest is left plain.
    While(&'a dyn Fn() -> bool),
}
