//! Facts about the OpenCode release that skilltui matches, observed from outside.

use crate::agent::Profile;

pub const PROFILE: Profile = Profile {
    id: "opencode",
    name: "OpenCode",
    initials: "OC",
    reader: "OpenCode",
    version: "1.19.5",
    names_by_folder: false,
    cuts_description_at: None,
    fills_arguments: true,
    how_to_hide: Some("deny it under `permission.skill` in opencode.json"),
    sigil: '/',
    project_folders: &[".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"],
    models: &["anthropic/claude-sonnet-4-6", "openai/gpt-5.5"],
    markers: &[".opencode", "opencode.json", "opencode.jsonc", ".agents/skills"],
};

/// The characters of its own text around the listing, and of its tool's description.
pub const FIXED_TEXT: usize = 184 + 399;
/// The bundled skill's name, and the characters of its entry.
pub const BUNDLED: (&str, usize) = ("customize-opencode", 517);
/// Its own commands, which a skill's can't replace.
pub const COMMANDS: [&str; 2] = ["init", "review"];
/// How many of a skill's files its tool names.
pub const SAMPLED_FILES: usize = 10;
