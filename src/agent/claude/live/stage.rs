//! The scratch project that the client runs in, and its command line.
//!
//! In the real project the client would obey that project's settings, whose `apiKeyHelper` is a command. So it gets a
//! project of our own making, with copies of the skills and only the settings that shape the listing.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use super::{copies, settings};
use crate::agent::claude::{ClaudeEnvironment, Session, release};
use crate::agent::{Entry, Kind, Scope};
use crate::base::programs;

/// One turn, in which every tool is visible and none is allowed, and of which nothing is kept.
const ARGUMENTS: &str = "-p --output-format stream-json --verbose --max-turns 1 --no-session-persistence \
    --strict-mcp-config --permission-mode dontAsk --include-hook-events";

pub struct Stage {
    _root: TempDir,
    cwd: PathBuf,
    program: PathBuf,
    arguments: Vec<OsString>,
    variables: Vec<(String, OsString)>,
    /// The names of the copies, which the client has to load.
    pub copied: Arc<[String]>,
}

impl Stage {
    pub fn new(session: &Session) -> Result<Self> {
        let environment = &session.setup.environment;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("skilltui-live-").tempdir()?;
        let top = std::path::absolute(root.path())?.join("project");
        // The client looks for skills up to the root of a repository, and no further.
        fs::create_dir_all(top.join(".git"))?;

        fs::create_dir(top.with_file_name("tmp"))?;

        let mut settings = settings::shaping(session);
        write_settings(&top, &settings)?;
        let unaided = Session::start_in(environment.moved_to(&top, Some(&top)))?;
        let (missing, hides_users_own) = missing_from(&unaided, session);

        let mut arguments: Vec<OsString> = ARGUMENTS.split(' ').map(Into::into).collect();
        arguments.extend(["--settings".into(), settings::binding(session).to_string().into()]);
        if session.assumptions.model.is_some()
            || [session, &unaided].iter().any(|it| it.model.id != release::DEFAULT_MODEL)
        {
            arguments.extend(["--model".into(), session.model.id.clone().into()]);
        }
        let mut variables = vec![
            ("DISABLE_AUTOUPDATER".into(), "1".into()),
            ("CLAUDE_CODE_TMPDIR".into(), top.with_file_name("tmp").into()),
        ];
        if let Some(config) = environment.variable("CLAUDE_CONFIG_DIR") {
            variables.push(("CLAUDE_CONFIG_DIR".into(), environment.cwd.join(config).into()));
        }
        if hides_users_own {
            arguments.extend(["--setting-sources".into(), "project".into()]);
            settings::carry_users_own(environment, &mut settings, &mut variables);
        }
        let copies = copies::write(&missing, &top, &top.with_file_name("plugins"))?;
        arguments.extend(
            copies.plugins.into_iter().flat_map(|plugin| ["--plugin-dir".into(), plugin.into()]),
        );
        write_settings(&copies.cwd, &settings)?;

        let announced = missing.iter().filter(|entry| entry.reading.is_user_invocable);
        let copied = announced.map(|entry| entry.name.clone()).collect();
        Ok(Self {
            _root: root,
            cwd: copies.cwd,
            program: program(environment),
            arguments,
            variables,
            copied,
        })
    }

    pub fn command(&self) -> Command {
        self.command_with(&self.arguments)
    }

    pub fn version_command(&self) -> Command {
        self.command_with(&["--version".into()])
    }

    fn command_with(&self, arguments: &[OsString]) -> Command {
        let mut command = programs::command(&self.program);
        command
            .args(arguments)
            .current_dir(&self.cwd)
            .env("PWD", &self.cwd)
            .envs(self.variables.clone());
        // Claude Code sets it for what it starts, and some versions refuse to start where it is set.
        command.env_remove("CLAUDECODE");
        command
    }
}

/// A relative path is the user's, not the scratch folder's. A client that is not found fails as it starts.
fn program(environment: &ClaudeEnvironment) -> PathBuf {
    let named = Path::new(environment.variable("SKILLTUI_CLAUDE").unwrap_or("claude"));
    let named =
        if named.components().count() > 1 { environment.cwd.join(named) } else { named.into() };
    programs::find(&named).unwrap_or(named)
}

/// The listed skills that need a copy, and whether the user's own must be hidden from the client.
///
/// They must if the client would find, `unaided`, a skill that `session` lacks or holds in another version. Then every
/// skill needs a copy, but for the managed ones, which nothing hides.
fn missing_from<'a>(unaided: &Session, session: &'a Session) -> (Vec<&'a Entry>, bool) {
    fn listed(session: &Session) -> impl Iterator<Item = &Entry> {
        session
            .entries
            .iter()
            .filter(|entry| entry.status.is_in_listing() && entry.scope != Scope::Managed)
            // A workflow is a script, and only claude.ai can give a synced skill its name.
            .filter(|entry| entry.kind != Kind::Workflow && !entry.is_synced)
    }
    // Only the listing bears on a run, so bodies are not compared.
    fn line(entry: &Entry) -> (&str, Option<&str>) {
        (&entry.reading.description, entry.alias.as_deref())
    }
    let mut wanted: HashMap<_, _> =
        listed(session).map(|entry| (&entry.name, line(entry))).collect();
    let hides_users_own =
        !listed(unaided).all(|entry| wanted.remove(&entry.name) == Some(line(entry)));
    (
        listed(session)
            .filter(|entry| hides_users_own || wanted.contains_key(&entry.name))
            .collect(),
        hides_users_own,
    )
}

fn write_settings(project: &Path, settings: &Value) -> Result<()> {
    copies::create(&project.join(".claude/settings.json"), &settings.to_string())
}
