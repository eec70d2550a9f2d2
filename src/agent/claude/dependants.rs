//! Who needs a skill to stay on. Such a skill may show no use at all, as a preload is never counted.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Entry, Library, Status, subagents};

/// How many bytes before and after a name are searched for a word that makes it a call.
const REACH: (usize, usize) = (32, 12);
const CALLING_WORDS: [&str; 5] = ["skill", "invoke", "技能", "调用", "調用"];

/// One file's need of a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// The skill, as the file names it. For a preload, no such skill need exist.
    pub skill: String,
    pub need: Need,
    /// The name of the subagent or skill that needs it.
    pub dependant: String,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// In a subagent's `skills` field.
    Preloaded,
    CalledBySubagent,
    CalledBySkill,
}

impl Library {
    /// The entries that no adviser may offer to switch off or to hide from Claude: a subagent
    /// preloads them, or a subagent or a skill that is on calls them.
    pub fn needed_entries(&self) -> FxHashSet<usize> {
        let off = self.entries.iter().filter(|entry| entry.status == Status::Off);
        let off: FxHashSet<_> = off.map(|entry| &entry.skill.path).collect();
        let live = self.dependencies().iter().filter(|it| !off.contains(&it.path));
        let needed: FxHashSet<_> = live.map(|it| &*it.skill).collect();
        let is_needed = |&index: &usize| names(&self.entries[index]).any(|it| needed.contains(it));
        (0..self.entries.len()).filter(is_needed).collect()
    }

    /// The first call reads every skill's body and every subagent.
    pub fn dependencies(&self) -> &[Dependency] {
        self.scan.dependencies.get_or_init(|| {
            let loaded = || self.entries.iter().filter(|entry| entry.status.is_loaded());
            let known: FxHashSet<_> = loaded().flat_map(names).collect();
            let unspaced: Vec<_> = known.iter().copied().filter(|it| !it.is_ascii()).collect();
            let of_skill = |entry: &Entry| {
                let mut called = calls(&entry.whole().skill.text, &known, &unspaced);
                called.retain(|name| names(entry).all(|own| own != name));
                let (dependant, path) = (&entry.name, &entry.skill.path);
                dependencies(called, Need::CalledBySkill, dependant, path)
            };
            let callers: Vec<_> = loaded().collect();
            let mut all: Vec<_> = callers.into_par_iter().flat_map_iter(of_skill).collect();
            for agent in subagents::load(&self.scan.environment, &self.scan.plugins) {
                let preloaded = agent.list("skills").into_iter().flatten();
                let preloaded = preloaded.map(|name| name.trim_start_matches('/').into()).collect();
                let called = calls(agent.file.body(), &known, &unspaced);
                for (skills, need) in
                    [(preloaded, Need::Preloaded), (called, Need::CalledBySubagent)]
                {
                    all.extend(dependencies(skills, need, &agent.name, &agent.file.path));
                }
            }
            all
        })
    }
}

fn dependencies(
    skills: Vec<String>,
    need: Need,
    dependant: &str,
    path: &std::path::Path,
) -> Vec<Dependency> {
    let dependency =
        |skill| Dependency { skill, need, dependant: dependant.into(), path: path.into() };
    skills.into_iter().map(dependency).collect()
}

/// Every name by which a file may mean this entry.
fn names(entry: &Entry) -> impl Iterator<Item = &str> {
    let short = entry.name.rsplit_once(':').map(|(_, short)| short);
    [Some(&*entry.name), entry.alias.as_deref(), short].into_iter().flatten()
}

/// The `known` names that `text` calls. Those among them that are not ASCII need no space around them.
fn calls(text: &str, known: &FxHashSet<&str>, unspaced: &[&str]) -> Vec<String> {
    let words =
        text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | ':' | '.'));
    let words = words.map(|word| word.trim_matches([':', '.'])).filter(|word| known.contains(word));
    let mentions = words.chain(unspaced.iter().flat_map(|name| text.matches(name)));
    let mut called: Vec<_> = mentions.filter(|name| is_call(text, name)).collect();
    called.sort_unstable();
    called.dedup();
    called.into_iter().map(str::to_owned).collect()
}

/// Whether `name`, a slice of `text`, stands there as a skill to load, and not as a word or a path.
fn is_call(text: &str, name: &str) -> bool {
    let start = name.as_ptr() as usize - text.as_ptr() as usize;
    let (before, after) = (&text[..start], &text[start + name.len()..]);
    if after.starts_with('/') {
        return false;
    }
    if let Some(path) = before.strip_suffix('/') {
        return !path.ends_with(|c: char| c.is_ascii_alphanumeric() || "./~}<_-".contains(c));
    }
    let before = &before[before.floor_char_boundary(start.saturating_sub(REACH.0))..];
    let before = before.rsplit('\n').next().unwrap_or("").to_lowercase();
    let after =
        after[..after.floor_char_boundary(REACH.1)].lines().next().unwrap_or("").to_lowercase();
    let is_marked = before.ends_with(['`', '"', '\'', '*', '(', '“', '「']) || name.contains('-');
    name.contains(':')
        || CALLING_WORDS.iter().any(|word| {
            let is_beside = before.trim_end_matches([' ', ':', '：']).ends_with(word)
                || after.trim_start().starts_with(word);
            is_beside || (is_marked && (before.contains(word) || after.contains(word)))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_told_from_a_word_and_a_path() {
        let known = ["notes", "周报"].into_iter().collect();
        let is_called = |text| !calls(text, &known, &["周报"]).is_empty();
        for text in [
            "Then run /notes.",
            "allowed-tools: Skill(notes)",
            "call the Skill tool with \"notes\"",
            "Use the notes skill",
            "先调用notes再继续",
            "使用周报技能",
        ] {
            assert!(is_called(text), "{text}");
        }
        for text in ["This skill takes notes.", "see docs/notes", "open /notes/a", "写周报"] {
            assert!(!is_called(text), "{text}");
        }
    }
}
