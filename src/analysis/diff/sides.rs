//! The two libraries that are compared, read by the same rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::export::Export;
use super::git::Repository;
use crate::agent::{Environment, Source};
use crate::analysis::expectations;
use crate::analysis::tester::Tester;
use crate::base::disk::real;
use crate::library::Library;

pub struct Side {
    pub library: Arc<Library>,
    /// For the listing without its budget, which is compared apart. Who loses to a budget depends
    /// on each user's habits, so it would turn tests at random.
    pub tester: Tester,
}

pub struct Sides {
    pub before: Side,
    pub after: Side,
    pub export: Export,
    pub commit: String,
}

impl Side {
    fn load(like: &Library, environment: Environment, paths: Vec<PathBuf>) -> Result<Self> {
        let source = Source { paths, with_installed: like.scan.source.with_installed };
        let library =
            Library::load(like.scan.agent, environment, source, like.assumptions.clone())?;
        let tester = Tester::new(Arc::new(library.assuming(|it| it.ignore_budget = true)));
        Ok(Self { library: Arc::new(library), tester })
    }

    fn is_empty(&self) -> bool {
        self.library.asked().next().is_none()
    }
}

/// The library's PATHs, or else the working directory, and the repository that holds them.
pub fn locate(library: &Library) -> Result<(Repository, Vec<PathBuf>)> {
    let (cwd, given) = (&library.scan.environment.cwd, &library.scan.source.paths);
    let mut paths: Vec<_> = given.iter().map(|path| real(&cwd.join(path))).collect();
    paths.extend(given.is_empty().then(|| real(cwd)));
    let repository = Repository::around(&paths[0])
        .with_context(|| format!("{} is not in a git repository", paths[0].display()))?;
    let is_inside = |path: &PathBuf| path.starts_with(&repository.root);
    ensure!(paths.iter().all(is_inside), "the PATHs are not all in one git repository");
    Ok((repository, paths))
}

impl Sides {
    /// `like` gives the agent, the PATHs and the assumptions.
    pub fn load(like: &Library, revision: &str) -> Result<Self> {
        let (repository, mut paths) = locate(like)?;
        let commit = repository.commit(revision)?;
        let export = Export::of(&repository, &commit)?;
        let here = Environment::clone(&like.scan.environment);
        loop {
            let sides = Self::at(like, &here, &paths, &export)?;
            let has_skills = !sides.0.is_empty() || !sides.1.is_empty();
            if !has_skills && like.scan.source.paths.is_empty() && paths[0] != repository.root {
                paths = vec![repository.root.clone()];
                continue;
            }
            ensure!(
                has_skills,
                "found no skills in {}, now or at {revision}; give their folder as a PATH",
                paths[0].display()
            );
            return Ok(Self { before: sides.0, after: sides.1, export, commit });
        }
    }

    fn at(
        like: &Library,
        here: &Environment,
        paths: &[PathBuf],
        export: &Export,
    ) -> Result<(Side, Side)> {
        let after = Side::load(like, here.clone(), paths.to_vec())?;
        // What is not committed, and the rules of the comparison, must not pass for a change.
        let is_local = |file: &PathBuf| {
            file.file_name().is_some_and(|name| name.to_string_lossy().contains(".local."))
                && !export.place_of(file).exists()
        };
        let local = after.library.settings_files().into_iter().filter(is_local);
        for file in local.chain(expectations::files(&after.library)) {
            export.share(&file)?;
        }
        let mut then = here.clone();
        then.cwd = export.place_of(&real(&here.cwd));
        for root in [&mut then.repository, &mut then.main_checkout].into_iter().flatten() {
            *root = export.place_of(&real(root));
        }
        let old = paths.iter().map(|path| export.place_of(path)).filter(|path| path.exists());
        let mut old: Vec<_> = old.collect();
        if old.is_empty() {
            // No PATH at all would mean the installed skills, and this folder is empty.
            old.push(export.root.join(Path::new(".git")));
        }
        Ok((Side::load(like, then, old)?, after))
    }
}
