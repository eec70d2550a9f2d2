//! Works out which skill a test file, or a name in one, means.

use std::path::Path;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::agent::Entry;
use crate::base::text::is_among;
use crate::library::{Library, SkillId};

/// Words that stand around a skill's name in that of a file or a folder.
const AFFIXES: &str = "trigger triggers triggering eval evals test tests case cases queries \
    prompts routing activation skill set spec workspace train validation positive negative en zh";

pub struct Owners<'l> {
    library: &'l Library,
    /// Each name's skills, the likeliest first.
    by_name: FxHashMap<String, Vec<SkillId>>,
}

fn short_name(entry: &Entry) -> &str {
    entry.name.rsplit(':').next().unwrap_or(&entry.name)
}

fn spelled(name: &str) -> String {
    name.trim().trim_start_matches(['/', '$']).to_lowercase().replace(['_', ' ', '.'], "-")
}

impl<'l> Owners<'l> {
    pub fn new(library: &'l Library) -> Self {
        let mut skills: Vec<_> = library.skills().collect();
        skills.sort_by_key(|(id, entry)| (!library.is_asked(*id), !entry.status.is_loaded()));
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (id, entry) in skills {
            let folder = entry.folder_name();
            let declared = entry.reading.declared_name.as_deref().unwrap_or(&folder);
            for name in [&*entry.name, short_name(entry), &folder, declared] {
                by_name.entry(spelled(name)).or_default().push(id);
            }
        }
        Self { library, by_name }
    }

    /// The skill of this name. Of several, it is the nearest to `file`.
    pub fn named(&self, name: &str, file: &Path) -> Option<SkillId> {
        let name = spelled(name);
        let short = || self.by_name.get(name.rsplit([':', '/']).next()?);
        let distance = |id: &SkillId| {
            let shared =
                self.library.entries[*id].path.iter().zip(file).take_while(|(a, b)| a == b);
            std::cmp::Reverse(shared.count())
        };
        self.by_name.get(&name).or_else(short)?.iter().copied().min_by_key(distance)
    }

    /// The skill that `file`, or a folder between it and `root`, is named after.
    pub fn of_path(&self, root: &Path, file: &Path) -> Option<SkillId> {
        let relative = file.strip_prefix(root).ok()?.with_extension("");
        let mut parts: Vec<_> = relative.iter().map(|it| spelled(&it.to_string_lossy())).collect();
        let is_affix = |word: &&str| is_among(AFFIXES, word);
        // A skill called `test` does not own every folder of that name.
        parts.retain(|part| !part.split('-').all(|word| is_affix(&word)));
        parts.iter().rev().find_map(|part| {
            let words: Vec<_> = part.split('-').collect();
            let leading = words.iter().copied().take_while(is_affix).count();
            let trailing = words.iter().copied().rev().take_while(is_affix).count();
            let mut cuts = (0..=leading).flat_map(|from| (0..=trailing).map(move |to| (from, to)));
            cuts.find_map(|(from, to)| self.named(&words[from..words.len() - to].join("-"), file))
        })
    }

    /// The skills whose call to the Skill tool fits `pattern`, the shortest name first.
    pub fn matching(&self, pattern: &Regex) -> Vec<SkillId> {
        let fits = |name: &str| {
            let calls = [format!(r#"{{"skill":"{name}"}}"#), format!(r#"{{"skill": "{name}"}}"#)];
            calls.iter().any(|call| pattern.is_match(call))
        };
        let is_meant = |id: &SkillId| {
            let entry = &self.library.entries[*id];
            entry.status.is_read() && (fits(&entry.name) || fits(short_name(entry)))
        };
        let mut skills: Vec<_> = self.library.ids().filter(is_meant).collect();
        skills.sort_by_key(|&id| (!self.library.is_asked(id), self.library.entries[id].name.len()));
        skills
    }
}
