//! Facts about the Codex release that skilltui matches, observed from outside.

use crate::agent::Profile;

pub const PROFILE: Profile = Profile {
    id: "codex",
    name: "Codex",
    initials: "Cx",
    reader: "Codex",
    version: "0.177.4",
    names_by_folder: false,
    cuts_description_at: Some(LONGEST_DESCRIPTION),
    fills_arguments: false,
    how_to_hide: Some("set `policy.allow_implicit_invocation: false` in its agents/openai.yaml"),
    sigil: '$',
    project_folders: &[".agents/skills", ".codex/skills"],
    models: &[DEFAULT_MODEL, "gpt-6.2-sol", "gpt-5.5"],
    markers: &[".codex", ".codex-plugin", ".agents/skills", ".agents/plugins"],
};

/// In characters.
pub const LONGEST_NAME: usize = 64;
pub const LONGEST_DESCRIPTION: usize = 1_024;

pub const BUDGET_PERCENT: usize = 2;
/// The most that `skills.max_context_tokens` can grant.
pub const LARGEST_SET_BUDGET: usize = 10_000;
pub const BYTES_PER_TOKEN: usize = 4;

pub const DEFAULT_MODEL: &str = "gpt-6.3-astra";
/// The start of a model's name, its context window, and the most that a setting can make that.
pub const WINDOWS: &[(&str, usize, usize)] = &[
    ("gpt-6.2-sol", 500_000, 872_000),
    ("gpt-6.1-sol", 500_000, 872_000),
    ("gpt-6.1-terra", 500_000, 872_000),
    ("gpt-6.3-astra", 272_000, 872_000),
    ("gpt-6.2-astra", 272_000, 872_000),
    ("gpt-6-", 272_000, 872_000),
    ("gpt-5.6-", 272_000, 872_000),
    ("gpt-5.5", 272_000, 272_000),
];
pub const UNKNOWN_WINDOW: usize = 272_000;

/// The characters of Codex's own text around the listing.
pub const FIXED_TEXT: usize = 339;
/// Each bundled skill's name, and the bytes of its description.
pub const BUNDLED: [(&str, usize); 4] =
    [("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)];

pub const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
