//! The user's own editor.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::base::programs;

/// The editor's name, and the command that opens `file` in it.
pub fn command(file: &Path) -> Result<(String, Command)> {
    let named = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
    let default = if cfg!(windows) { "notepad" } else { "vi" };
    let line = named("VISUAL").or_else(|| named("EDITOR")).unwrap_or(default.into());
    let words = words(&line, cfg!(windows));
    let (name, options) =
        words.split_first().with_context(|| format!("`{line}` is not a command"))?;
    let mut command = programs::command(programs::find(name).with_context(|| failure(name))?);
    // An absolute path can't be taken for an option.
    command.args(options).arg(std::path::absolute(file)?);
    Ok((name.clone(), command))
}

pub fn failure(name: &str) -> String {
    format!("can't start `{name}`; set $EDITOR")
}

/// As a shell splits them, but on Windows a backslash is a path's and escapes nothing.
fn words(line: &str, is_windows: bool) -> Vec<String> {
    match line {
        _ if Path::new(line).is_file() => vec![line.to_owned()],
        _ if is_windows => shlex::split(&line.replace('\\', "/")).unwrap_or_default(),
        _ => shlex::split(line).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_a_separator_only_on_windows() {
        assert_eq!(words(r"C:\vim\vim.exe -f", true), ["C:/vim/vim.exe", "-f"]);
        assert_eq!(words(r#""C:\VS Code\code" --wait"#, true), ["C:/VS Code/code", "--wait"]);
        assert_eq!(words(r"my\ editor -f", false), ["my editor", "-f"]);
    }
}
