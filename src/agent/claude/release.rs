//! Facts about the Claude Code release that skilltui matches, observed from outside.

use crate::agent::Profile;
use crate::base::text::is_among;

pub const PROFILE: Profile = Profile {
    id: "claude",
    name: "Claude Code",
    initials: "CC",
    reader: "Claude",
    version: VERSION,
    names_by_folder: true,
    cuts_description_at: None,
    fills_arguments: true,
    how_to_hide: None,
    sigil: '/',
    project_folders: &[".claude/skills"],
    models: MODELS,
    markers: &[".claude", ".claude-plugin"],
};

pub const PLUGIN_FILE: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE_FILE: &str = ".claude-plugin/marketplace.json";

pub const VERSION: &str = "2.1.358";

/// The first to take patterns for tool names in permission rules, by its changelog.
pub const OLDEST_FOR_LIVE_RUNS: &str = "2.1.166";

/// With one of these, Claude Code loads none of the user's skills and plugins.
pub const BARE_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"];
/// With this, skills load, but no listing is sent.
pub const NO_ATTACHMENTS_VARIABLE: &str = "CLAUDE_CODE_DISABLE_ATTACHMENTS";
pub const SYNCED_PREFIX: &str = "anthropic-skills:";
pub const MOST_NAMED_ARGUMENTS: usize = 64;

pub const BUDGET_FRACTION: f64 = 0.01;
pub const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
/// In UTF-16 units, as are the next two.
pub const LONGEST_DESCRIPTION: usize = 1_536;
pub const LONGEST_STAND_IN: usize = 100;
pub const LONGEST_ALIAS: usize = 256;

pub const USE_HALF_LIFE_DAYS: f64 = 7.0;
pub const USE_FLOOR: f64 = 0.1;

/// What one Read returns at most.
pub const READ_TOKENS: usize = 25_000;
pub const READ_LINES: usize = 2_000;

pub const DEFAULT_MODEL: &str = "claude-opus-5-6";
pub const ALIASES: &[&str] = &["default", "best", "opus", "opusplan", "sonnet", "haiku", "fable"];
/// What an alias counts as.
pub const NEWEST_VERSION: (u32, u32) = (5, 6);
pub const MEDIUM_EFFORT_VERSIONS: [(u32, u32); 2] = [(5, 5), NEWEST_VERSION];
pub const SMALL_WINDOW: usize = 200_000;
pub const LARGE_WINDOW: usize = 1_000_000;
/// The last version with the older tokenizer, the small window and 4 characters a token.
pub const LAST_OLDER_VERSION: (u32, u32) = (4, 6);
/// Claude Code runs its default model in place of an Opus up to this version.
pub const LAST_RETIRED_OPUS: (u32, u32) = (4, 1);
/// One model for each pairing of tokenizer and window.
pub const MODELS: &[&str] =
    &[DEFAULT_MODEL, "claude-opus-4-7", "claude-opus-4-6[1m]", "claude-sonnet-4-6"];

/// Each bundled skill's name and the width of its listing line.
pub const BUNDLED: &[(&str, usize)] = &[
    ("dataviz", 1447),
    ("update-config", 707),
    ("keybindings-help", 248),
    ("code-review", 1075),
    ("simplify", 188),
    ("fewer-permission-prompts", 191),
    ("loop", 344),
    ("claude-api", 1184),
    ("workflow-authoring", 252),
    ("run", 368),
    ("plugin-authoring", 275),
    ("init", 67),
    ("security-review", 90),
];
/// Bundled skills that only the user can call. A skill's `name` field can't take one of these.
pub const BUNDLED_UNLISTED: &[&str] = &["batch", "debug", "verify"];
/// The bundled skills that can lose their descriptions to the budget.
pub const BUNDLED_DROPPABLE: &[&str] = &["init", "security-review"];
/// The bundled skill that is a built-in plugin, and its key in `enabledPlugins`.
pub const BUNDLED_PLUGIN: (&str, &str) = ("plugin-authoring", "cc-plugin-plugin-authoring@builtin");

/// Commands of Claude Code's own. A skill's `name` field can't take one of these.
const BUILT_IN_COMMANDS: &str = "add-dir agents autocompact background branch btw bug cd clear color \
    compact config context copy diff doctor effort exit export fast feedback focus fork goal heapdump \
    help hooks ide init insights keybindings login logout mcp memory mobile model output-style passes \
    permissions plan plugin powerup radio recap release-notes reload-plugins reload-skills rename \
    resume rewind sandbox security-review skills status statusline stickers tasks team-onboarding \
    terminal-setup theme tui usage workflows";

pub fn is_built_in_command(name: &str) -> bool {
    is_among(BUILT_IN_COMMANDS, name)
}

/// What follows the `@` in the id of a plugin that comes from no marketplace.
pub const OWN_MARKETPLACES: [&str; 4] = ["builtin", "inline", "skills-dir", "synced"];

/// Names that only a marketplace in a repository of Anthropic's may have.
const OFFICIAL_MARKETPLACES: &str = "agent-skills anthropic-agent-skills anthropic-marketplace \
    anthropic-plugins claude-code-marketplace claude-code-plugins claude-community claude-for-legal \
    claude-plugins-community claude-plugins-official knowledge-work-plugins life-sciences";

pub fn is_official_marketplace(name: &str) -> bool {
    OFFICIAL_MARKETPLACES.split(' ').any(|official| official.eq_ignore_ascii_case(name))
}

/// `[2, 1, 358]` from `2.1.358`, to compare.
pub fn version_numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
}

/// Folder names that Claude Code keeps for skills synced from claude.ai.
pub fn is_reserved_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("synced") || name.split(':').next() == Some("anthropic-skills")
}
