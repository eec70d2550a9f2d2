//! What the checks of many skills need to know of their library, each worked out on first use.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mcp::Servers;
use crate::agent::{Claim, Found, Status};
use crate::library::{Library, SkillId};

#[derive(Default)]
pub(super) struct Shared {
    servers: OnceLock<Servers>,
    names: OnceLock<FxHashMap<String, SkillId>>,
    fitting_alone: OnceLock<FxHashSet<SkillId>>,
}

/// The plugin of a PATH that a skill is in. Nobody installs a whole marketplace, so each of these
/// is judged without the others.
pub(super) fn offered_in(found: &Found) -> Option<&str> {
    found.plugin().filter(|_| found.is_given).map(|plugin| &*plugin.id)
}

pub(super) fn are_installed_together(one: &Found, other: &Found) -> bool {
    offered_in(one).zip(offered_in(other)).is_none_or(|(one, other)| one == other)
}

impl Shared {
    pub fn servers(&self, library: &Library) -> &Servers {
        self.servers.get_or_init(|| Servers::load(&library.scan.environment))
    }

    /// The skill that a text may mean by `name`. Of several, it is one that Claude can load.
    pub fn skill_named(&self, library: &Library, name: &str) -> Option<SkillId> {
        let names = self.names.get_or_init(|| {
            let mut skills: Vec<_> = library.skills().collect();
            skills.sort_by_key(|(_, it)| (it.status.is_loaded(), it.status.is_in_listing()));
            let names = skills.into_iter().flat_map(|(id, entry)| {
                let short = entry.name.rsplit_once(':').map(|(_, short)| short);
                let declared = entry.reading.declared_name.as_deref();
                let names = [Some(&*entry.name), entry.alias.as_deref(), short, declared];
                names.into_iter().flatten().map(move |name| (name.to_owned(), id))
            });
            names.collect()
        });
        names.get(name).copied()
    }

    /// Whether a skill that is over budget would have room without the other plugins of its PATH.
    pub fn fits_alone(&self, library: &Library, skill: SkillId) -> bool {
        offered_in(&library.entries[skill]).is_some()
            && self.fitting_alone.get_or_init(|| fitting_alone(library)).contains(&skill)
    }
}

fn fitting_alone(library: &Library) -> FxHashSet<SkillId> {
    let Some(budget) = &library.listing.budget else { return FxHashSet::default() };
    let mut plugins: FxHashMap<_, Vec<(SkillId, &Claim)>> = FxHashMap::default();
    let mut room = budget.limit.saturating_sub(budget.bundled);
    for claim in &budget.claims {
        let Some(id) = claim.skill.id() else { continue };
        let entry = &library.entries[id];
        match offered_in(entry) {
            Some(plugin) => plugins.entry(plugin).or_default().push((id, claim)),
            None if entry.status == Status::Listed => {
                room = room.saturating_sub(claim.bare + claim.width);
            }
            None => room = room.saturating_sub(claim.bare),
        }
    }
    let fitting = plugins.into_values().flat_map(|claims| {
        let mut left = room.saturating_sub(claims.iter().map(|(_, claim)| claim.bare).sum());
        claims.into_iter().filter_map(move |(id, claim)| {
            left = left.checked_sub(claim.width)?;
            Some(id)
        })
    });
    fitting.collect()
}
