//! A scratch home and project, in which the program runs with a cleared environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_skilltui");

pub struct Sandbox {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

/// How a run ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for name in ["home", "project"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self { root, _folder: folder }
    }

    /// The place of a file below the root, with its folder made.
    pub fn place(&self, path: impl AsRef<Path>) -> PathBuf {
        let path: PathBuf = self.root.join(path).components().collect();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.place(path);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Installs a personal skill, and returns the path of its SKILL.md.
    pub fn skill(&self, name: &str, description: &str) -> PathBuf {
        self.write(&format!("home/.claude/skills/{name}/SKILL.md"), skill_text(description))
    }

    /// The program, with no PATH, so that it can never start an installed `claude`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).current_dir(self.root.join("project")).env_clear();
        command.env("HOME", self.root.join("home")).env("PATH", self.root.join("no-programs"));
        command.env("SKILLTUI_MANAGED_DIR", self.root.join("managed"));
        if cfg!(windows) {
            // Windows ignores HOME, and would look the user's real folders up.
            command.env("USERPROFILE", self.root.join("home"));
            command.env("APPDATA", self.root.join("home").join(".config"));
            command.env("TMP", std::env::temp_dir()).env("PATHEXT", ".COM;.EXE;.BAT;.CMD");
            command.envs(std::env::var_os("SystemRoot").map(|it| ("SystemRoot", it)));
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The output of a run that must end with status 0.
    pub fn out(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments:?}: {run:?}");
        run.out
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.out(&[arguments, &["--json"]].concat())).unwrap()
    }
}

pub fn skill_text(description: &str) -> String {
    format!("---\ndescription: {description}\n---\nBody\n")
}
