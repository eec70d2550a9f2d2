//! The test files around a library's skills, and whose tests the cases in each are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::files::{self, Purpose};
use super::formats::Format;
use super::owners::Owners;
use super::parse::WrittenCase;
use crate::agent::Scope;
use crate::library::{Library, SkillId};
use crate::skill::FILE_NAME;

/// A file to read, and what its place says of it.
pub struct Source {
    pub path: PathBuf,
    pub purpose: Purpose,
    pub owner: Option<SkillId>,
    /// Whether the file is in its owner's folder, or was given for it.
    pub is_own: bool,
    /// Whether every skill that it may name was loaded, so that an unknown name is worth a word.
    pub is_covered: bool,
}

/// The files outside the skills' folders: in a PATH, a plugin, or the repository around them.
pub fn beside(library: &Library, owners: &Owners, skills: &[SkillId]) -> Vec<Source> {
    let environment = &library.scan.environment;
    let given = library.scan.source.paths.iter().map(|path| environment.cwd.join(path));
    let mut covered: BTreeSet<PathBuf> = given.map(|path| path.components().collect()).collect();
    let mut around = BTreeSet::new();
    for entry in skills.iter().map(|&id| &library.entries[id]) {
        covered.extend(entry.plugin().map(|plugin| plugin.root.clone()));
        if entry.is_given || entry.scope == Scope::Project {
            let repository = entry.folder().ancestors().find(|up| up.join(".git").exists());
            let here = entry.path.starts_with(&environment.cwd).then_some(&*environment.cwd);
            let root = repository.or(here).filter(|up| !environment.home.starts_with(up));
            if entry.is_given { &mut around } else { &mut covered }
                .extend(root.map(Path::to_owned));
        }
    }
    // The deepest root has the first say on a file.
    let roots = covered.iter().rev().map(|root| (root, true));
    let roots = roots.chain(around.difference(&covered).map(|root| (root, false)));
    let sources = roots.filter(|(root, _)| !root.join(FILE_NAME).exists());
    let sources = sources.flat_map(|(root, is_covered)| {
        let mut below = library.asked().filter(|&id| library.entries[id].path.starts_with(root));
        let only = below.next().filter(|_| is_covered && below.next().is_none());
        files::candidates(root).into_iter().filter_map(move |(path, purpose)| {
            let namesake = owners.of_path(root, &path);
            let name = namesake.map(|id| library.entries[id].folder_name()).unwrap_or_default();
            let purpose = if namesake.is_some() { purpose.max(Purpose::Evals) } else { purpose };
            let source =
                Source { path, purpose, owner: namesake.or(only), is_own: false, is_covered };
            (!files::is_output(&source.path, &name)).then_some(source)
        })
    });
    sources.collect()
}

impl Source {
    pub fn own(path: PathBuf, purpose: Purpose, owner: Option<SkillId>) -> Self {
        Self { path, purpose, owner, is_own: true, is_covered: true }
    }

    /// For each test that a case makes, the skills that it is about and whether one should fire.
    /// `is_routing` says that the file's cases name winners. The error says why the case can't be run.
    pub fn tests(
        &self,
        case: &WrittenCase,
        owners: &Owners,
        is_routing: bool,
    ) -> Result<Vec<(Vec<SkillId>, bool)>, String> {
        let unknown = |name: &str| format!("for `{name}`, which is no skill here");
        let named = |name: &String| owners.named(name, &self.path).ok_or_else(|| unknown(name));
        let hinted = || case.context.hints.iter().rev().find_map(|hint| named(hint).ok());
        let owner = match &case.context.owner {
            _ if self.is_own => self.owner,
            Some(name) => named(name).ok(),
            None => hinted().or(self.owner),
        };
        if let (Some(Claim::Verdict(verdict)), Some(owner)) = (case.claims.first(), owner) {
            return Ok(vec![(vec![owner], *verdict)]);
        }
        // With no owner, a verdict is about the skill that the case names, or else about all.
        let is_denied = matches!(case.claims.first(), Some(Claim::Verdict(false)))
            && case.context.owner.is_none();
        if is_denied && is_routing && case.claims.len() == 1 {
            return Ok(vec![(Vec::new(), false)]);
        }
        let (mut tests, mut cause) = (Vec::new(), None);
        for claim in &case.claims {
            let test = match claim {
                Claim::Verdict(_) => match &case.context.owner {
                    Some(name) => Err(unknown(name)),
                    None => {
                        Err("for no one skill; name the file after one, or add a \"skill\" key"
                            .into())
                    }
                },
                Claim::Winners(names) => {
                    let skills: Vec<_> = names.iter().flat_map(named).collect();
                    match names.first() {
                        Some(name) if skills.is_empty() => Err(unknown(name)),
                        Some(_) => Ok((skills, !is_denied)),
                        None => Ok((Vec::from_iter(owner.filter(|_| self.is_own)), false)),
                    }
                }
                Claim::Loser(name) => named(name).map(|id| (vec![id], false)),
                Claim::Label(name) => named(name).map(|id| (vec![id], true)),
                Claim::Grader { pattern: None, should_trigger } => {
                    Ok((Vec::from_iter(owner), *should_trigger))
                }
                Claim::Grader { pattern: Some(pattern), should_trigger } => {
                    Some((owners.matching(pattern), *should_trigger))
                        .filter(|(skills, _)| !skills.is_empty())
                        .ok_or_else(|| unknown(pattern.as_str()))
                }
            };
            match test {
                Ok(test) => tests.push(test),
                Err(own) => cause = Some(own),
            }
        }
        cause.filter(|_| tests.is_empty()).map_or(Ok(tests), Err)
    }
}

/// Whether a PATH on the command line is a file of tests, rather than a skill or a manifest.
pub fn is_test_file(path: &Path) -> bool {
    Format::of(path).is_some() && !path.is_dir() && !path.iter().any(|it| it == ".claude-plugin")
}
