//! The example skills, unpacked into a scratch folder that goes when the program ends.

use std::fs;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::agent::{Agent, Assumptions, Environment, Source};
use crate::library::Library;

macro_rules! examples {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../assets/examples/", $path)))),*] };
}

const EXAMPLES: &[(&str, &str)] = examples! {
    "article-workflow/SKILL.md"
    "article-workflow/evals/trigger_eval.json"
    "article-workflow/workflow/step01-init.md"
    "article-workflow/workflow/step02-outline.md"
    "article-workflow/workflow/step03-draft.md"
    "article-workflow/workflow/step04-polish.md"
    "commit-message/SKILL.md"
    "deploy/SKILL.md"
    "hugo-publisher/SKILL.md"
    "hugo-publisher/evals/trigger_eval.json"
    "hugo-publisher/references/front-matter.md"
    "hugo-publisher/scripts/check-post.sh"
    "pdf/SKILL.md"
    "pdf/evals/trigger_eval.json"
    "pdf/forms.md"
    "python-naming/SKILL.md"
    "python-naming/evals/trigger_eval.json"
    "release-post/SKILL.md"
    "team-helper/SKILL.md"
    "team-helper/evals/trigger_eval.json"
    "word-documents/SKILL.md"
};

pub struct Demo {
    pub folder: TempDir,
}

impl Demo {
    pub fn unpack() -> Result<Self> {
        let temporary = crate::base::disk::real(&std::env::temp_dir());
        let folder = tempfile::Builder::new().prefix("skilltui-demo-").tempdir_in(temporary);
        let folder = folder.context("can't make a scratch folder for the examples")?;
        let environment = Environment::sandboxed(folder.path());
        fs::create_dir_all(&environment.cwd)?;
        let [skills, shared] =
            [".claude", ".agents"].map(|it| environment.home.join(it).join("skills"));
        write_examples(&skills)?;
        fs::create_dir(environment.home.join(".agents"))?;
        // The other agents find the same files through a link, as with most installers.
        #[cfg(unix)]
        std::os::unix::fs::symlink(&skills, shared)?;
        // Windows lets few users make one.
        #[cfg(not(unix))]
        write_examples(&shared)?;
        Ok(Self { folder })
    }

    pub fn library(&self, agent: &'static dyn Agent, assumptions: Assumptions) -> Result<Library> {
        Library::load(
            agent,
            Environment::sandboxed(self.folder.path()),
            Source::default(),
            assumptions,
        )
    }
}

fn write_examples(folder: &std::path::Path) -> std::io::Result<()> {
    EXAMPLES.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_file_is_built_in() {
        let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples"));
        let count = files.into_iter().flatten().filter(|it| it.file_type().is_file()).count();
        assert_eq!(count, super::EXAMPLES.len());
    }
}
