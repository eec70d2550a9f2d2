//! Each fault beside its valid look-alikes, and the properties of every fix.

mod bundled;
mod frontmatter;
mod properties;
mod usefulness;

use std::fs;
use std::sync::Arc;

use super::*;
use crate::agent::{Assumptions, Environment, Source};

/// A library of one personal skill, `demo`, whose SKILL.md is tried with many texts.
struct Bench {
    library: Library,
    _root: tempfile::TempDir,
}

const SOUND: &str = "---\nname: demo\ndescription: Fills PDF forms. Use when asked to.\n---\n";

impl Bench {
    /// `files` are beside SKILL.md.
    fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [("SKILL.md", SOUND)].iter().chain(files) {
            let path = root.path().join("home/.claude/skills/demo").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let environment = Environment::sandboxed(root.path());
        let library = Library::load(
            crate::agent::DEFAULT_AGENT,
            environment,
            Source::default(),
            Assumptions::default(),
        );
        Self { library: library.unwrap(), _root: root }
    }

    fn id(&self) -> SkillId {
        self.library.find("demo").unwrap()
    }

    fn with(&self, text: &str) -> Library {
        self.library.with_draft(self.id(), text.into())
    }

    fn check(&self, text: &str) -> Vec<Diagnostic> {
        check(&Tester::new(Arc::new(self.with(text))), &Options::default())
    }

    fn rules(&self, text: &str) -> Vec<&'static str> {
        self.check(text).iter().map(|found| found.rule.name).collect()
    }

    fn errors(&self, text: &str) -> Vec<&'static str> {
        let errors = self.check(text).into_iter().filter(|f| f.severity() == Severity::Error);
        errors.map(|found| found.rule.name).collect()
    }

    fn fixed(&self, text: &str, most: Safety) -> String {
        match plan(&self.with(text), &Options::default(), most).first().map(|(_, fix)| &fix.action)
        {
            Some(Action::Edit(patch)) => patch.applied(),
            _ => text.to_owned(),
        }
    }

    /// What the listing says of it.
    fn listed(&self, text: &str) -> String {
        self.with(text).entries[0].reading.description.clone()
    }
}

fn file(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody\n")
}

fn described(source: &str) -> String {
    file(&format!("name: demo\ndescription: {source}"))
}

fn with_body(body: &str) -> String {
    format!("{SOUND}{body}\n")
}

#[test]
fn rules_have_distinct_names_and_the_nearest_is_offered() {
    let names: std::collections::HashSet<_> = Rule::all().iter().map(|rule| rule.name).collect();
    assert_eq!(names.len(), Rule::all().len());
    assert!(Rule::named("cut-at-hsah").unwrap_err().contains("did you mean `cut-at-hash`"));
}
