//! What a skill may be called, and the text that a new one starts with.

use anyhow::{Result, bail, ensure};

pub(super) const LONGEST_NAME: usize = 64;

/// How `name` breaks the open specification, if it does.
pub fn name_fault(name: &str) -> Option<&'static str> {
    let is_reserved = name.contains("claude") || name.contains("anthropic");
    spelling_fault(name).or(is_reserved.then_some("may not contain \"claude\" or \"anthropic\""))
}

fn spelling_fault(name: &str) -> Option<&'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if name.is_empty() || name.chars().count() > LONGEST_NAME {
        Some("must have 1 to 64 characters")
    } else if !name.chars().all(is_allowed) {
        Some("may hold only lower-case letters, digits and hyphens")
    } else if name.split('-').any(str::is_empty) {
        Some("may have only single hyphens, and none at either end")
    } else {
        None
    }
}

/// Claude Code loads a Chinese name, so only what it can't load or call is refused.
pub fn check_folder_name(name: &str) -> Result<()> {
    let ascii: String =
        name.chars().map(|c| if c.is_alphanumeric() && !c.is_ascii() { 'x' } else { c }).collect();
    if let Some(fault) = spelling_fault(&ascii) {
        bail!("the name `{name}` {fault}");
    }
    ensure!(name != "synced", "Claude Code keeps the folder name `synced` for itself");
    Ok(())
}
