//! Facts about the Copilot CLI release that skilltui matches, observed from outside.

use crate::agent::Profile;

pub const PROFILE: Profile = Profile {
    id: "copilot",
    name: "Copilot CLI",
    initials: "Cp",
    reader: "Copilot",
    version: "1.0.102",
    names_by_folder: false,
    cuts_description_at: None,
    fills_arguments: true,
    how_to_hide: None,
    sigil: '/',
    project_folders: &[".github/skills", ".agents/skills", ".claude/skills"],
    models: &["claude-sonnet-4.6", "gpt-5.5"],
    markers: &[".github/skills", ".github/plugin", ".github/copilot", ".plugin", ".agents/skills"],
};

/// In UTF-16 units, as are all sizes here.
pub const LONGEST_NAME: usize = 64;
pub const LONGEST_DESCRIPTION: usize = 1_024;
/// The lines of the body that stand in for a missing description.
pub const STAND_IN_LINES: usize = 3;

pub const BUDGET: usize = 15_000;
pub const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";
/// The line of names without room, and its own opening words.
pub const LONGEST_NAMES_LINE: usize = 5_000;
pub const NAMES_LEAD_IN: usize = 46;

/// Its own text around the listing, and its tool's description.
pub const FIXED_TEXT: usize = 55 + 589;
/// Each bundled skill's name, and the size of its entry with the line break.
pub const BUNDLED: [(&str, usize); 2] = [("customize-cloud-agent", 444), ("github-pr-media", 325)];

pub const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];
pub const MARKETPLACES: [&str; 4] = [
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];
