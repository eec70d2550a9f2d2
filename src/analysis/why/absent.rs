//! The chain for a name that no skill of the library has, where something explains that.

use super::report::{Stage, State, WhyReport};
use crate::agent::{AGENTS, Reason};
use crate::library::Library;
use crate::skill::FILE_NAME;

/// Where people keep skills, besides the folders of the agents that skilltui knows.
const OTHER_FOLDERS: [&str; 5] = ["", "skills", ".skills", ".cursor/skills", ".windsurf/skills"];

/// `None` if nothing speaks for there being such a skill. It looks at the disk.
pub fn absent(library: &Library, wanted: &str) -> Option<WhyReport> {
    let name = wanted.strip_prefix(library.profile().sigil).unwrap_or(wanted);
    if name.is_empty() || name.contains(['/', '\\']) || name.starts_with('.') {
        return None;
    }
    let session = library.claude("why").ok();
    let reason = elsewhere(library, name).or_else(|| session?.setup.uninstalled(name))?;
    let later = Stage::all().into_iter().skip(1).map(|stage| stage.with(State::NotReached, ""));
    Some(WhyReport::new(
        name,
        [Stage::Found.broken(reason)].into_iter().chain(later).collect(),
        None,
    ))
}

/// A folder of that name where the agent does not look: above the repository, or another agent's.
fn elsewhere(library: &Library, name: &str) -> Option<Reason> {
    let environment = &library.scan.environment;
    let known =
        AGENTS.iter().flat_map(|agent| agent.profile().project_folders).chain(&OTHER_FOLDERS);
    let known: Vec<_> = known.collect();
    let roots = environment.cwd.ancestors().chain([&*environment.home]);
    let folders = roots.flat_map(|root| known.iter().map(move |folder| root.join(folder)));
    let homes = AGENTS.iter().map(|agent| agent.home(environment).join("skills"));
    let folder = folders.chain(homes).find(|folder| folder.join(name).join(FILE_NAME).is_file())?;
    let [personal, project] = library.new_skill_folders().map(|folder| library.shorten(&folder));
    Some(Reason::new(
        format!(
            "it is in {}, where {} does not look from here",
            library.shorten(&folder),
            library.profile().name
        ),
        format!("move or link its folder into {project}, or into {personal} for every project"),
    ))
}
