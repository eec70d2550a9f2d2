//! Claude Code's rules: where it finds skills, which of them win, what it lists and what it loads.
//! `docs/claude-code.md` states the rules; what may change with a release is in [`release`].

mod arguments;
mod bodies;
pub mod bundled;
mod checkout;
mod condition;
mod discover;
mod entry;
mod environment;
pub mod expand;
mod folders;
mod library;
mod listing;
pub mod live;
mod lookup;
mod manifest;
mod model;
pub mod overrides;
mod plugins;
mod precedence;
mod reasons;
pub mod release;
mod remedies;
mod settings;
mod state;
mod strays;
pub mod summary;
pub mod transcripts;

pub use condition::Condition;
pub use discover::{Notice, Source, Subject};
pub use entry::{Entry, Found, Kind, Obstacle, Plugin, Scope, Status};
pub use environment::Environment;
pub use library::{Assumptions, Library, Scan};
pub use listing::{Claim, Holder, Listing};
pub use lookup::Ambiguous;
pub use model::Model;
pub use overrides::Switch;
pub use reasons::Reason;
pub use remedies::Remedy;
pub use settings::{Layer, Settings};
