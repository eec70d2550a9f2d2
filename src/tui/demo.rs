//! The example skills, unpacked into a scratch folder that goes when the program ends.

use std::fs;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::agent::claude::{Assumptions, Environment, Library, Source};
use crate::skill::Extent;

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
        for (path, text) in EXAMPLES {
            let path = environment.config.join("skills").join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
        Ok(Self { folder })
    }

    pub fn library(&self, assumptions: Assumptions) -> Result<Library> {
        let source = Source { extent: Extent::Head, ..Source::default() };
        Library::load(Environment::sandboxed(self.folder.path()), source, assumptions)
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
