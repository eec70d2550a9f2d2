//! The skills and plugins that a plan may touch, with their sizes and their real use.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::agent::claude::overrides::{Override, PluginManifests, Target};
use crate::agent::claude::{Layer, Session};
use crate::agent::{Entry, ListedSkill, Plugin, Scope, SkillId, Switch};
use crate::analysis::history::History;
use crate::analysis::tests::Suite;
use crate::library::Library;

/// A skill counts as unused once it was offered on this many prompts. Before that it may just be new.
const FAIR_CHANCE: usize = 20;

/// A line of the listing.
pub struct Candidate<'l> {
    pub skill: ListedSkill,
    pub name: &'l str,
    /// The columns of its line without the description.
    pub bare: usize,
    pub description: usize,
    /// The larger of the transcripts' count and Claude Code's fading one.
    pub uses: f64,
    pub is_unused: bool,
    /// No step may change it.
    pub is_spared: bool,
    /// Something calls it, so it must stay in the listing.
    pub is_needed: bool,
    pub entry: Option<&'l Entry>,
}

/// A plugin that could be switched off: it brings only skills, of which none is used, spared or needed.
pub struct IdlePlugin<'l> {
    pub plugin: &'l Plugin,
    pub skills: Vec<ListedSkill>,
    pub columns: usize,
    pub is_unused: bool,
}

pub struct Candidates<'l> {
    pub lines: Vec<Candidate<'l>>,
    pub plugins: Vec<IdlePlugin<'l>>,
    /// Each plugin without a use that must stay, and what would go with it.
    pub entangled: Vec<(&'l Plugin, Vec<String>)>,
    /// The tests of the skills that could be listed by name.
    pub suite: Suite,
}

impl<'l> Candidate<'l> {
    pub fn plugin(&self) -> Option<&'l Plugin> {
        self.entry?.plugin()
    }

    pub fn is_switchable(&self) -> bool {
        !self.is_spared && self.plugin().is_none()
    }

    /// Out of the listing, and callable by the user where the skill allows that.
    pub fn hidden(&self) -> Override {
        let is_callable = self.entry.is_none_or(|entry| entry.reading.is_user_invocable);
        Override::Skill(self.name.into(), if is_callable { Switch::UserOnly } else { Switch::Off })
    }
}

impl<'l> Candidates<'l> {
    /// `kept` are names of skills and ids of plugins.
    pub fn of(
        library: &'l Library,
        session: &Session,
        history: &History,
        kept: &FxHashSet<String>,
        target: Target,
    ) -> Self {
        let (needed, settings) = (library.needed(), &session.setup.settings);
        let has_rivals = library.scan.source.with_installed;
        // An override goes by name, so it would also reach a project's skill that is shadowed.
        let is_theirs = |it: &&Entry| {
            matches!(it.scope, Scope::Project | Scope::Managed) || (has_rivals && it.is_given)
        };
        let theirs: FxHashSet<_> =
            library.entries.iter().filter(is_theirs).map(|it| &*it.name).collect();
        let needed_names: FxHashSet<_> =
            needed.iter().map(|&id| &*library.entries[id].name).collect();
        let is_spared = |name: &str| {
            let is_fixed = |(switch, layer, _)| switch == Switch::On || layer > target.layer();
            kept.contains(name)
                || theirs.contains(name)
                || settings.switch(name).is_some_and(is_fixed)
        };
        let uses = |name: &str| {
            session.usage(name).max(history.of(name).map_or(0.0, |it| it.uses() as f64))
        };
        let had_chance = chances(history);

        let bundled = (0..library.bundled.len()).map(ListedSkill::Bundled);
        let all = library.ids().map(ListedSkill::Own).chain(bundled);
        let line = |skill: ListedSkill| {
            let (name, entry) = (library.name_of(skill), skill.id().map(|id| &library.entries[id]));
            let ((bare, description), uses) = (session.columns_of(skill), uses(name));
            let is_unused = uses == 0.0 && had_chance(entry.map_or(name, Entry::listed_name));
            let (is_spared, is_needed) = (is_spared(name), needed_names.contains(name));
            Candidate {
                skill,
                name,
                bare,
                description,
                uses,
                is_unused,
                is_spared,
                is_needed,
                entry,
            }
        };
        let lines: Vec<_> =
            all.filter(|&it| library.status_of(it).is_in_listing()).map(line).collect();

        // A plugin's manual skills have no line, but go with it too.
        let is_wanted = |&(id, it): &(SkillId, &Entry)| {
            uses(&it.name) > 0.0 || is_spared(&it.name) || needed.contains(&id)
        };
        let wanted =
            library.skills().filter(is_wanted).filter_map(|(_, it)| Some(&it.plugin()?.id));
        let wanted: FxHashSet<_> = wanted.chain(kept).collect();
        let mut idle = BTreeMap::new();
        for line in &lines {
            let Some(plugin) = line.plugin().filter(|it| !wanted.contains(&it.id)) else {
                continue;
            };
            let empty = IdlePlugin { plugin, skills: Vec::new(), columns: 0, is_unused: true };
            let own = idle.entry(&plugin.id).or_insert(empty);
            own.skills.push(line.skill);
            own.columns += line.bare + line.description;
            own.is_unused &= line.is_unused;
        }
        let (mut plugins, mut entangled) = (Vec::new(), Vec::new());
        let manifests = PluginManifests::read(&session.setup);
        for idle in idle.into_values() {
            let layer =
                Override::Plugin(idle.plugin.id.clone(), false).current(settings).map(|it| it.1);
            if layer == Some(Layer::Project) || layer > Some(target.layer()) {
                continue;
            }
            match manifests.goes_with(idle.plugin) {
                others if others.is_empty() => plugins.push(idle),
                others => entangled.push((idle.plugin, others)),
            }
        }
        let switchable =
            lines.iter().filter(|it| it.is_switchable()).filter_map(|it| it.skill.id());
        let suite = Suite::load_for(library, &Vec::from_iter(switchable));
        Self { lines, plugins, entangled, suite }
    }

    /// Whether some of its tests can't be read, so that the others prove nothing.
    pub fn has_unread_tests(&self, line: &Candidate) -> bool {
        self.suite
            .faults
            .iter()
            .any(|fault| fault.skill.is_some() && fault.skill == line.skill.id())
    }
}

/// Whether the transcripts show that a name was offered often enough to have been used.
fn chances(history: &History) -> impl Fn(&str) -> bool {
    let sessions = &history.transcripts.sessions;
    let mut prompts = vec![0; sessions.len()];
    history.transcripts.turns.iter().for_each(|turn| prompts[turn.session] += 1);
    move |name| {
        let offered = sessions.iter().zip(&prompts).filter(|(it, _)| it.listed(name) == Some(true));
        let mut total = 0;
        offered.into_iter().any(|(_, prompts)| {
            total += prompts;
            total >= FAIR_CHANCE
        })
    }
}
