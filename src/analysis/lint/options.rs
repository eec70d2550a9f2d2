//! Which rules are on: by the user's choice, by a repository's file, and by a skill's own comment.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::audience::{Agents, Audience};
use super::catalog::BAD_LINT_SETTING;
use super::diagnostic::clipped;
use super::spec::Target;
use super::subject::Subject;
use super::{Diagnostic, Rule};
use crate::agent::{AGENTS, Agent, DEFAULT_AGENT};
use crate::analysis::expectations::{self, FILE_NAME, File};
use crate::base::text::lines_at;
use crate::library::Library;

const COMMENT: &str = "skilltui: ignore";

/// The `[lint]` table of the user's config file, and of a repository's `.skilltui.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    pub ignore: Vec<&'static Rule>,
    pub target: Option<Target>,
    /// The agents that the skills are meant for, in place of those that skilltui finds.
    pub agents: Option<Agents>,
}

/// The default has every rule on, for Claude Code.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub user: Choices,
    audience: Audience,
    repositories: FxHashMap<PathBuf, Choices>,
    /// What is wrong with the repositories' files.
    pub(super) faults: Vec<Diagnostic>,
}

impl Options {
    /// The user's choices, and those of each `.skilltui.toml` at or above the library's skills.
    pub fn load(library: &Library, user: Choices) -> Self {
        let mut options = Self { user, audience: Audience::of(library), ..Self::default() };
        expectations::files(library)
            .iter()
            .flat_map(|it| it.parent())
            .for_each(|up| options.read(up));
        options
    }

    /// The same, for one file that need not exist yet.
    pub fn load_for(library: &Library, user: Choices, path: &Path) -> Self {
        let mut options =
            Self { user, audience: Audience::of_file(library, path), ..Self::default() };
        path.ancestors().skip(1).for_each(|up| options.read(up));
        options
    }

    fn read(&mut self, folder: &Path) {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return;
        }
        let mut fault = |message: String, remedy| {
            self.faults.push(Diagnostic::new(&BAD_LINT_SETTING, &path, message, remedy));
        };
        match File::<Choices>::read(&path) {
            Ok(File { lint: mut choices, .. }) => {
                for rule in choices.ignore.extract_if(.., |rule| rule.is_about_trust()) {
                    fault(users_own(rule), "remove it here");
                }
                self.repositories.insert(folder.to_owned(), choices);
            }
            Err(cause) => fault(format!("the file is ignored: {cause}"), "correct it there"),
        }
    }

    /// The user's choices first, then the nearest repository's.
    fn choices<'o>(&'o self, path: &'o Path) -> impl Iterator<Item = &'o Choices> {
        let folders = path.ancestors().take_while(|_| !self.repositories.is_empty());
        [&self.user].into_iter().chain(folders.filter_map(|up| self.repositories.get(up)))
    }

    pub(super) fn target(&self, path: &Path) -> Target {
        self.choices(path).find_map(|choices| choices.target).unwrap_or(Target::ClaudeCode)
    }

    /// The agents besides Claude Code that the skill at `path` is meant for.
    pub fn agents(&self, path: &Path) -> Agents {
        let chosen = self.choices(path).find_map(|choices| choices.agents.as_ref());
        self.other_agents(|agent| {
            chosen.map_or_else(|| self.audience.includes(agent, path), |it| it.contains(&agent))
        })
    }

    /// The same, for any skill.
    pub(super) fn agents_anywhere(&self) -> Agents {
        let chosen = self.repositories.values().flat_map(|it| it.agents.iter().flatten());
        let found: Agents = self.audience.anywhere().chain(chosen).copied().collect();
        self.other_agents(|agent| self.user.agents.as_ref().unwrap_or(&found).contains(&agent))
    }

    fn other_agents(&self, is_meant: impl Fn(&'static dyn Agent) -> bool) -> Agents {
        let others = AGENTS.iter().copied().filter(|&agent| agent != DEFAULT_AGENT);
        others.filter(|&agent| self.audience.viewer == Some(agent) || is_meant(agent)).collect()
    }

    pub(super) fn is_on(&self, rule: &'static Rule, path: &Path) -> bool {
        !self.choices(path).any(|choices| choices.ignore.contains(&rule))
    }

    pub(super) fn is_off_everywhere(&self, rule: &'static Rule) -> bool {
        self.user.ignore.contains(&rule)
    }

    /// Drops what is switched off for this skill, and adds what is wrong with its comments.
    pub(super) fn sift(&self, subject: &Subject, diagnostics: &mut Vec<Diagnostic>) {
        let yaml = subject.written.as_ref().map_or(0..0, |written| written.yaml.clone());
        let names = lines_at(subject.text, yaml).flat_map(|(at, line)| {
            let list = line.strip_prefix('#').and_then(|rest| rest.trim().strip_prefix(COMMENT));
            let names = list.unwrap_or("").split([' ', ',']).filter(|name| !name.is_empty());
            names.map(move |name| (at..at + line.len(), name))
        });
        let mut ignored = Vec::new();
        for (line, name) in names.take(100) {
            let fault = match Rule::named(&clipped(name)) {
                Ok(rule) if rule.is_about_trust() => users_own(rule),
                Ok(rule) => {
                    ignored.push(rule);
                    continue;
                }
                Err(unknown) => unknown,
            };
            diagnostics.push(subject.at(&BAD_LINT_SETTING, line, fault, "fix the comment"));
        }
        let path = &subject.found.path;
        diagnostics.retain(|found| !ignored.contains(&found.rule) && self.is_on(found.rule, path));
    }
}

fn users_own(rule: &Rule) -> String {
    format!("`{rule}` warns a skill's users, so only --ignore or their own config switches it off")
}
