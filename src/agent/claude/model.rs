//! Which model Claude Code runs, and what that decides: the tokenizer, the context window, and so
//! the listing's budget.

use super::release;
use super::{ClaudeEnvironment, Provider, Settings};
use crate::agent::model::{Model, claude_vocabulary};
use crate::tokens::{Tokenizer, Vocabulary};

const LARGE: &str = "[1m]";
const FAMILIES: [&str; 4] = ["opus", "sonnet", "haiku", "fable"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaudeModel {
    /// As `--model` would take it. An alias that no variable pins stays an alias.
    pub id: String,
    pub vocabulary: Vocabulary,
    /// In tokens.
    pub window: usize,
    /// The family and version of the Claude model behind the id, if Claude Code knows it.
    pub(super) release: Option<(&'static str, Version)>,
}

pub(super) type Version = (u32, u32);

impl ClaudeModel {
    /// `asked` is the name that the user gave, if any. Another maker's model gets Claude's counts.
    pub fn neutral(&self, asked: Option<&str>) -> Model {
        let is_claudes = |name: &str| {
            let name = name.to_lowercase();
            release_of(&name).is_some() || release::ALIASES.contains(&name.trim_end_matches(LARGE))
        };
        Model {
            id: self.id.clone(),
            tokenizer: Tokenizer::Claude(self.vocabulary),
            is_estimated: self.release.is_none(),
            window: Some(self.window),
            is_known: asked.is_none_or(is_claudes),
        }
    }

    /// Claude Code's own guess, from which it sizes the budget.
    pub fn characters_per_token(&self) -> usize {
        if self.vocabulary == Vocabulary::Claude3 { 4 } else { 3 }
    }
}

impl Settings {
    /// The model by this name, or else the one that Claude Code is set to use.
    pub fn model(&self, environment: &ClaudeEnvironment, name: Option<&str>) -> ClaudeModel {
        let name = (name.map(str::to_owned))
            .or_else(|| self.agent_model.clone())
            .or_else(|| self.variable(environment, "ANTHROPIC_MODEL"))
            .or_else(|| self.text("model").map(str::to_owned));
        let name = name.filter(|name| name != "default").and_then(|name| self.allowed(name.trim()));
        let name = name.unwrap_or_else(|| self.default_model(environment));
        self.measured(self.pinned(environment, &name).unwrap_or(name), environment)
    }

    fn default_model(&self, environment: &ClaudeEnvironment) -> String {
        let enforced = || {
            let first = self.available_models()?.first()?.to_string();
            let is_enforced = self.flag("enforceAvailableModels") && self.allowed("opus").is_none();
            is_enforced.then_some(first)
        };
        let chosen = self.variable(environment, "ANTHROPIC_DEFAULT_MODEL");
        if let Some(name) = chosen.and_then(|name| self.allowed(&name)).or_else(enforced) {
            return name;
        }
        match (self.provider(environment), self.pinned(environment, "opus")) {
            (Some(Provider::Foundry), _) => "sonnet".into(),
            (Some(_), _) => "opus".into(),
            (None, None) => release::DEFAULT_MODEL.into(),
            // The default asks for the large window, of any model that may have one.
            (None, Some(id)) => match release_of(&id.to_lowercase()) {
                Some((_, (..4, _)) | ("opus" | "haiku", (4, ..6))) => id,
                _ => id.trim_end_matches(LARGE).to_owned() + LARGE,
            },
        }
    }

    /// What `availableModels` leaves of a name. A version in the list narrows its family to it.
    fn allowed(&self, name: &str) -> Option<String> {
        let Some(list) = self.available_models() else { return Some(name.into()) };
        let lower = name.to_lowercase();
        let bare = lower.trim_end_matches(LARGE);
        let versions_of = |family: &str| {
            let versions = list.iter().filter(|it| **it != family && it.contains(family));
            versions.copied().collect::<Vec<_>>()
        };
        let admits = |item: &&str| match FAMILIES.contains(item) {
            true => bare == *item || (bare.contains(item) && versions_of(item).is_empty()),
            false => bare.contains(item.trim_end_matches(LARGE)),
        };
        if list.iter().any(admits) {
            return Some(name.into());
        }
        let family = FAMILIES.into_iter().find(|family| *family == bare)?;
        versions_of(family).into_iter().max_by_key(|id| release_of(id)).map(|id| id.to_string())
    }

    /// The id that a variable such as `ANTHROPIC_DEFAULT_OPUS_MODEL` gives an alias.
    fn pinned(&self, environment: &ClaudeEnvironment, name: &str) -> Option<String> {
        let lower = name.to_lowercase();
        let family = family_of_alias(&lower)?.to_uppercase();
        let id = self.variable(environment, &format!("ANTHROPIC_DEFAULT_{family}_MODEL"))?;
        Some(if lower.ends_with(LARGE) && !id.ends_with(LARGE) { id + LARGE } else { id })
    }

    pub(super) fn measured(&self, id: String, environment: &ClaudeEnvironment) -> ClaudeModel {
        let is_set = |name| self.is_set(environment, name);
        let (lower, provider) = (id.to_lowercase(), self.provider(environment));
        let is_remapped = lower.starts_with("claude-opus-4")
            && provider.is_none()
            && !is_set("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP");
        let release = match (family_of_alias(&lower), provider) {
            (Some("sonnet"), Some(_)) => Some(("sonnet", (4, 5))),
            (Some("opus"), Some(Provider::Foundry)) => Some(("opus", (4, 6))),
            (Some(family), _) => Some((family, release::NEWEST_VERSION)),
            (None, _) => match release_of(self.overridden_model(&id).unwrap_or(&lower)) {
                Some((family, version)) if is_remapped && version <= release::LAST_RETIRED_OPUS => {
                    Some((family, release::NEWEST_VERSION))
                }
                release => release,
            },
        };
        let vocabulary = release.map_or(Vocabulary::Opus48, |(_, it)| claude_vocabulary(it));
        let stated = self.variable(environment, "CLAUDE_CODE_MAX_CONTEXT_TOKENS");
        let stated =
            stated.and_then(|tokens| tokens.trim().parse().ok()).filter(|&n: &usize| n > 0);
        let may_be_large = !is_set("CLAUDE_CODE_DISABLE_1M_CONTEXT");
        let is_small = vocabulary == Vocabulary::Claude3
            || (provider.is_some() && matches!(release, Some(("opus", _))));
        let window = match stated {
            Some(tokens) if is_set("DISABLE_COMPACT") => tokens,
            _ if may_be_large && lower.ends_with(LARGE) => release::LARGE_WINDOW,
            Some(tokens) if release.is_none() => tokens,
            _ if may_be_large && !is_small => release::LARGE_WINDOW,
            _ => release::SMALL_WINDOW,
        };
        ClaudeModel { id, vocabulary, window, release }
    }
}

fn family_of_alias(name: &str) -> Option<&'static str> {
    match name.trim_end_matches(LARGE) {
        "best" => Some("opus"),
        "opusplan" => Some("sonnet"),
        name => FAMILIES.into_iter().find(|family| *family == name),
    }
}

/// `("haiku", (4, 5))` from `claude-haiku-4-5-20251001`, or from a provider's spelling of it.
/// Only Claude 3 has its version before its family, so `claude-4-sonnet` is no model.
fn release_of(id: &str) -> Option<(&'static str, Version)> {
    let rest = id.split_once("claude-")?.1;
    let family = FAMILIES.into_iter().find(|family| rest.contains(family))?;
    let words = rest.split(['-', '.', '@', '[']).filter(|word| word.len() <= 2);
    let mut numbers = words.filter_map(|word| word.parse().ok());
    let version = (numbers.next()?, numbers.next().unwrap_or(0));
    let exists = match version {
        (3, _) => rest.starts_with('3'),
        (4, 0) if family == "haiku" => false,
        _ => rest.starts_with(family),
    };
    exists.then_some((family, version))
}
