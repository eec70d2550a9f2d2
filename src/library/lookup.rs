//! Finds the skill that a user means on the command line, and never guesses between two.

use std::fmt;

use anyhow::{Result, anyhow};

use super::snapshot::Library;
use crate::agent::{Entry, SkillId, Status};
use crate::base::disk::real;
use crate::skill::FILE_NAME;

/// The error for an argument that could mean more than one skill.
#[derive(Debug)]
pub struct Ambiguous {
    wanted: String,
    /// Each as the argument that would mean it alone.
    choices: Vec<String>,
}

impl fmt::Display for Ambiguous {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` could be {}; name one of them", self.wanted, self.choices.join(" or "))
    }
}

impl std::error::Error for Ambiguous {}

impl Library {
    /// The entry that a user means by a name, an alias, a plugin skill's short name, a folder's name
    /// or a path.
    /// Of skills with one name, it is the one that the agent gets by it.
    pub fn find(&self, wanted: &str) -> Result<SkillId> {
        let environment = &self.scan.environment;
        let path = environment.cwd.join(wanted);
        let is_markdown = path.is_file() && path.extension().is_some_and(|it| it == "md");
        let file = if is_markdown { path } else { path.join(FILE_NAME) };
        let named = self.named(wanted);
        if named.is_empty() || !file.exists() {
            return self.find_installed(wanted);
        }
        let file = real(&file);
        let is_elsewhere = |entry: &&SkillId| self.entries[**entry].real_path != file;
        let mut choices: Vec<_> =
            named.iter().filter(is_elsewhere).map(|&entry| self.argument_for(entry)).collect();
        if choices.is_empty() {
            return Ok(named[0]);
        }
        choices.insert(0, crate::base::disk::slashed(&std::path::Path::new(".").join(wanted)));
        Err(Ambiguous { wanted: wanted.into(), choices }.into())
    }

    /// [`Library::find`], for a command that goes by name, to which other folders mean nothing.
    pub fn find_installed(&self, wanted: &str) -> Result<SkillId> {
        match self.named(wanted)[..] {
            [] => self.at_path(wanted).ok_or_else(|| self.unknown(wanted)),
            ref named @ [first, ..] => {
                if named.iter().all(|&it| self.entries[it].name == self.entries[first].name) {
                    return Ok(first);
                }
                Err(self.ambiguous(wanted, named))
            }
        }
    }

    /// Refuses a name that two files have, as a command that edits one of them must.
    pub fn ensure_one_file(&self, wanted: &str) -> Result<()> {
        let named = self.named(wanted);
        if named.len() > 1 { Err(self.ambiguous(wanted, &named)) } else { Ok(()) }
    }

    /// The files that answer to a name in the closest way that any does, the loaded one first.
    fn named(&self, wanted: &str) -> Vec<SkillId> {
        let name = wanted.strip_prefix(self.profile().sigil).unwrap_or(wanted);
        if name.is_empty() {
            return Vec::new();
        }
        let tests: [&dyn Fn(&Entry) -> bool; 4] = [
            &|entry| entry.name == name,
            &|entry| entry.alias.as_deref() == Some(name),
            &|entry| entry.name.rsplit_once(':').is_some_and(|(_, short)| short == name),
            &|entry| entry.owns_folder() && entry.folder().ends_with(name) && !name.contains('/'),
        ];
        let mut hits = tests.into_iter().map(|test| self.matching(test));
        let mut hits = hits.find(|hits| !hits.is_empty()).unwrap_or_default();
        // A rival or a stray counts only where nothing better has the name.
        let rank = |&entry: &SkillId| {
            let is_stray = matches!(self.entries[entry].status, Status::NotLoaded(_));
            (!self.is_asked(entry), is_stray)
        };
        let best = hits.iter().map(rank).min();
        let mut files = std::collections::HashSet::new();
        hits.retain(|it| Some(rank(it)) == best && files.insert(&self.entries[*it].real_path));
        hits
    }

    fn matching(&self, test: impl Fn(&Entry) -> bool) -> Vec<SkillId> {
        let mut hits: Vec<_> = self.ids().filter(|&i| test(&self.entries[i])).collect();
        hits.sort_by_key(|&index| !self.entries[index].status.is_loaded());
        hits
    }

    /// The entry that is reached by this very path, or else by a link to it.
    fn at_path(&self, wanted: &str) -> Option<SkillId> {
        let environment = Some(&self.scan.environment).filter(|_| !wanted.is_empty())?;
        let path = match wanted.starts_with('~') {
            true => environment.expand(wanted, &environment.cwd),
            false => environment.cwd.join(wanted),
        };
        let file = if path.is_dir() { path.join(FILE_NAME) } else { path };
        let real_file = real(&file);
        let hits = self.matching(|entry| entry.real_path == real_file);
        hits.iter().find(|&&entry| self.entries[entry].path == file).or(hits.first()).copied()
    }

    fn argument_for(&self, entry: SkillId) -> String {
        let entry = &self.entries[entry];
        if entry.plugin().is_some() && self.matching(|other| other.name == entry.name).len() == 1 {
            return entry.name.clone();
        }
        self.shorten(&entry.path)
    }

    fn ambiguous(&self, wanted: &str, entries: &[SkillId]) -> anyhow::Error {
        let choices = entries.iter().map(|&entry| self.argument_for(entry)).collect();
        Ambiguous { wanted: wanted.into(), choices }.into()
    }

    fn unknown(&self, wanted: &str) -> anyhow::Error {
        let name = wanted.trim_start_matches('/').to_lowercase();
        if self.bundled.iter().any(|bundled| bundled.name == name) {
            let agent = self.profile().name;
            return anyhow!(
                "`{name}` is bundled with {agent}, and skilltui does not have its files"
            );
        }
        let likeness = |entry: &Entry| strsim::jaro_winkler(&entry.name.to_lowercase(), &name);
        let near = self.entries.iter().map(|entry| (likeness(entry), &entry.name));
        match near.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(likeness, _)| *likeness > 0.8) {
            Some((_, near)) => anyhow!("there is no skill `{wanted}`; did you mean `{near}`?"),
            None => anyhow!("there is no skill `{wanted}`; `skilltui list` shows them all"),
        }
    }
}
