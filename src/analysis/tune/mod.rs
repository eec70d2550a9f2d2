//! What to change in a description: what each sentence does, and better drafts. `docs/tune.md` has the method.

mod advice;
mod contest;
mod drafts;
mod examples;
mod language;
mod lists;
mod live;
mod parts;
mod probes;
mod report;
mod requests;
mod rivals;
mod search;
mod sentences;
mod steps;
mod trial;
mod wording;

pub use contest::Contest;
pub use drafts::Draft;
pub use live::{LiveReport, LiveTuning};
pub use parts::{Part, Verdict};
pub use report::{Miss, TuneReport};
