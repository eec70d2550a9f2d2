//! The agents that read skills, a folder each, and the plain data that they yield.

mod assumptions;
mod call;
pub mod claude;
mod codex;
mod common;
mod condition;
mod copilot;
mod differences;
mod discovery;
pub mod edit;
mod entry;
mod environment;
mod found;
mod gemini;
mod interface;
mod listing;
mod model;
mod opencode;
mod reading;
mod registry;
mod strays;
pub mod text_link;

pub use assumptions::{Assumptions, Switch};
pub use call::{Call, Invocation, Message, Refusal};
pub use condition::Condition;
pub use differences::{Difference, ensure_read_alike};
pub use discovery::{Discovery, Notice, NoticeKind, Source};
pub use entry::{Bundled, Entry, ListedSkill, SkillId, Status};
pub use environment::Environment;
pub use found::{Found, Kind, Obstacle, Plugin, Scope};
pub use interface::{Agent, Profile, Setup};
pub use listing::{Budget, Claim, Listing, Resolution};
pub use model::Model;
pub use reading::{Fault, Reading, Reason, Rejection};
pub use registry::{AGENTS, DEFAULT_AGENT, agent_named};
