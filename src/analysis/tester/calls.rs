//! The outcome of a prompt that calls skills by name, for which nothing is estimated.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::outcome::{Outcome, Ranked, Verdict};
use crate::agent::{ListedSkill, Refusal, Status};
use crate::library::{Library, SkillId};

pub fn outcome(library: &Library, prompt: &str) -> Option<Outcome> {
    let calls = library.calls(prompt);
    let last = calls.last()?;
    let fires: Vec<_> = calls.iter().filter_map(|call| call.target.clone().ok()).collect();
    let others = completions(library, last.name).into_iter().map(ListedSkill::Own);
    let others =
        others.filter(|other| !fires.contains(other)).map(|skill| Ranked { skill, score: 0.0 });
    let ranking = fires.iter().map(|&skill| Ranked { skill, score: 1.0 }).chain(others).collect();
    let verdict = match &last.target {
        _ if !fires.is_empty() => Verdict::Called,
        Err(Refusal::Blocked(cause)) => {
            Verdict::Refused { name: last.name.into(), cause: cause.clone() }
        }
        _ => Verdict::UnknownCall,
    };
    Some(Outcome { ranking, fires, verdict, ..Outcome::default() })
}

/// The skills that can be called, best fuzzy match for `typed` first.
fn completions(library: &Library, typed: &str) -> Vec<SkillId> {
    let matcher = SkimMatcherV2::default().ignore_case();
    let scored = library.skills().filter_map(|(id, entry)| {
        let is_callable = entry.status.is_loaded()
            && entry.status != Status::Off
            && entry.condition.is_none()
            && entry.reading.is_user_invocable;
        let names = [Some(&entry.name), entry.alias.as_ref()].into_iter().flatten();
        let score = names.filter_map(|name| matcher.fuzzy_match(name, typed)).max()?;
        is_callable.then_some((-score, if typed.is_empty() { 0 } else { entry.name.len() }, id))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_unstable();
    scored.into_iter().map(|(.., id)| id).collect()
}
