//! A scratch home with a library of a given size, and commands that see nothing else.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::PROMPT;

pub struct Home {
    pub size: usize,
    pub names: Vec<String>,
    folder: tempfile::TempDir,
    fresh: AtomicUsize,
}

impl Home {
    /// Takes `size` skills from `source`. When those run out, they repeat under numbered names.
    pub fn with_skills(source: &Path, size: usize) -> Result<Self> {
        let mut originals: Vec<_> =
            fs::read_dir(source)?.flatten().map(|entry| entry.path()).collect();
        originals.retain(|folder| folder.join("SKILL.md").exists());
        originals.sort();
        ensure!(!originals.is_empty() && size >= 10, "give a folder of skills, and sizes from 10");
        let mut home =
            Self { size, names: Vec::new(), folder: tempfile::tempdir()?, fresh: 0.into() };
        for (index, original) in originals.iter().cycle().take(size).enumerate() {
            let name = original.file_name().unwrap_or_default().to_string_lossy();
            let name = match index / originals.len() {
                0 => name.into_owned(),
                round => format!("{name}-{round}"),
            };
            for entry in WalkDir::new(original) {
                let entry = entry?;
                let copy = home.skills().join(&name).join(entry.path().strip_prefix(original)?);
                if entry.file_type().is_dir() {
                    fs::create_dir_all(copy)?;
                } else {
                    fs::copy(entry.path(), copy)?;
                }
            }
            home.names.push(name);
        }
        fs::create_dir(home.path("project"))?;
        let cases = vec![serde_json::json!({"query": PROMPT, "should_trigger": false}); 20];
        fs::write(home.path("cases.json"), serde_json::to_string(&cases)?)?;
        Ok(home)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn skills(&self) -> PathBuf {
        self.path(".claude/skills")
    }

    /// `words`, with its capitalised placeholders filled in, in a cleared environment.
    pub fn command(&self, program: &Path, words: &str) -> Command {
        let first = &self.names[0];
        let filled = |word: &str| -> Vec<OsString> {
            vec![match word {
                "DIR/*" => {
                    return self.names.iter().map(|name| self.skills().join(name).into()).collect();
                }
                "DIR" => self.skills().into(),
                "PROMPT" => PROMPT.into(),
                "FILE" => self.skills().join(first).join("SKILL.md").into(),
                "CASES" => self.path("cases.json").into(),
                "NEW" => self.path("new").into(),
                "FRESH" => format!("v{}", self.fresh.fetch_add(1, Ordering::Relaxed)).into(),
                _ => word.replace("SKILL", first).into(),
            }]
        };
        let mut command = Command::new(program);
        command
            .args(words.split_whitespace().flat_map(filled))
            .current_dir(self.path("project"))
            .env_clear();
        command.env("HOME", self.folder.path()).env("SKILLTUI_MANAGED_DIR", self.path("managed"));
        command.env("PATH", "").env("TERM", "xterm-256color").env("LANG", "C.UTF-8");
        command
    }
}
