//! Skills against agents: every agent's library of the same places, joined skill by skill.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::copies::SkillCopy;
use super::sight::{Extent, Sight};
use crate::agent::{AGENTS, Entry, Found, Kind, Obstacle, Reason, Scope, Status};
use crate::base::text::{counted, names_of, thousands};
use crate::library::Library;

#[derive(Debug)]
pub struct AgentsReport {
    /// In the order of [`AGENTS`].
    pub libraries: Vec<Library>,
    /// By name.
    pub skills: Vec<ComparedSkill>,
    /// What holds for the whole comparison.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct ComparedSkill {
    /// Its folder's name, after its plugin's.
    pub name: String,
    /// In the order of [`AGENTS`].
    pub sights: Vec<Sight>,
    /// Never empty.
    pub copies: Vec<SkillCopy>,
}

/// What the copies of one skill have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    plugin: Option<String>,
    folder: String,
    /// Below the top of a skills folder, `a/setup` and `b/setup` are told apart by their names.
    nested_name: Option<String>,
    is_skill: bool,
}

impl AgentsReport {
    /// Reads the places of `library` as each other agent would.
    pub fn of(library: &Library) -> Result<Self> {
        let load = |&agent| match agent == library.scan.agent {
            true => Ok(library.clone()),
            false => library.for_agent(agent),
        };
        let libraries = AGENTS.iter().map(load).collect::<Result<Vec<_>>>()?;
        let groups = grouped(&libraries).into_par_iter();
        let mut skills: Vec<_> =
            groups.map(|(name, finds)| ComparedSkill::new(name, &finds, &libraries)).collect();
        skills.sort_by_cached_key(|skill| skill.name.to_lowercase());
        Ok(Self { notes: notes(&libraries), libraries, skills })
    }

    /// For one agent, by its place in [`AGENTS`]: `12 in full, 3 by name`.
    pub fn tally(&self, agent: usize) -> String {
        let counts = Extent::ALL.into_iter().filter_map(|extent| {
            let count = self.skills.iter().filter(|it| it.sights[agent].extent == extent).count();
            (count > 0).then(|| format!("{} {}", thousands(count), extent.label()))
        });
        counts.collect::<Vec<_>>().join(", ")
    }

    /// Why one agent sees less: each reason once with its skills, the greatest losses first.
    pub fn reasons(&self, agent: usize) -> Vec<(&Sight, Vec<&str>)> {
        let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
        for skill in &self.skills {
            let sight = &skill.sights[agent];
            let Some(reason) = &sight.reason else { continue };
            // The budget's reasons differ only in their figures.
            let is_budget = sight.entry.as_ref().is_some_and(|it| it.status.is_over_budget());
            let key = (sight.word(), if is_budget { "" } else { &reason.cause });
            let position = *positions.entry(key).or_insert_with(|| {
                groups.push((sight, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(&*skill.name);
        }
        groups.sort_by_key(|(sight, names)| std::cmp::Reverse((sight.extent, names.len())));
        groups
    }

    pub fn drifted(&self) -> impl Iterator<Item = &ComparedSkill> {
        self.skills.iter().filter(|skill| skill.has_drifted())
    }

    pub fn summary(&self) -> String {
        let everywhere = |skill: &&ComparedSkill| {
            skill.sights.iter().all(|sight| sight.extent != Extent::Nothing)
        };
        format!(
            "{}: {} loaded by every agent, {} with copies that have drifted apart",
            counted(self.skills.len(), "skill"),
            thousands(self.skills.iter().filter(everywhere).count()),
            thousands(self.drifted().count())
        )
    }

    /// The diff from a skill's first copy to each that differs. It reads the disk.
    pub fn diff(&self, skill: &ComparedSkill) -> String {
        let environment = &self.libraries[0].scan.environment;
        skill.copies.iter().map(|copy| copy.diff_from(&skill.copies[0], environment)).collect()
    }

    /// Where a copy is, who loads it, and how it differs from the first.
    pub fn describe(&self, copy: &SkillCopy) -> String {
        let readers =
            if copy.readers.is_empty() { "no agent".into() } else { names_of(&copy.readers) };
        let change = match &copy.changed[..] {
            [] => String::new(),
            [file] => format!("; differs in {file}"),
            files => format!("; differs in {}", counted(files.len(), "file")),
        };
        format!("{}, loaded by {readers}{change}", self.libraries[0].shorten(&copy.found.path))
    }
}

impl ComparedSkill {
    /// `finds` has each entry with its agent's place in [`AGENTS`].
    fn new(name: String, finds: &[(usize, &Entry)], libraries: &[Library]) -> Self {
        let mut copies: Vec<SkillCopy> = Vec::new();
        for &(agent, entry) in finds {
            let known = copies.iter().position(|it| it.found.real_path == entry.real_path);
            let position = known.unwrap_or_else(|| {
                copies.push(SkillCopy::new(entry.found.clone()));
                copies.len() - 1
            });
            if entry.status.is_loaded() {
                copies[position].readers.push(AGENTS[agent].profile().name);
                copies[position].readers.dedup();
            }
        }
        if let [first, others @ ..] = &mut copies[..] {
            others.iter_mut().for_each(|copy| copy.compare_with(first));
        }
        let sight = |(agent, library)| {
            let own = finds.iter().filter(|(finder, _)| *finder == agent);
            // A copy that the agent rejects says more than one where it does not look.
            let best = own.map(|(_, entry)| (Sight::of(entry), is_elsewhere(entry)));
            let best = best.min_by_key(|(sight, is_elsewhere)| (sight.extent, *is_elsewhere));
            best.map_or_else(|| Sight::unfound(why_unfound(&copies[0].found, library)), |it| it.0)
        };
        Self { name, sights: libraries.iter().enumerate().map(sight).collect(), copies }
    }

    pub fn has_drifted(&self) -> bool {
        self.copies.iter().any(|copy| !copy.changed.is_empty())
    }
}

impl Identity {
    fn of(found: &Found) -> Self {
        let folder = found.folder_name();
        let holder = found.folder().parent().and_then(Path::file_name).unwrap_or_default();
        let is_nested = found.owns_folder() && holder != "skills" && holder != "skill";
        let is_skill = found.kind == Kind::Skill;
        let nested_name =
            found.reading.declared_name.clone().filter(|it| is_nested && *it != folder);
        match found.plugin() {
            // The folder of a plugin that is one skill may be named after its version.
            Some(plugin) if !is_skill || plugin.root == found.folder() => {
                let folder = found.name.strip_prefix(&format!("{}:", plugin.name));
                let folder = folder.unwrap_or(&found.name).to_owned();
                Self { plugin: Some(plugin.name.clone()), folder, nested_name: None, is_skill }
            }
            None if !is_skill => {
                Self { plugin: None, folder: found.name.clone(), nested_name: None, is_skill }
            }
            plugin => {
                Self { plugin: plugin.map(|it| it.name.clone()), folder, nested_name, is_skill }
            }
        }
    }

    fn name(&self) -> String {
        let own = self.nested_name.as_ref().unwrap_or(&self.folder);
        self.plugin.as_ref().map_or_else(|| own.clone(), |plugin| format!("{plugin}:{own}"))
    }
}

type Finds<'l> = Vec<(usize, &'l Entry)>;

/// Each skill's name, and every agent's entries for it.
fn grouped(libraries: &[Library]) -> Vec<(String, Finds<'_>)> {
    let finds = libraries
        .iter()
        .enumerate()
        .flat_map(|(agent, library)| library.asked().map(move |id| (agent, &library.entries[id])));
    let finds: Finds = finds.collect();
    // In a checkout, a folder for one agent holds copies of the skills of the plugin for another.
    let mut plugins = FxHashMap::<_, Option<&str>>::default();
    for (_, entry) in finds.iter().filter(|(_, entry)| entry.is_given) {
        if let Some(plugin) = entry.plugin() {
            let only = plugins.entry(entry.folder_name()).or_insert(Some(&plugin.name));
            only.take_if(|only| *only != plugin.name);
        }
    }
    let (mut by_file, mut by_identity) = (FxHashMap::default(), FxHashMap::default());
    let mut groups: Vec<(String, Finds)> = Vec::new();
    for (agent, entry) in finds {
        let position = *by_file.entry(&entry.real_path).or_insert_with(|| {
            let mut identity = Identity::of(entry);
            let only_plugin = || Some(plugins.get(&identity.folder).copied()??.to_owned());
            identity.plugin = identity.plugin.clone().or_else(only_plugin);
            *by_identity.entry(identity).or_insert_with_key(|identity| {
                groups.push((identity.name(), Vec::new()));
                groups.len() - 1
            })
        });
        groups[position].1.push((agent, entry));
    }
    groups
}

fn is_elsewhere(entry: &Entry) -> bool {
    matches!(entry.status, Status::NotLoaded(Obstacle::Elsewhere(_)))
}

fn why_unfound(found: &Arc<Found>, library: &Library) -> Reason {
    let [personal, project] = library.new_skill_folders();
    let target = match found.scope {
        Scope::Project => library.shorten(&project),
        _ if found.is_given => library.profile().project_folders[0].into(),
        _ => library.shorten(&personal),
    };
    let (name, link) = (library.profile().name, format!("link its folder into {target}"));
    match (found.plugin(), found.kind) {
        (_, Kind::Command | Kind::Workflow) => Reason::new(
            format!("it is no skill, but a command or a workflow that {name} does not read"),
            format!("make it a folder with a SKILL.md in {target}"),
        ),
        (Some(plugin), _) if !found.is_given => Reason::new(
            format!("it comes with the plugin {}, which {name} does not have", plugin.name),
            format!("install the plugin in {name} too"),
        ),
        _ => {
            let place = library.shorten(found.folder().parent().unwrap_or(found.folder()));
            Reason::new(format!("it is only in {place}, which {name} does not read here"), link)
        }
    }
}

fn notes(libraries: &[Library]) -> Vec<String> {
    let absent = libraries.iter().filter(|it| !it.scan.agent.is_installed(&it.scan.environment));
    let absent: Vec<_> = absent.map(|library| library.profile().name).collect();
    let absent = (!absent.is_empty()).then(|| {
        format!("Not set up here, and so shown with default settings: {}.", names_of(&absent))
    });
    let notices = libraries.iter().flat_map(|library| {
        let (name, notices) = (library.profile().name, library.scan.notices.iter());
        notices.map(move |it| format!("{name}: {}: {}", library.shorten(&it.path), it.message))
    });
    absent.into_iter().chain(notices).collect()
}
