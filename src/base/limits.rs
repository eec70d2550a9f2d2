//! How much input skilltui takes. Each limit is well above real use; `docs/limits.md` states them.

/// Claude Code itself skips a SKILL.md larger than this.
pub const SKILL_FILE_BYTES: u64 = 1_000_000;
pub const FRONTMATTER_BYTES: usize = 64_000;
pub const YAML_DEPTH: usize = 64;
/// Bytes that a frontmatter may stand for once its aliases are expanded.
pub const YAML_EXPANDED_BYTES: usize = 1_000_000;
/// The largest bundled file that is shown or counted.
pub const BUNDLED_FILE_BYTES: u64 = 8_000_000;
pub const FILES_PER_SKILL: usize = 5_000;
pub const FOLDER_DEPTH: usize = 12;
/// The largest settings file, manifest, trigger test file or file given to `tokens`.
pub const DATA_FILE_BYTES: u64 = 64_000_000;
/// Folders searched below a project for nested `.claude/skills`, or below a PATH for skills.
pub const SEARCHED_FOLDERS: usize = 2_000;
/// Folders searched in one skills folder, for an agent that searches at any depth.
pub const WALKED_FOLDERS: usize = 50_000;
/// Opening brackets in a frontmatter that is read as another agent than Claude Code would.
pub const YAML_BRACKETS: usize = 2_000;
