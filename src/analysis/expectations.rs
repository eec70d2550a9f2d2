//! What a repository's `.skilltui.toml` expects of its skills: ceilings, and failures that are known.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::base::disk;
use crate::base::text::from_toml;
use crate::library::Library;

/// The file that a repository commits. It counts for every skill in and below its folder.
pub const FILE_NAME: &str = ".skilltui.toml";
const LONGEST_FILE: u64 = 1_000_000;

/// The whole file, with its `[lint]` table as an `L`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct File<L> {
    pub lint: L,
    ceilings: Ceilings,
    #[serde(alias = "known_failures")]
    known_failures: Vec<KnownFailure>,
}

/// In tokens.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Ceilings {
    tier1: Option<usize>,
    tier2: Option<usize>,
    tier3: Option<usize>,
    listing: Option<usize>,
    skills: BTreeMap<String, Ceilings>,
}

/// It covers the failures that fit all that it names.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownFailure {
    skill: Option<String>,
    prompt: Option<String>,
    check: Option<String>,
    #[serde(default)]
    reason: String,
}

impl<L: DeserializeOwned + Default> File<L> {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = disk::read(path, LONGEST_FILE).map_err(|error| error.to_string())?;
        let text = disk::decode(&bytes).ok_or("it is not UTF-8")?;
        let file: Self = from_toml(&text)?;
        let is_blank = |it: &KnownFailure| [&it.skill, &it.prompt, &it.check] == [&None; 3];
        match file.known_failures.iter().any(is_blank) {
            true => Err("a known failure needs a `skill`, a `prompt` or a `check`".into()),
            false => Ok(file),
        }
    }
}

/// Every such file at or above the skills that the user asked about.
pub fn files(library: &Library) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let mut folders = Vec::new();
    for id in library.asked() {
        folders.extend(library.entries[id].folder().ancestors().take_while(|up| seen.insert(*up)));
    }
    folders.par_iter().map(|up| up.join(FILE_NAME)).filter(|path| path.exists()).collect()
}

/// Each file with its folder, the deepest first.
#[derive(Debug, Default)]
pub struct Expectations(Vec<(PathBuf, File<IgnoredAny>)>);

/// A skill's name, and the path of its file.
type Named<'s> = (&'s str, &'s Path);

fn is_called((own, path): Named, name: &str) -> bool {
    own == name || path.parent().is_some_and(|folder| folder.ends_with(name))
}

impl Expectations {
    /// A file that can't be followed is an error, or a gate would silently stand open.
    pub fn load(library: &Library) -> Result<Self> {
        let read = |path: PathBuf| match File::read(&path) {
            Ok(file) => Ok((path.parent().unwrap_or(&path).to_owned(), file)),
            Err(cause) => Err(anyhow!("can't use {}: {cause}", library.shorten(&path))),
        };
        let mut files = files(library).into_iter().map(read).collect::<Result<Vec<_>>>()?;
        files.sort_by(|a, b| b.0.cmp(&a.0));
        Ok(Self(files))
    }

    fn over(&self, skill: Option<Named>) -> impl Iterator<Item = &File<IgnoredAny>> {
        let files = self.0.iter().filter(move |it| skill.is_none_or(|s| s.1.starts_with(&it.0)));
        files.map(|(_, file)| file)
    }

    /// For each of a skill's three tiers.
    pub fn ceilings(&self, skill: Named) -> [Option<usize>; 3] {
        let tables = || {
            self.over(Some(skill)).flat_map(|File { ceilings, .. }| {
                let own = ceilings.skills.iter().filter(|(name, _)| is_called(skill, name));
                own.map(|(_, own)| own).chain([ceilings])
            })
        };
        [0, 1, 2].map(|tier| tables().find_map(|it| [it.tier1, it.tier2, it.tier3][tier]))
    }

    pub fn listing_ceiling(&self) -> Option<usize> {
        self.over(None).filter_map(|file| file.ceilings.listing).min()
    }

    /// The reason given for a failure, which may be empty, if the failure is known.
    pub fn known(&self, skill: Option<Named>, check: &str, prompt: Option<&str>) -> Option<&str> {
        let fits = |known: &&KnownFailure| {
            known.skill.as_deref().is_none_or(|name| skill.is_some_and(|it| is_called(it, name)))
                && known.check.as_deref().is_none_or(|own| own == check)
                && known
                    .prompt
                    .as_deref()
                    .is_none_or(|own| Some(own.trim()) == prompt.map(str::trim))
        };
        self.over(skill).flat_map(|file| &file.known_failures).find(fits).map(|it| &*it.reason)
    }
}
