//! Writes what the preview shows, a file for each tab or view. All of it runs on a worker.

mod agents;
mod budget;
mod changes;
mod context;
mod cost;
mod draft;
mod file;
mod fit;
mod history;
mod overlap;
mod problems;
mod search;
mod sent;
mod skill;
mod subject;
mod tree;
mod tune;

pub use context::PreviewContext;
pub use draft::DraftSubject;
pub use subject::{Subject, render};
