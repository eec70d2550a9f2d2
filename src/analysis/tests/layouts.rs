//! Every layout, read from disk as a user's would be.

use std::fs;

use super::Suite;
use crate::agent::{DEFAULT_AGENT, Environment, Source};
use crate::library::Library;

/// The tests of a project with the skills `notes` and `pdf`, as `claim: prompt`, and then its faults.
fn load(files: &[(&str, &str)], path: &str) -> Vec<String> {
    let root = tempfile::tempdir().unwrap();
    let skill = "---\ndescription: Does one thing.\n---\n";
    for (name, text) in
        [("skills/notes/SKILL.md", skill), ("skills/pdf/SKILL.md", skill)].iter().chain(files)
    {
        let file = root.path().join("project").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let source = Source { paths: vec![path.into()], with_installed: false };
    let environment = Environment::sandboxed(root.path());
    let library = Library::load(DEFAULT_AGENT, environment, source, Default::default()).unwrap();
    let suite = Suite::load(&library);
    let tests = suite.tests.iter().map(|it| format!("{}: {}", it.claim(&library), it.prompt));
    tests
        .chain(suite.faults.iter().map(|it| format!("line {}: {:.22}", it.line, it.cause)))
        .collect()
}

const PAIR: [&str; 2] = ["notes should fire: a", "notes should not fire: 乙"];
const LIST: &str =
    r#"[{"query": "a", "should_trigger": true}, {"query": "乙", "should_trigger": false}]"#;

#[test]
fn tests_are_found_in_and_beside_a_skill() {
    for name in [
        "skills/notes/evals/trigger_eval.json",
        "skills/notes/eval/anything.json",
        "skills/notes/trigger-tests.json",
        "skills/notes/eval_queries.json",
        "skills/notes/tests/cases/first.yml",
        "evals/triggers/notes.json",
        "notes-workspace/trigger-eval.json",
        "testing/notes/trigger-eval.json",
        "tests/trigger_evals_notes.yaml",
        ".github/evals/notes.triggers.json",
    ] {
        assert_eq!(load(&[(name, LIST)], "."), PAIR, "{name}");
        assert_eq!(load(&[(name, LIST)], "skills/notes"), PAIR, "{name}");
        assert_eq!(load(&[(name, LIST)], "skills/pdf"), [""; 0], "{name}");
    }
}

#[test]
fn keys_and_formats_give_the_same_tests() {
    for (ending, text) in [
        ("json", r#"{"should_trigger": ["a"], "should_not_trigger": ["乙"]}"#),
        ("json", r#"{"positive": [{"prompt": "a"}], "negative": [{"prompt": "乙"}]}"#),
        (
            "json",
            r#"{"queries": [{"query": "a", "shouldActivate": "Yes"}, {"input": "乙", "should-not-fire": 1}]}"#,
        ),
        (
            "json",
            r#"{"skill": "old", "evals": [{"prompt": "a", "expected": "trigger"}, {"prompt": "x", "expected_output": "y"}, {"prompt": "乙", "expected": "no_trigger"}]}"#,
        ),
        (
            "jsonl",
            "\u{feff}{\"prompt\": \"a\", \"expected_skill\": \"kit:notes\"}\r\n\r\n{\"prompt\": \"乙\", \"expected_skill\": null}",
        ),
        (
            "yaml",
            "triggers:\n  should_trigger_prompts: [a]\n  should_not_trigger_prompts:\n    - 乙\n",
        ),
        (
            "yaml",
            "- should_trigger: true\n  queries: [a]\n---\nprompt: 乙\nexpect: {should_trigger: no}\n",
        ),
    ] {
        assert_eq!(
            load(&[(&format!("skills/notes/evals/evals.{ending}"), text)], "."),
            PAIR,
            "{text}"
        );
    }
}

#[test]
fn one_file_serves_a_library() {
    let routing = "- {prompt: a, expected_skill: pdf, forbidden_skills: [notes]}\n- {prompt: b, expected_skill: none}\n\
        - {prompt: c, expected_skill: gone}\n- {prompt: d, skill: notes, should_trigger: true}";
    let all = [
        "notes should not fire: a",
        "notes should fire: d",
        "pdf should fire: a",
        "no skill should fire: b",
    ];
    assert_eq!(load(&[("evals/routing.yaml", routing)], "."), all);
    let named = "- {prompt: a, expected_skill: notes, should_trigger: true}\n\
        - {prompt: 乙, expected_skill: notes, should_trigger: false}\n- {prompt: b, should_trigger: false}";
    assert_eq!(load(&[("evals/routing.yaml", named)], "."), [PAIR[0], PAIR[1], all[3]]);
    let lists =
        [("evals/notes/positive.yaml", "- a"), ("evals/notes/should_not_fire.yaml", "- 乙")];
    assert_eq!(load(&lists, "."), PAIR);
    let keyed = r#"{"notes": {"should_trigger": ["a"], "should_not_trigger": ["乙"]}}"#;
    assert_eq!(load(&[("tests/triggers.json", keyed)], "."), PAIR);
}

#[test]
fn plugin_eval_graders_name_their_skill() {
    let files = [
        ("evals/one/prompt.md", "---\r\nruns: 3\r\n---\r\na\r\n"),
        (
            "evals/one/graders/fired.md",
            "---\ntype: tool_used\ntool: Skill\ninput_match: '\"skill\"\\s*:\\s*\"notes\"'\n---\n",
        ),
        ("evals/one/graders/good.md", "---\ntype: llm\n---\nIs it good?"),
        (
            "evals/two/case.yaml",
            "execution: {prompt: 乙}\ngraders:\n- {type: tool_used, tool: Skill, input_match: notes, min: 0, max: 0}",
        ),
        (
            "evals/work/case.yaml",
            "execution: {prompt: c}\ngraders:\n- {type: tool_used, tool: Bash}",
        ),
    ];
    assert_eq!(load(&files, "."), PAIR);
}

#[test]
fn a_bad_file_line_or_case_costs_only_itself() {
    let lines = "{\"query\": \"a\", \"should_trigger\": true}\n{oops\n{\"query\": \"b\", \"shuold_trigger\": true}";
    let files = [("skills/notes/evals/a.jsonl", lines), ("skills/pdf/evals/triggers.json", "[\n{")];
    let all = [
        PAIR[0],
        "line 2: it is not JSON: key mu",
        "line 3: case 3: its \"should_tr",
        "line 2: it is not JSON: EOF wh",
    ];
    assert_eq!(load(&files, "."), all);
}

#[test]
fn other_data_is_left_alone() {
    let files = [
        ("skills/notes/evals/trigger-results.json", LIST),
        ("skills/notes/evals/broken-fixture.json", "{"),
        ("skills/notes/tests/sentiment.json", r#"[{"text": "a", "expected": true}]"#),
        ("skills/notes/assets/triggers.yaml", "triggers: [push]"),
        ("notes-workspace/iteration-1/trigger-eval.json", LIST),
    ];
    assert_eq!(load(&files, "."), [""; 0]);
}

#[test]
fn a_list_under_the_wrong_extension_is_read_and_a_full_width_mark_is_named() {
    let spread = LIST.replace(", {", ",\n{");
    assert_eq!(load(&[("skills/notes/evals/triggers.jsonl", &spread)], "."), PAIR);
    let typed = LIST.replace(", {", "，{");
    assert_eq!(
        load(&[("skills/notes/evals/triggers.json", &typed)], "."),
        ["line 1: it is not JSON: `，` is"]
    );
}
