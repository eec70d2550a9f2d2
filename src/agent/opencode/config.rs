//! OpenCode's `opencode.json` files, merged, and the permissions that hide skills.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::Regex;
use serde_json::{Value, json};

use super::release::PROFILE;
use crate::agent::common::config::{Layer, Layers, members, parse_json};
use crate::agent::{Environment, Notice};

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/opencode"
} else if cfg!(windows) {
    r"C:\ProgramData\opencode"
} else {
    "/etc/opencode"
};
const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

#[derive(Debug)]
pub struct Config {
    pub environment: Arc<Environment>,
    pub layers: Layers,
    /// Its own folders, which may hold skills, weakest first.
    pub folders: Vec<PathBuf>,
    /// The permissions for the skill tool. The last that matches wins.
    rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Rule {
    pub pattern: String,
    matcher: Regex,
    is_denial: bool,
}

pub fn home(environment: &Environment) -> PathBuf {
    let base = environment.path_in("XDG_CONFIG_HOME");
    base.unwrap_or_else(|| environment.home.join(".config")).join("opencode")
}

pub fn is_set(environment: &Environment, flag: &str) -> bool {
    environment.variable(flag).is_some_and(|it| it == "1" || it.eq_ignore_ascii_case("true"))
}

impl Config {
    pub fn load(environment: Arc<Environment>, notices: &mut Vec<Notice>) -> Self {
        let has_project = !is_set(&environment, "OPENCODE_DISABLE_PROJECT_CONFIG");
        let projects: Vec<_> = environment.ancestors().filter(|_| has_project).collect();
        let mut folders = vec![home(&environment)];
        folders.extend(projects.iter().chain([&&*environment.home]).map(|it| it.join(".opencode")));
        folders.extend(environment.path_in("OPENCODE_CONFIG_DIR"));

        let files_in = |folder: &Path| FILES.map(|name| folder.join(name));
        let mut files = vec![folders[0].join("config.json")];
        files.extend(files_in(&folders[0]));
        files.extend(environment.path_in("OPENCODE_CONFIG"));
        files.extend(projects.iter().rev().flat_map(|project| files_in(project)));
        files.extend(folders[1..].iter().flat_map(|folder| files_in(folder)));
        let mut layers = Layers::default();
        files.into_iter().for_each(|file| layers.add(file, PROFILE.name, notices));
        let inline = |variable: &str, wrap: fn(Value) -> Value| {
            let values = wrap(parse_json(environment.variable(variable)?).ok()?);
            Some(Layer { path: variable.into(), values })
        };
        layers.found.extend(inline("OPENCODE_CONFIG_CONTENT", |values| values));
        for file in files_in(&environment.managed_folder(MANAGED_FOLDER, "opencode")) {
            layers.add(file, PROFILE.name, notices);
        }
        layers.found.extend(inline("OPENCODE_PERMISSION", |rules| json!({"permission": rules})));

        let mut merged = json!({});
        layers.found.iter().for_each(|layer| merge(&mut merged, &layer.values));
        let agent = &merged["agent"][merged["default_agent"].as_str().unwrap_or("build")];
        let rules = rules(&merged).into_iter().chain(rules(agent)).collect();
        Self { environment, layers, folders, rules }
    }

    /// The rule that hides a skill of this name.
    pub fn denial(&self, name: &str) -> Option<&Rule> {
        self.rules.iter().rfind(|rule| rule.matcher.is_match(name)).filter(|rule| rule.is_denial)
    }

    /// Whether the last rule denies every skill, which takes the tool away.
    pub fn denies_tool(&self) -> bool {
        self.rules.last().is_some_and(|rule| rule.pattern == "*" && rule.is_denial)
    }
}

/// Objects merge key by key, each keeping its first place. Anything else is replaced.
fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

/// The rules for the skill tool in the config or in one of its agents.
fn rules(section: &Value) -> Vec<Rule> {
    let action = |is_on: &Value| json!(if *is_on == false { "deny" } else { "allow" });
    let mut permissions: Value =
        members(&section["tools"]).map(|(tool, is_on)| (tool, action(is_on))).collect();
    match &section["permission"] {
        Value::Null => {}
        action @ Value::String(_) => merge(&mut permissions, &json!({"*": action})),
        own => merge(&mut permissions, own),
    }
    let own = members(&permissions)
        .filter(|(tool, _)| wildcard(tool).is_some_and(|it| it.is_match("skill")));
    let rules = own.flat_map(|(_, rules)| match rules {
        Value::Object(rules) => {
            rules.iter().map(|(pattern, action)| (&**pattern, action)).collect()
        }
        action => vec![("*", action)],
    });
    let rules = rules.filter_map(|(pattern, action)| {
        Some(Rule {
            pattern: pattern.into(),
            matcher: wildcard(pattern)?,
            is_denial: action == "deny",
        })
    });
    rules.collect()
}

/// `*` and `?` are the only marks, and a closing ` *` also matches nothing.
fn wildcard(pattern: &str) -> Option<Regex> {
    let (pattern, tail) = pattern.strip_suffix(" *").map_or((pattern, ""), |head| (head, "( .*)?"));
    let pattern = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    Regex::new(&format!("(?s)^{pattern}{tail}$")).ok()
}
