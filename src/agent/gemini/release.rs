//! Facts about the Gemini CLI release that skilltui matches, observed from outside.

use crate::agent::Profile;

pub const PROFILE: Profile = Profile {
    id: "gemini",
    name: "Gemini CLI",
    initials: "Ge",
    reader: "Gemini",
    version: "0.72.0",
    names_by_folder: false,
    cuts_description_at: None,
    fills_arguments: false,
    how_to_hide: Some("only `skills.disabled` in settings.json hides it, from you too"),
    sigil: '/',
    project_folders: &[".gemini/skills", ".agents/skills"],
    models: &[DEFAULT_MODEL],
    markers: &[".gemini", "gemini-extension.json", ".agents/skills"],
};

/// A router, which picks a model for each prompt.
pub const DEFAULT_MODEL: &str = "auto";
/// What the names of its models start with.
pub const MODELS: [&str; 5] = ["auto", "gemini", "gemma", "pro", "flash"];
pub const WINDOW: usize = 1_048_576;
pub const GEMMA_WINDOW: usize = 256_000;

/// The characters of its own text around the listing, and of its tool's description.
pub const FIXED_TEXT: usize = 231 + 330;
/// Each bundled skill's name, and the characters of its description.
pub const BUNDLED: [(&str, usize); 2] = [("skill-creator", 230), ("antigravity-support", 273)];
