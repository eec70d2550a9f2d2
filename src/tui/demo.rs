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
        let folder = tempfile::Builder::new().prefix("skilltui-demo-").tempdir();
        let folder = folder.context("can't make a scratch folder for the examples")?;
        let environment = Environment::sandboxed(folder.path());
        fs::create_dir_all(&environment.cwd)?;
        let skills = environment.home.join(".claude/skills");
        for (path, text) in EXAMPLES {
            let path = skills.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
        // The other agents find the same files through a link, as with most installers.
        #[cfg(unix)]
        {
            fs::create_dir(environment.home.join(".agents"))?;
            std::os::unix::fs::symlink(&skills, environment.home.join(".agents/skills"))?;
        }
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_file_is_built_in() {
        let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples"));
        let count = files.into_iter().flatten().filter(|it| it.file_type().is_file()).count();
        assert_eq!(count, super::EXAMPLES.len());
    }
}
