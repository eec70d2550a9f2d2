//! A scratch home with a library of a given size, and commands that see nothing else.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use serde_json::{Map, json};
use skilltui::agent::DEFAULT_AGENT;
use walkdir::WalkDir;

use super::{PROMPT, transcripts};

const PLUGINS: usize = 4;
const SKILLS_PER_PLUGIN: usize = 5;
const TRANSCRIPT_BYTES: u64 = 200_000_000;

pub struct Home {
    pub size: usize,
    pub names: Vec<String>,
    /// By position in `names`.
    folders: Vec<PathBuf>,
    folder: tempfile::TempDir,
    fresh: AtomicUsize,
}

impl Home {
    /// Takes `size` skills, evenly spread, from `source`. When those run out, they repeat under numbered names.
    pub fn with_skills(source: &Path, size: usize) -> Result<Self> {
        let mut originals: Vec<_> =
            fs::read_dir(source)?.flatten().map(|entry| entry.path()).collect();
        originals.retain(|folder| folder.join("SKILL.md").exists());
        originals.sort();
        ensure!(!originals.is_empty() && size >= 10, "give a folder of skills, and sizes from 10");
        let (names, folders, folder) = (Vec::new(), Vec::new(), tempfile::tempdir()?);
        let mut home = Self { size, names, folders, folder, fresh: 0.into() };
        let spread = originals.iter().step_by((originals.len() / size).max(1));
        for (index, original) in spread.cycle().take(size).enumerate() {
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
            home.folders.push(home.skills().join(&name));
            home.names.push(name);
        }
        fs::create_dir(home.path("project"))?;
        let cases = vec![json!({"query": PROMPT, "should_trigger": false}); 20];
        fs::write(home.path("cases.json"), serde_json::to_string(&cases)?)?;
        Ok(home)
    }

    /// The home of an everyday user: its last skills are in plugins, and it has a month of transcripts.
    pub fn lived_in(mut self) -> Result<Self> {
        let (mut installed, mut enabled) = (Map::new(), Map::new());
        let (cache, kept) =
            (self.path(".claude/plugins/cache/shop"), self.size - PLUGINS * SKILLS_PER_PLUGIN);
        for (number, skills) in self.folders[kept..].chunks_mut(SKILLS_PER_PLUGIN).enumerate() {
            let name = format!("kit{number}");
            let root = cache.join(&name).join("1.0.0");
            for folder in [".claude-plugin", "skills"] {
                fs::create_dir_all(root.join(folder))?;
            }
            fs::write(root.join(".claude-plugin/plugin.json"), json!({"name": name}).to_string())?;
            for skill in skills {
                let moved = root.join("skills").join(skill.file_name().unwrap_or_default());
                fs::rename(std::mem::replace(skill, moved.clone()), moved)?;
            }
            installed
                .insert(format!("{name}@shop"), json!([{"scope": "user", "installPath": root}]));
            enabled.insert(format!("{name}@shop"), true.into());
        }
        let installed = json!({"version": 2, "plugins": installed});
        fs::write(self.path(".claude/plugins/installed_plugins.json"), installed.to_string())?;
        fs::write(
            self.path(".claude/settings.json"),
            json!({"enabledPlugins": enabled}).to_string(),
        )?;
        let skills: Vec<_> =
            self.names.iter().cloned().zip(self.descriptions()?).take(kept).collect();
        transcripts::write_sessions(&self.path(".claude/projects"), &skills, TRANSCRIPT_BYTES)?;
        Ok(self)
    }

    /// Moves the personal skills to the folder that the other four agents share.
    pub fn share_with_other_agents(&self) -> Result<()> {
        fs::create_dir(self.path(".agents"))?;
        Ok(fs::rename(self.skills(), self.path(".agents/skills"))?)
    }

    pub fn descriptions(&self) -> Result<Vec<String>> {
        let description = |(folder, name): (&PathBuf, &String)| {
            Ok(DEFAULT_AGENT.read(&fs::read(folder.join("SKILL.md"))?, name).description)
        };
        self.folders.iter().zip(&self.names).map(description).collect()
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
                "FOLDERS" => return self.folders.iter().map(Into::into).collect(),
                "ROOTS" => {
                    let roots = self.folders.chunk_by(|a, b| a.parent() == b.parent());
                    return roots.filter_map(|it| Some(it[0].parent()?.into())).collect();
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
