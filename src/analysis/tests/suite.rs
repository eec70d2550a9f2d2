//! Gathers a library's trigger tests from every place where they may be.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::case::Test;
use super::claim::Claim;
use super::files::{self, Purpose};
use super::owners::Owners;
use super::parse::Parsed;
use super::sources::{Source, beside};
use crate::agent::Status;
use crate::base::disk::real;
use crate::base::text::counted;
use crate::library::{Library, SkillId};

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// By skill, and then as written.
    pub tests: Vec<Test>,
    pub faults: Vec<Fault>,
    /// How many cases of each file were left out, for each cause.
    pub(super) skipped: BTreeMap<(PathBuf, String), usize>,
}

/// A file, or one case of it, that can't be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub skill: Option<SkillId>,
    pub path: PathBuf,
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, line, cause, .. } = self;
        write!(f, "can't read the trigger tests in {}:{line}: {cause}", path.display())
    }
}

impl Suite {
    /// The tests of the skills that the user asked about.
    pub fn load(library: &Library) -> Self {
        Self::load_for(library, &library.asked().collect::<Vec<_>>())
    }

    pub fn load_for(library: &Library, skills: &[SkillId]) -> Self {
        let owners = Owners::new(library);
        let is_first_copy =
            |id: &&SkillId| !matches!(library.entries[**id].status, Status::Duplicate { .. });
        let own = skills
            .par_iter()
            .filter(is_first_copy)
            .filter(|&&id| library.entries[id].owns_folder());
        let own = own.flat_map_iter(|&id| {
            let found = files::candidates(library.entries[id].folder()).into_iter();
            let found = found.filter(|(path, _)| !files::is_output(path, ""));
            found.map(move |(path, purpose)| Source::own(path, purpose, Some(id)))
        });
        let mut sources: Vec<_> = own.collect();
        sources.extend(beside(library, &owners, skills));
        let mut seen = FxHashSet::default();
        sources.retain(|it| seen.insert(real(&it.path)) || it.is_own);
        Self::read(&owners, sources).only(library, skills)
    }

    /// The tests in these files. A case that names no skill is `skill`'s, or else its file's namesake's.
    pub fn load_files(library: &Library, paths: &[PathBuf], skill: Option<SkillId>) -> Self {
        let owners = Owners::new(library);
        let source = |path: &PathBuf| {
            let path = library.scan.environment.cwd.join(path);
            let owner = skill.or_else(|| owners.of_path(path.ancestors().take(3).last()?, &path));
            Source { is_own: skill.is_some(), ..Source::own(path, Purpose::Triggers, owner) }
        };
        Self::read(&owners, paths.iter().map(source).collect())
    }

    /// A sentence for each file that had cases which were not run.
    pub fn notes(&self, library: &Library) -> Vec<String> {
        let note = |((path, cause), &count): (&(PathBuf, String), _)| {
            format!("{}: skipped {} {cause}", library.shorten(path), counted(count, "case"))
        };
        self.skipped.iter().map(note).collect()
    }

    fn read(owners: &Owners, sources: Vec<Source>) -> Self {
        let parsed: Vec<_> =
            sources.par_iter().map(|it| files::read(&it.path, it.purpose)).collect();
        let (mut suite, mut seen) = (Self::default(), FxHashSet::default());
        for (source, Parsed { cases, flaws, outcome_tests }) in sources.iter().zip(parsed) {
            let path = Arc::<Path>::from(&*source.path);
            let mut skip = |cause: String, count| {
                *suite.skipped.entry((source.path.clone(), cause)).or_default() += count;
            };
            if outcome_tests > 0 && !cases.is_empty() {
                skip("with no verdict on firing".into(), outcome_tests);
            }
            let mut claims = cases.iter().flat_map(|case| &case.claims);
            let is_routing = claims.any(|claim| matches!(claim, Claim::Winners(_)));
            for case in &cases {
                match source.tests(case, owners, is_routing) {
                    Ok(tests) => suite.tests.extend(tests.into_iter().filter_map(
                        |(skills, should_trigger)| {
                            let (skill, prompt) = (skills.first().copied(), case.prompt.clone());
                            // A repository may keep a copy of a skill's tests beside it.
                            let is_new = seen.insert((skill, prompt.clone(), should_trigger));
                            let alternatives = skills.into_iter().skip(1).collect();
                            let origin = Some((path.clone(), case.line));
                            (is_new || source.is_own).then_some(Test {
                                skill,
                                alternatives,
                                prompt,
                                should_trigger,
                                origin,
                            })
                        },
                    )),
                    Err(cause) if source.is_covered => skip(cause, 1),
                    Err(_) => {}
                }
            }
            let flaws = flaws.into_iter().filter(|_| source.is_covered || source.owner.is_some());
            suite.faults.extend(flaws.map(|flaw| Fault {
                skill: source.owner,
                path: source.path.clone(),
                line: flaw.line,
                cause: flaw.cause,
            }));
        }
        suite.tests.sort_by_key(|test| (test.skill.is_none(), test.skill));
        suite
    }

    /// A test or a fault of no one skill stays only if all the skills are wanted.
    fn only(mut self, library: &Library, skills: &[SkillId]) -> Self {
        let wanted: FxHashSet<_> = skills.iter().collect();
        let is_all = library.asked().all(|id| wanted.contains(&id));
        self.tests.retain(|it| it.skill.map_or(is_all, |id| wanted.contains(&id)));
        self.faults.retain(|it| it.skill.is_none_or(|id| wanted.contains(&id)));
        self
    }
}
