//! The one table of keys. Dispatch, the footer, the help and `docs/keys.md` all read it.

mod binding;
mod table;
#[cfg(test)]
mod tests;

pub use binding::{Action, Binding, Context, name};
pub use table::{SECTIONS, bindings};
