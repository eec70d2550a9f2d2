//! The MCP servers that a skill calls, and those that Claude Code is set up with.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::agent::claude::ClaudeEnvironment;
use crate::agent::{Environment, Plugin};
use crate::base::disk;

/// Names that stand for any server in a document about them.
const PLACEHOLDERS: [&str; 7] =
    ["server", "servername", "server_name", "server-name", "myserver", "my-server", "my_server"];
/// Servers that come with an account, an editor or another plugin, and so stand in no file here.
const PROVIDED: [&str; 4] = ["claude_ai_", "claude-in-chrome", "ide", "plugin_"];

/// Only the servers' names are kept: their settings hold credentials.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    mcp_servers: HashMap<String, IgnoredAny>,
    projects: HashMap<PathBuf, File>,
}

pub(super) struct Servers(FxHashSet<String>);

fn read<T: DeserializeOwned + Default>(path: &Path) -> T {
    disk::read_json(path).ok().flatten().unwrap_or_default()
}

/// A server's name as it stands in its tools' names.
fn in_tool_name(server: &str) -> String {
    server.replace(|c| !crate::base::text::is_js_word(c) && c != '-', "_")
}

impl Servers {
    pub fn load(environment: &Environment) -> Self {
        let environment = ClaudeEnvironment::new(environment);
        let mut user: File = read(&environment.state_file());
        let mut files = vec![read(&environment.managed.join("managed-mcp.json"))];
        for folder in environment.cwd.ancestors() {
            files.extend(user.projects.remove(folder));
            files.push(read(&folder.join(".mcp.json")));
        }
        let names = files.iter().chain([&user]).flat_map(|file| file.mcp_servers.keys());
        Self(names.map(|name| in_tool_name(name)).collect())
    }

    pub fn has(&self, server: &str, plugin: Option<&Plugin>) -> bool {
        let is_provided = |start: &&str| match start.ends_with('_') {
            true => server.starts_with(start),
            false => server == *start,
        };
        let is_shipped = |plugin: &Plugin| {
            let files = [".mcp.json", ".claude-plugin/plugin.json"];
            let files = files.map(|file| read::<File>(&plugin.root.join(file)));
            files.iter().flat_map(|file| file.mcp_servers.keys()).any(|name| name == server)
        };
        self.0.contains(server)
            || PROVIDED.iter().any(is_provided)
            || plugin.is_some_and(is_shipped)
    }
}

/// The first place at which `text` names a tool of each server, and that server.
pub(super) fn calls(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut seen = FxHashSet::default();
    memchr::memmem::find_iter(text.as_bytes(), "mcp__").filter_map(move |at| {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let end = at + text.as_bytes()[at..].iter().take(200).take_while(|b| is_part(b)).count();
        let (server, _) = text[at + "mcp__".len()..end].split_once("__")?;
        let is_named = !server.is_empty() && !PLACEHOLDERS.contains(&&*server.to_lowercase());
        (is_named && seen.insert(server)).then_some((at..end, server))
    })
}
