//! Many skills at once, by name, pattern or plugin, in the units that the settings can switch.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use globset::GlobBuilder;
use rustc_hash::FxHashSet;

use super::snapshot::Library;
use crate::agent::{ListedSkill, Plugin, Scope, SkillId};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The names of those that are no plugin's.
    pub skills: Vec<String>,
    /// Those with every skill chosen.
    pub plugins: Vec<Arc<Plugin>>,
    /// Those with only some chosen.
    pub partial_plugins: Vec<Arc<Plugin>>,
}

impl Selection {
    pub fn is_many(&self) -> bool {
        self.skills.len() > 1 || !self.plugins.is_empty()
    }
}

impl Library {
    /// What a user means by a skill's name, a bundled skill's, a plugin's, or a pattern with `*` or `?`.
    /// A pattern takes in no bundled skill.
    pub fn find_all(&self, wanted: &str) -> Result<Vec<ListedSkill>> {
        let own = |test: &dyn Fn(SkillId) -> bool| -> Vec<_> {
            self.ids().filter(|&id| test(id)).map(ListedSkill::Own).collect()
        };
        let name = wanted.strip_prefix(self.profile().sigil).unwrap_or(wanted);
        if self.entries.iter().all(|entry| entry.name != name) {
            if let Some(position) = self.bundled.iter().position(|it| it.name == name) {
                return Ok(vec![ListedSkill::Bundled(position)]);
            }
            let plugin = |id: SkillId| self.entries[id].plugin();
            let members = own(&|id| plugin(id).is_some_and(|it| it.id == name || it.name == name));
            let ids = members.iter().filter_map(|it| Some(&*plugin(it.id()?)?.id));
            let ids = Vec::from_iter(ids.collect::<std::collections::BTreeSet<_>>());
            ensure!(ids.len() < 2, "`{wanted}` could be {}; name one of them", ids.join(" or "));
            if !members.is_empty() {
                return Ok(members);
            }
            if name.contains(['*', '?', '[']) {
                let glob = GlobBuilder::new(name).case_insensitive(true).build();
                let glob =
                    glob.with_context(|| format!("`{wanted}` is no pattern"))?.compile_matcher();
                let is_there =
                    |id: SkillId| self.entries[id].status.is_read() || plugin(id).is_some();
                let matches = own(&|id| is_there(id) && glob.is_match(&self.entries[id].name));
                ensure!(!matches.is_empty(), "no skill's name matches `{wanted}`");
                return Ok(matches);
            }
        }
        Ok(vec![ListedSkill::Own(self.find_installed(wanted)?)])
    }

    pub fn select(&self, chosen: &FxHashSet<ListedSkill>) -> Selection {
        let (mut selection, mut unchosen) = (Selection::default(), FxHashSet::default());
        for (id, entry) in self.skills() {
            match (&entry.scope, chosen.contains(&ListedSkill::Own(id))) {
                (Scope::Plugin(plugin), true) if selection.plugins.contains(plugin) => {}
                (Scope::Plugin(plugin), true) => selection.plugins.push(plugin.clone()),
                (Scope::Plugin(plugin), false) => drop(unchosen.insert(&plugin.id)),
                (_, true) => selection.skills.push(entry.name.clone()),
                (_, false) => {}
            }
        }
        let bundled = (0..self.bundled.len()).map(ListedSkill::Bundled);
        selection
            .skills
            .extend(bundled.filter(|it| chosen.contains(it)).map(|it| self.name_of(it).into()));
        selection.partial_plugins =
            selection.plugins.extract_if(.., |plugin| unchosen.contains(&plugin.id)).collect();
        selection
    }
}
