//! Plans for made-up homes, written to disk and read back.

use std::fs;
use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::{Basis, FitReport, Wishes};
use crate::agent::{DEFAULT_AGENT, Environment, Status};
use crate::analysis::Monitor;
use crate::analysis::tester::Tester;
use crate::library::Library;
use crate::ops::Plan;

const PDF: &str = "Merge, split and fill in PDF files. Use when the user mentions a PDF document.";
const TRIP: &str =
    "Plan a trip: flights, hotels and itineraries. Use when the user plans travel or a holiday.";
const PDF_PROMPTS: [&str; 3] =
    ["merge these two PDF files", "split this pdf into pages", "fill in this PDF form"];
const TRIP_PROMPTS: [&str; 3] = [
    "plan a trip to Rome with flights and hotels",
    "make an itinerary for my holiday in Japan",
    "plan my travel to Oslo and find a hotel",
];

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::create_dir(home.0.path().join("project")).unwrap();
        home
    }

    fn write(&self, path: &str, text: impl ToString) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.to_string()).unwrap();
    }

    /// `root` holds the folder `skills`.
    fn skill(&self, root: &str, name: &str, description: &str) {
        self.write(
            &format!("{root}/skills/{name}/SKILL.md"),
            format!("---\ndescription: {description}\n---\n{description}\n"),
        );
    }

    fn personal(&self, name: &str, description: &str, prompts: &[&str]) {
        self.skill("home/.claude", name, description);
        let cases = prompts.iter().map(|it| json!({"query": it, "should_trigger": true}));
        self.write(
            &format!("home/.claude/skills/{name}/evals/trigger_eval.json"),
            cases.collect::<Value>(),
        );
    }

    /// Returns its root.
    fn plugin(&self, name: &str) -> String {
        let root = format!("home/.claude/skills/{name}");
        self.write(&format!("{root}/.claude-plugin/plugin.json"), json!({"name": name}));
        root
    }

    /// Without the bundled skills.
    fn budget(&self, columns: usize) {
        let off = json!({"plugin-authoring": "off", "init": "off", "security-review": "off"});
        let env = json!({"SLASH_COMMAND_TOOL_CHAR_BUDGET": columns.to_string()});
        self.write(
            "home/.claude/settings.json",
            json!({"env": env, "disableBundledSkills": true, "skillOverrides": off}),
        );
    }

    /// A session that is offered every skill on `idle` prompts, and then chooses one for each of `uses`.
    fn session(&self, idle: usize, uses: &[(&str, &str)]) {
        let at = crate::analysis::history::timestamp(std::time::SystemTime::now());
        let listing = self.library().lines().collect::<Vec<_>>().join("\n");
        let mut rows = vec![
            json!({"type": "attachment", "timestamp": at, "attachment": {"type": "skill_listing", "content": listing}}),
        ];
        let row = |kind, content: Value| json!({"type": kind, "timestamp": at, "message": {"content": content}});
        rows.extend((0..idle).map(|number| row("user", format!("question {number}").into())));
        for (skill, prompt) in uses {
            let call = json!([{"type": "tool_use", "id": prompt, "name": "Skill", "input": {"skill": skill}}]);
            rows.extend([row("user", (*prompt).into()), row("assistant", call)]);
        }
        self.write(
            "home/.claude/projects/p/s.jsonl",
            rows.iter().map(|it| format!("{it}\n")).collect::<String>(),
        );
    }

    fn library(&self) -> Arc<Library> {
        let environment = Environment::sandboxed(self.0.path());
        Arc::new(
            Library::load(DEFAULT_AGENT, environment, Default::default(), Default::default())
                .unwrap(),
        )
    }

    fn fit(&self, wishes: &Wishes) -> FitReport {
        let library = self.library();
        let session = library.claude(FitReport::FEATURE).unwrap();
        FitReport::of(&Tester::new(library), &session, None, wishes, Monitor::none()).unwrap()
    }

    fn steps(&self, may_raise: bool) -> Vec<String> {
        let steps = self.fit(&Wishes { may_raise, ..Wishes::default() }).steps;
        steps
            .iter()
            .map(|it| format!("{} {} ({})", it.action(), it.subject(), it.basis.id()))
            .collect()
    }
}

#[test]
fn a_name_that_wins_its_tests_goes_before_a_longer_description() {
    let home = Home::new();
    home.personal("pdf", PDF, &PDF_PROMPTS);
    home.personal("zq", TRIP, &TRIP_PROMPTS);
    home.budget(130);
    assert_eq!(home.steps(true), ["name-only pdf (name-wins)"]);
    home.budget(40);
    assert_eq!(home.steps(true), ["raise the budget (raise)", "name-only pdf (name-wins)"]);
    assert_eq!(home.steps(false), ["name-only pdf (name-wins)", "name-only zq (loss)"]);
}

#[test]
fn past_prompts_count_as_tests() {
    let home = Home::new();
    home.personal("pdf", PDF, &[]);
    home.personal("zq", TRIP, &[]);
    home.budget(130);
    let few = PDF_PROMPTS.map(|prompt| ("pdf", prompt));
    home.session(0, &few);
    assert_eq!(home.steps(true), ["raise the budget (raise)"]);
    let more =
        ["rotate the pages of this PDF", "combine my PDF files", "extract a page from this pdf"];
    home.session(0, &[few, more.map(|prompt| ("pdf", prompt))].concat());
    assert_eq!(home.steps(true), ["name-only pdf (name-wins)"]);
}

#[test]
fn without_evidence_the_budget_rises_or_the_step_is_called_a_guess() {
    let home = Home::new();
    home.personal("pdf", PDF, &[]);
    home.personal("zq", TRIP, &[]);
    home.budget(130);
    assert_eq!(home.steps(true), ["raise the budget (raise)"]);
    assert_eq!(home.steps(false), ["name-only pdf (guess)"]);
    home.session(3, &[]);
    assert_eq!(home.steps(true), ["raise the budget (raise)"]);
    home.session(30, &[("pdf", PDF_PROMPTS[0])]);
    assert_eq!(home.steps(true), ["name-only zq (unused)"]);
}

#[test]
fn of_two_copies_the_used_one_stays() {
    let home = Home::new();
    home.personal("a-copy", PDF, &[]);
    home.personal("b-copy", PDF, &[]);
    home.budget(130);
    home.session(0, &[("b-copy", PDF_PROMPTS[0])]);
    assert_eq!(home.steps(true), ["hide a-copy (duplicate)"]);
}

#[test]
fn an_unused_plugin_goes_unless_it_brings_more_than_skills() {
    let home = Home::new();
    home.personal("pdf", PDF, &[]);
    let root = home.plugin("travel");
    home.skill(&root, "trip", TRIP);
    home.budget(110);
    home.session(30, &[("pdf", PDF_PROMPTS[0])]);
    assert_eq!(home.steps(true), ["plugin off travel@skills-dir (unused)"]);
    home.write(&format!("{root}/.mcp.json"), "{}");
    let report = home.fit(&Wishes::default());
    assert_eq!(report.steps.iter().map(|it| it.basis).collect::<Vec<_>>(), [Basis::Raise]);
    assert!(report.notes.concat().contains("its MCP servers"));
}

#[test]
fn a_plan_that_cannot_fit_does_no_needless_harm() {
    let home = Home::new();
    home.skill("project/.claude", "own", PDF);
    home.personal("zq", TRIP, &[]);
    home.budget(30);
    home.write(
        "managed/managed-settings.json",
        json!({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "30"}}),
    );
    let report = home.fit(&Wishes::default());
    assert!(report.steps.is_empty() && !report.fits());
    assert!(report.notes[0].contains("can't be raised"), "{:?}", report.notes);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Aliased,
    Used,
    Kept,
    Preloaded,
    Project,
    InPlugin,
    NameOnly,
    Copy,
}

fn skills() -> impl Strategy<Value = Vec<(Role, usize, bool)>> {
    use Role::*;
    let roles = vec![
        Plain, Plain, Plain, Aliased, Used, Kept, Preloaded, Project, InPlugin, InPlugin, NameOnly,
        Copy,
    ];
    prop::collection::vec((prop::sample::select(roles), 1..40_usize, any::<bool>()), 1..14)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_written_plan_is_the_predicted_one_and_spares_what_it_must(
        skills in skills(),
        columns in 60..4_000_usize,
        (may_raise, has_history, by_fraction) in any::<(bool, bool, bool)>(),
    ) {
        let (home, mut wishes) = (Home::new(), Wishes { may_raise, ..Wishes::default() });
        let (mut usage, mut overrides, mut preloaded) = (Map::new(), Map::new(), Vec::new());
        for (number, &(role, length, is_chinese)) in skills.iter().enumerate() {
            let (name, text) = (format!("s{number}"), if is_chinese { "整理会议纪要" } else { "some words " }.repeat(length));
            match role {
                Role::Project => home.skill("project/.claude", &name, &text),
                Role::InPlugin => home.skill(&home.plugin(&format!("p{}", number % 2)), &name, &text),
                Role::Aliased => home.skill("home/.claude", &name, &format!("{text}\nname: other-{name}")),
                Role::Copy => home.skill("home/.claude", &name, PDF),
                _ => home.skill("home/.claude", &name, &format!("{name} {text}")),
            }
            match role {
                Role::Used => usage.extend([(name, json!({"usageCount": 3, "lastUsedAt": 0}))]),
                Role::Kept => wishes.kept.extend([name]),
                Role::Preloaded => preloaded.push(name),
                Role::NameOnly => overrides.extend([(name, "name-only".into())]),
                _ => {}
            }
        }
        match by_fraction {
            true => home.write("home/.claude/settings.json", json!({"skillListingBudgetFraction": columns as f64 / 3e6})),
            false => home.budget(columns),
        }
        home.write("home/.claude.json", json!({"skillUsage": usage}));
        home.write("project/.claude/settings.json", json!({"skillOverrides": overrides}));
        home.write("project/.claude/agents/a.md", format!("---\nname: a\nskills: [{}]\n---\nGo.", preloaded.join(", ")));
        if has_history {
            home.session(25, &[]);
        }

        let report = home.fit(&wishes);
        let is_fixed = |role| matches!(role, Role::Kept | Role::Project | Role::InPlugin | Role::Used | Role::Preloaded | Role::Copy);
        prop_assert!(report.fits() || (!may_raise && skills.iter().any(|it| is_fixed(it.0))));
        prop_assert!(may_raise || report.steps.iter().all(|it| it.basis != Basis::Raise));
        if report.steps.is_empty() {
            return Ok(());
        }
        let undo = Plan::new(&report.before).configure(&report.changes(), wishes.target).unwrap().apply().unwrap();
        let written = home.library();
        prop_assert_eq!(written.lines().collect::<Vec<_>>(), report.after.lines().collect::<Vec<_>>());
        prop_assert_eq!(written.over_budget(), report.after.over_budget());
        for entry in written.entries.iter().filter(|it| it.plugin().is_none()) {
            match skills[entry.name[1..].parse::<usize>().unwrap()].0 {
                Role::Kept | Role::Project => prop_assert!(matches!(entry.status, Status::Listed | Status::Dropped)),
                Role::Used | Role::Preloaded => prop_assert!(entry.status.is_in_listing()),
                _ => {}
            }
        }
        prop_assert!(!report.fits() || home.fit(&wishes).steps.is_empty());
        undo.apply().unwrap();
        prop_assert!(!home.0.path().join("project/.claude/settings.local.json").exists());
    }
}

#[test]
fn a_name_is_not_called_enough_while_some_tests_cannot_be_read() {
    let home = Home::new();
    home.personal("pdf", PDF, &PDF_PROMPTS);
    home.write("home/.claude/skills/pdf/evals/trigger_more.json", "[{");
    home.budget(40);
    assert_eq!(home.steps(true), ["raise the budget (raise)"]);
    let notes = home.fit(&Wishes::default()).notes;
    assert!(notes[0].contains("trigger_more.json:1, as it is not JSON"), "{notes:?}");
}
