//! Tells which tests a change to the listing can turn, so that only those are read again.

use rustc_hash::FxHashSet;

use super::case::Test;
use crate::agent::Status;
use crate::analysis::tester::Tester;
use crate::library::Library;

pub struct ChangedLines<'t> {
    testers: [&'t Tester; 2],
    /// The skills that compete by another line, under another condition, or on only one side.
    names: FxHashSet<&'t str>,
}

#[derive(PartialEq, Eq, Hash)]
struct Line<'l> {
    name: &'l str,
    label: &'l str,
    text: &'l str,
    status: &'static str,
    patterns: &'l [String],
}

fn lines(library: &Library) -> FxHashSet<Line<'_>> {
    let competes = |status: &Status| status.is_in_listing() || *status == Status::Conditional;
    let own = library.entries.iter().filter(|entry| competes(&entry.status)).map(|it| Line {
        name: &it.name,
        label: &it.label,
        text: it.sent_description(),
        status: it.status.label(),
        patterns: it.condition.as_ref().map_or(&[], |it| &it.patterns),
    });
    let bundled = library.bundled.iter().filter(|it| it.status.is_in_listing()).filter_map(|it| {
        let (name, text, status) = (&*it.name, it.text.as_deref()?, it.status.label());
        Some(Line { name, label: name, text, status, patterns: &[] })
    });
    own.chain(bundled).collect()
}

impl<'t> ChangedLines<'t> {
    pub fn between(before: &'t Tester, after: &'t Tester) -> Self {
        let [old, new] = [before, after].map(|tester| lines(&tester.library));
        let names: FxHashSet<_> = old.symmetric_difference(&new).map(|line| line.name).collect();
        if !names.is_empty() {
            before.warm();
            after.warm();
        }
        Self { testers: [after, before], names }
    }

    /// Whether a changed skill has a chance of this test's prompt, on either side.
    pub fn affects(&self, Test { prompt, .. }: &Test) -> bool {
        let [after, before] = self.testers.map(|tester| {
            let library = &tester.library;
            let calls = library.calls(prompt).into_iter();
            calls.map(|call| call.target.ok().map(|it| library.name_of(it))).collect::<Vec<_>>()
        });
        // Whether a skill can be called is no part of its line.
        if !after.is_empty() || !before.is_empty() {
            return after != before;
        }
        let may_read = |tester: &&Tester| {
            tester.may_read(prompt, |skill| self.names.contains(tester.library.name_of(skill)))
        };
        !self.names.is_empty() && self.testers.iter().any(may_read)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;
    use crate::agent::{DEFAULT_AGENT, Environment};
    use crate::analysis::Monitor;

    /// A name, a description and a prompt. With the bundled skills, they are more than a shortlist holds.
    const SKILLS: [[&str; 3]; 12] = [
        ["pdf", "Merge, split and fill in PDF files.", "/pdf join these two"],
        ["scans", "Read the text of scanned PDF pages.", "what does this scanned PDF say"],
        ["trip", "Plan a trip: flights, hotels and itineraries.", "find me a hotel in Rome"],
        ["visa", "Check which visa a journey needs.", "do I need a visa for my trip to Japan"],
        ["notes", "Write release notes from merged pull requests.", "draft the changelog for 2.0"],
        ["commit", "Write a commit message and commit the changes.", "commit what I have staged"],
        ["sql", "Write and speed up SQL queries.", "why is the query in report.sql slow"],
        ["migrate", "Change a database's schema safely.", "add a column in schema.sql"],
        ["recipes", "Find recipes and plan dinner menus.", "what can I cook tonight"],
        ["weekly", "撰写工作周报和月报。", "帮我写这周的周报"],
        ["slides", "制作演示文稿和幻灯片。", "把这份周报做成幻灯片"],
        ["tax", "Prepare an income tax return.", "fill in this tax form"],
    ];
    /// A line elsewhere in the listing moves any score a little, through the rarity of its words, and so can tip a tie.
    const NOISE: f32 = 0.05;

    fn file(description: &str, field: &str) -> String {
        format!("---\ndescription: \"{description}\"\n{field}\n---\n")
    }

    #[test]
    fn a_test_that_is_passed_over_has_the_result_of_a_full_rerun() {
        let root = tempfile::tempdir().unwrap();
        for [name, description, _] in SKILLS {
            let folder = root.path().join("home/.claude/skills").join(name);
            std::fs::create_dir_all(&folder).unwrap();
            let field = if name == "sql" { "paths: report.sql" } else { "" };
            std::fs::write(folder.join("SKILL.md"), file(description, field)).unwrap();
        }
        let environment = Environment::sandboxed(root.path());
        let library =
            Library::load(DEFAULT_AGENT, environment, Default::default(), Default::default());
        let saved = Tester::new(Arc::new(library.unwrap()));
        let id = |at: usize| saved.library.find(SKILLS[at][0]).unwrap();
        let tests: Vec<_> =
            (0..SKILLS.len()).map(|at| Test::new(id(at), SKILLS[at][2], true)).collect();
        let before = saved.run(&tests, Monitor::none()).unwrap();
        let passed_over = |edits: &[(usize, String)]| {
            let first = saved.for_library(saved.library.clone());
            let draft =
                edits.iter().fold(first, |it, (at, text)| it.with_draft(id(*at), text.clone()));
            let changed = ChangedLines::between(&saved, &draft);
            let skipped: Vec<_> = before.iter().filter(|it| !changed.affects(&it.test)).collect();
            for then in &skipped {
                let now = draft.run_one(&then.test);
                let is_close = (now.score - then.score).abs() < NOISE;
                let is_near_tie = then.score > 0.25 && then.score < 0.5 + NOISE;
                assert!(is_close && (now.fired == then.fired || is_near_tie), "{then:?} {now:?}");
            }
            skipped.len()
        };

        // Neither of these changes a line.
        assert_eq!(
            passed_over(&[(0, file(SKILLS[0][1], "user-invocable: false"))]),
            tests.len() - 1
        );
        assert!(passed_over(&[(6, file(SKILLS[6][1], "paths: schema.sql"))]) < tests.len());
        let fields = vec!["", "", "", "disable-model-invocation: true", "paths: \"*.sql\""];
        let skill = || 0..SKILLS.len();
        let edit = (skill(), skill(), 0..4, prop::sample::select(fields)).prop_map(
            |(at, other, kind, field)| {
                let (own, [_, theirs, prompt]) = (SKILLS[at][1], SKILLS[other]);
                let description = match kind {
                    0 => "Helps with stuff.".into(),
                    1 => format!("{own} {theirs}"),
                    2 => format!("{own} Use when the user says: {prompt}"),
                    _ => format!("{own} Do not use to: {theirs}"),
                };
                (at, file(&description, field))
            },
        );
        let config = Config {
            cases: 12,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let check = |edits: Vec<_>| {
            prop_assert!(passed_over(&edits) > 0);
            Ok(())
        };
        TestRunner::new(config).run(&prop::collection::vec(edit, 1..3), check).unwrap();
    }
}
