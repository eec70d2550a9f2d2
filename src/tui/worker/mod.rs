//! Whatever would make a keystroke wait: a typed request goes in, and responses come out.

mod bulk;
mod compare;
mod protocol;
mod serve;
mod tester;

pub use protocol::{Lane, Reply, Request, Response};
pub use serve::serve;
