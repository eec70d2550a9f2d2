//! The pane on the left. It owns the view and the selection, and the preview follows it.

mod columns;
mod cursor;
mod excerpt;
mod pane;
mod row_view;
mod rows;
mod tree;
mod view;

pub use columns::width;
pub use pane::{ListContext, ListEvent, ListPane};
pub use rows::{ListRow, sort_name};
pub use tree::{TreeNode, tree_nodes};
pub use view::draw;
