//! What a model's name decides: its tokenizer, its context window, and so the listing's budget.

use super::release::{self, LAST_OLDER_VERSION};
use crate::tokens::Vocabulary;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub vocabulary: Vocabulary,
    /// In tokens.
    pub window: usize,
}

impl Model {
    /// `variable` looks up the environment, which can repoint an alias or shrink the window.
    /// A name that is not known counts as a current model, as it does for Claude Code.
    pub fn named(name: &str, variable: impl Fn(&str) -> Option<String>) -> Self {
        let alias = name.trim_end_matches("[1m]");
        let repointed = variable(&format!("ANTHROPIC_DEFAULT_{}_MODEL", alias.to_uppercase()));
        let id = repointed.map_or_else(|| name.to_owned(), |id| id + &name[alias.len()..]);
        let lower = id.to_lowercase();
        let is_retired =
            |v: &(u32, u32)| lower.starts_with("claude-opus-4") && *v <= release::LAST_RETIRED_OPUS;
        let vocabulary = match version(&lower).filter(|version| !is_retired(version)) {
            Some(version) if version <= LAST_OLDER_VERSION => Vocabulary::Claude3,
            Some((4, 7)) => Vocabulary::Opus47,
            _ => Vocabulary::Opus48,
        };
        let is_capped = variable("CLAUDE_CODE_DISABLE_1M_CONTEXT")
            .is_some_and(|flag| crate::skill::Value::Text(flag).is_true());
        let is_large = !is_capped && (vocabulary != Vocabulary::Claude3 || lower.ends_with("[1m]"));
        let window = if is_large { release::LARGE_WINDOW } else { release::SMALL_WINDOW };
        Self { id, vocabulary, window }
    }

    /// Whether the name is one of Claude's, rather than a typo or another maker's model.
    pub fn is_known(name: &str) -> bool {
        let name = name.to_lowercase();
        version(&name).is_some() || release::ALIASES.contains(&name.trim_end_matches("[1m]"))
    }

    /// Claude Code's own guess, from which it sizes the budget.
    pub fn characters_per_token(&self) -> usize {
        if self.vocabulary == Vocabulary::Claude3 { 4 } else { 3 }
    }

    pub fn default_effort(&self) -> &'static str {
        match self.vocabulary {
            Vocabulary::Claude3 => "high",
            Vocabulary::Opus47 => "xhigh",
            Vocabulary::Opus48 => "medium",
        }
    }
}

/// `(4, 5)` from `claude-haiku-4-5-20251001`, or from a provider's spelling of it.
fn version(id: &str) -> Option<(u32, u32)> {
    let family = ["claude", "opus", "sonnet", "haiku"].iter().find_map(|family| id.find(family))?;
    let words = id[family..].split(['-', '.', '@', '[']);
    let mut numbers = words.filter(|word| word.len() <= 2).filter_map(|word| word.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}
