//! What a model's name decides: how its tokens are counted, and its context window.

use crate::tokens::{Tokenizer, Vocabulary};

/// The last version of Claude with the older tokenizer.
const LAST_OLDER_CLAUDE: (u32, u32) = (4, 6);
/// The names that tiktoken 0.14.0 maps to `o200k_base` start with one of these.
const O200K_MODELS: [&str; 7] = ["gpt-5", "gpt-4o", "gpt-4.1", "gpt-4.5", "o1", "o3", "o4"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub tokenizer: Tokenizer,
    /// Whether the tokenizer only stands in for the model's own, so that counts are estimates.
    pub is_estimated: bool,
    /// In tokens, where it is known.
    pub window: Option<usize>,
    /// Whether the name is one that the agent offers, rather than a typo or another agent's.
    pub is_known: bool,
}

impl Model {
    /// A model of any maker's, with or without its provider: `anthropic/claude-sonnet-4-5`.
    pub(super) fn named(id: &str) -> Self {
        let lower = id.rsplit('/').next().unwrap_or(id).to_lowercase();
        let claude = claude_version(&lower).map(claude_vocabulary);
        let is_o200k = O200K_MODELS.iter().any(|start| lower.starts_with(start));
        Self {
            id: id.to_owned(),
            tokenizer: claude.map_or(Tokenizer::O200k, Tokenizer::Claude),
            is_estimated: claude.is_none() && !is_o200k,
            window: None,
            is_known: true,
        }
    }

    pub fn count(&self, text: &str) -> usize {
        self.tokenizer.count(text)
    }
}

/// `(4, 5)` from `claude-haiku-4-5-20251001`, or from a provider's spelling of it.
pub(super) fn claude_version(id: &str) -> Option<(u32, u32)> {
    let family = ["claude", "opus", "sonnet", "haiku"].iter().find_map(|family| id.find(family))?;
    let words = id[family..].split(['-', '.', '@', '[']);
    let mut numbers = words.filter(|word| word.len() <= 2).filter_map(|word| word.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

pub(super) fn claude_vocabulary(version: (u32, u32)) -> Vocabulary {
    match version {
        _ if version <= LAST_OLDER_CLAUDE => Vocabulary::Claude3,
        (4, 7) => Vocabulary::Opus47,
        _ => Vocabulary::Opus48,
    }
}
