//! Walks the chain between a skill on disk and Claude choosing it, to the first broken link.

use serde::Serialize;

use super::{Evidence, Prompt, Tester, Verdict};
use crate::agent::claude::{Holder, Library, Reason, Status};
use crate::skill::written::{Typed, Written};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    Broken,
    /// An earlier link is broken, or there is no prompt to rank by.
    NotReached,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub link: &'static str,
    pub state: State,
    pub detail: String,
    /// For a broken link, what to change.
    pub mend: Option<String>,
}

const LINKS: [&str; 7] =
    ["found", "parsed", "not shadowed", "enabled", "listed", "within budget", "ranked"];

/// The link at which a status stops a skill.
fn link_of(status: &Status) -> &'static str {
    use crate::agent::claude::Obstacle::{PluginDisabled, PluginUntrusted};
    match status {
        Status::NotLoaded(PluginDisabled | PluginUntrusted) | Status::Off => "enabled",
        Status::NotLoaded(_) => "found",
        Status::Shadowed { .. } | Status::Duplicate { .. } => "not shadowed",
        Status::Dropped | Status::Listed => "within budget",
        _ => "listed",
    }
}

impl Tester {
    pub fn why(&self, entry: usize, prompt: Option<&Prompt>) -> Vec<Link> {
        let library = &self.library;
        let found = &library.entries[entry];
        let is_brought_in = prompt.is_some_and(|prompt| library.is_brought_in(entry, &prompt.text));
        let is_called = prompt.is_some_and(|prompt| {
            self.test(prompt).verdict == Verdict::Called(Holder::Entry(entry))
        });
        let mut stopped = library.reason(entry).filter(|_| !is_brought_in && !is_called);
        let mut is_reached = true;
        let links = LINKS.map(|link| {
            let check = match (link, prompt) {
                _ if !is_reached => None,
                _ if stopped.is_some() && link == link_of(&found.status) => stopped.take().map(Err),
                ("found", _) => Some(Ok(library.scan.environment.shorten(&found.skill.path))),
                ("parsed", _) => Some(parsed(library, entry)),
                ("listed" | "within budget", _) if is_called => {
                    Some(Ok("a direct call does not need it".into()))
                }
                ("listed", _) if is_brought_in => {
                    Some(Ok("the prompt names a matching file".into()))
                }
                ("ranked", prompt) => prompt.map(|prompt| self.ranked(entry, prompt)),
                _ => Some(Ok(String::new())),
            };
            let (state, detail, mend) = match check {
                Some(Ok(detail)) => (State::Holds, detail, None),
                Some(Err(Reason { cause, mend })) => (State::Broken, cause, Some(mend)),
                None if is_reached => {
                    (State::NotReached, "give a prompt to test this".into(), None)
                }
                None => (State::NotReached, String::new(), None),
            };
            // A dropped skill still competes by name, so its rank is worth knowing.
            is_reached &= state == State::Holds || link == "within budget";
            Link { link, state, detail, mend }
        });
        links.into()
    }

    fn ranked(&self, entry: usize, prompt: &Prompt) -> Result<String, Reason> {
        let outcome = self.test(prompt);
        let mut detail = format!(
            "{:.0}% (an estimate); {}",
            100.0 * outcome.score_of(entry),
            outcome.headline(&self.library)
        );
        if outcome.is_fired(entry) {
            return Ok(detail);
        }
        if self.library.entries[entry].status == Status::Dropped {
            let in_full = self.test_in_full(prompt);
            detail += &format!(
                "; with its description it would score {:.0}%",
                100.0 * in_full.score_of(entry)
            );
            if in_full.is_fired(entry) {
                return Err(Reason {
                    cause: detail,
                    mend: "get its description into the budget".into(),
                });
            }
        }
        let explained = self.explain(&prompt.text, Holder::Entry(entry));
        let evidence = explained
            .map(|(candidate, why)| Evidence::of(&prompt.text, &candidate, &why))
            .unwrap_or_default();
        let first = |words: &[String]| words[..words.len().min(5)].join(", ");
        let mend = if !evidence.against.is_empty() {
            format!(
                "its description rules this prompt out ({}); narrow that clause",
                first(&evidence.against)
            )
        } else if !evidence.missing.is_empty() {
            format!(
                "say in the description when to use it, in words like the prompt's: {}",
                first(&evidence.missing)
            )
        } else {
            "say in the description what sets it apart, and when to use it".into()
        };
        Err(Reason { cause: detail, mend })
    }
}

fn parsed(library: &Library, entry: usize) -> Result<String, Reason> {
    let found = &library.entries[entry];
    let (text, frontmatter) = (&found.skill.text, &found.skill.frontmatter);
    if let Some(reason) = found.misreading() {
        return Err(reason);
    }
    let mend = "`skilltui lint` shows the mend".to_owned();
    let written =
        Written::find(text).and_then(|written| Some(written.field("description")?.meant(text)));
    match (written, frontmatter.description()) {
        (Some(Typed::Text(meant)), Some(read)) if crate::skill::written::differs(&meant, &read) => {
            Err(Reason { cause: format!("Claude gets only this of the description: {read}"), mend })
        }
        (_, None) if !found.is_described && found.plugin().is_none() => Err(Reason {
            cause: format!("it has no usable description, so Claude gets: {}", found.summary),
            mend: "give it a description that says what it does and when to use it".into(),
        }),
        _ => Ok(String::new()),
    }
}
