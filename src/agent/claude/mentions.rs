//! Tells a call of a skill from a mere word in the text of another skill or of a subagent.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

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

/// The `known` names that `text` calls. Those among them that are not ASCII need no space around them.
pub fn calls(text: &str, known: &FxHashSet<&str>, unspaced: &[&str]) -> Vec<String> {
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
