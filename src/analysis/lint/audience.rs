//! The agents that a skill is meant for: those that the user has, and those that its checkout ships for.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::agent::{AGENTS, Agent, Scope};
use crate::library::Library;

pub type Agents = Vec<&'static dyn Agent>;

#[derive(Clone, Debug, Default)]
pub(super) struct Audience {
    /// The one that the library is for.
    pub viewer: Option<&'static dyn Agent>,
    installed: Agents,
    /// Each folder of a checkout that was looked at, with the agents for which it has a marker.
    shipped: FxHashMap<PathBuf, Agents>,
}

impl Audience {
    fn installed(library: &Library) -> Self {
        let environment = &library.scan.environment;
        let installed = AGENTS.iter().copied().filter(|agent| agent.is_installed(environment));
        Self { viewer: Some(library.scan.agent), installed: installed.collect(), ..Self::default() }
    }

    pub fn of_file(library: &Library, path: &Path) -> Self {
        let mut audience = Self::installed(library);
        audience.add_checkout(library, path.parent().unwrap_or(path));
        audience
    }

    pub fn of(library: &Library) -> Self {
        let (mut audience, environment) = (Self::installed(library), &library.scan.environment);
        for given in &library.scan.source.paths {
            audience.add_checkout(library, &environment.expand(given, &environment.cwd));
        }
        if library.scan.source.paths.is_empty() && environment.repository.is_some() {
            audience.add_checkout(library, &environment.cwd);
        }
        for entry in library.asked().map(|id| &library.entries[id]) {
            if let Some(holder) = entry.folder().parent()
                && (entry.is_given || entry.scope == Scope::Project)
            {
                audience.add_checkout(library, holder);
            }
        }
        audience
    }

    /// Looks in `folder` and above, up to its repository's root. The home folder is no checkout:
    /// installers leave an `.agents` there for people who have no such agent.
    fn add_checkout(&mut self, library: &Library, folder: &Path) {
        let environment = &library.scan.environment;
        for up in folder.ancestors() {
            let is_home = || environment.home.starts_with(up) || environment.is_home(up);
            if self.shipped.contains_key(up) || is_home() {
                return;
            }
            let agents = AGENTS.iter().copied().filter(|agent| agent.is_shipped_in(up));
            self.shipped.insert(up.to_owned(), agents.collect());
            if up.join(".git").exists() {
                return;
            }
        }
    }

    pub fn includes(&self, agent: &'static dyn Agent, path: &Path) -> bool {
        self.installed.contains(&agent)
            || path.ancestors().filter_map(|up| self.shipped.get(up)).any(|it| it.contains(&agent))
    }

    /// The agents for which some skill may be meant.
    pub fn anywhere(&self) -> impl Iterator<Item = &&'static dyn Agent> {
        self.installed.iter().chain(self.shipped.values().flatten())
    }
}
