//! The table of roots with which Codex shortens the paths in its listing.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::discover::Origin;
use crate::agent::{Entry, SkillId};
use crate::base::disk::slashed;

pub struct Table {
    /// `None` stands for the root of the bundled skills.
    roots: Vec<Option<PathBuf>>,
    pub bundled_at: usize,
    /// The plugins that list one skill, each with the folder of its marketplace.
    lone: FxHashMap<String, PathBuf>,
}

impl Table {
    /// Numbers the roots of the `listed` skills, which come in the order in which they were found.
    pub fn new(
        listed: &[SkillId],
        entries: &[Entry],
        origins: &[Origin],
        has_bundled: bool,
    ) -> Self {
        let plugins: Vec<_> = listed.iter().filter_map(|&id| entries[id].plugin()).collect();
        let lone = plugins.chunk_by(|a, b| a.id == b.id).filter_map(|skills| match skills {
            [plugin] => Some((plugin.id.clone(), plugin.root.ancestors().nth(2)?.to_owned())),
            _ => None,
        });
        let mut table = Self { roots: Vec::new(), bundled_at: 0, lone: lone.collect() };
        let (before, after) =
            listed.split_at(listed.partition_point(|&id| !origins[id].follows_bundled));
        before.iter().for_each(|&id| table.add(&entries[id], &origins[id]));
        table.bundled_at = table.roots.len();
        table.roots.extend(has_bundled.then_some(None));
        after.iter().for_each(|&id| table.add(&entries[id], &origins[id]));
        table
    }

    fn add(&mut self, entry: &Entry, origin: &Origin) {
        let root = self.root_of(entry, origin);
        if self.position(root).is_none() {
            self.roots.push(Some(root.to_owned()));
        }
    }

    fn root_of<'a>(&'a self, entry: &Entry, origin: &'a Origin) -> &'a Path {
        entry.plugin().and_then(|plugin| self.lone.get(&plugin.id)).unwrap_or(&origin.root)
    }

    fn position(&self, root: &Path) -> Option<usize> {
        self.roots.iter().position(|own| own.as_deref() == Some(root))
    }

    /// A skill's file as the listing spells it. For one that is not listed, as it would.
    pub fn file(&self, entry: &Entry, origin: &Origin) -> String {
        let root = self.root_of(entry, origin);
        let relative = entry.path.strip_prefix(root).unwrap_or(&origin.relative);
        format!("r{}/{}", self.position(root).unwrap_or(self.roots.len()), slashed(relative))
    }

    /// The lines of the user's roots.
    pub fn lines(&self) -> Vec<String> {
        let lines = self.roots.iter().enumerate().filter_map(|(number, root)| {
            Some(format!("- `r{number}` = `{}`", slashed(root.as_ref()?)))
        });
        lines.collect()
    }
}
