//! Facts about the Claude Code release that skilltui matches, observed from outside.

pub const VERSION: &str = "2.1.358";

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
    BUILT_IN_COMMANDS.split(' ').any(|command| command == name)
}

/// Folder names that Claude Code keeps for skills synced from claude.ai.
pub fn is_reserved_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("synced") || name.split(':').next() == Some("anthropic-skills")
}
