//! Any value written reads back equal, and nothing else moves.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use skilltui::agent::claude::{Frontmatter, Syntax};
use skilltui::agent::edit;
use skilltui::skill::written::{Typed, Written};

use crate::sandbox::Sandbox;
use skilltui::skill::splice;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Text made of what YAML and Claude Code treat specially.
pub fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "word|中文|😀| |  |\n|\r|\t|:|: | #|#|-|---|...|\"|'|\\|[|]|{|}|,|*|&|!|>|%|@|`|?|true|no|1.10|null|\u{1b}|\u{85}|\u{2028}|\u{feff}|\u{3000}|\0";
    let pieces: Vec<_> = pieces.split('|').chain(["|"]).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..10).prop_map(|pieces| pieces.concat())
}

const OLD_SPELLINGS: &[&str] = &[
    " plain",
    "",
    "   spaced",
    " \"double\"",
    " 'single'",
    " >-\n    folded\n    text",
    " |\n  literal\n\n  text",
    "\n  wrapped\n  below",
    " Use when: lenient",
    "\n  - a\n  - b",
    " 'It's broken'",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_value_reads_back_and_nothing_else_moves(
        value in awkward_text(),
        old in prop::sample::select(OLD_SPELLINGS),
        key in prop::sample::select(&["description", "custom"][..]),
        newline in prop::sample::select(&["\n", "\r\n"][..]),
        bom in prop::sample::select(&["", "\u{feff}"][..]),
    ) {
        let above = format!("{bom}---\n# top\nname:  'a'  # why\n\n{key}:").replace('\n', newline);
        let below = "\n# between\nmetadata:\n    k: [1,  2]\n---\n\nBody --- \n".replace('\n', newline);
        let text = [&*above, &old.replace('\n', newline), &below].concat();
        let edited = edit::set(&text, key, &Typed::Text(value.clone())).unwrap();
        prop_assert!(edited.starts_with(&above) && edited.ends_with(&below), "{edited:?}");
        let read = Frontmatter::read(&edited);
        prop_assert_eq!(&read.syntax, &Syntax::Valid);
        prop_assert_eq!(read.get(key).unwrap().to_string(), value.clone());
        let other_client: yaml_serde::Value = yaml_serde::from_str(&edited[read.range]).unwrap();
        prop_assert!(other_client[key].as_str().is_none_or(|text| text == value), "{edited:?}");
        prop_assert!(newline == "\n" || !edited.replace("\r\n", "").contains('\n'));
    }

    #[test]
    fn no_frontmatter_breaks_the_readers_or_the_editor(
        lines in prop::collection::vec((prop::sample::select(&["description:", "description: ", "name：", "  ", "x: ", "", "---"][..]), awkward_text()), 0..5),
        value in awkward_text(),
    ) {
        let lines: String = lines.iter().map(|(key, text)| format!("{key}{text}\n")).collect();
        let text = format!("---\n{lines}---\nBody\n");
        prop_assert_eq!(splice::with_head(&text, &splice::head(&text)), text.clone());
        let _ = edit::apply(&text, &splice::fields(&text));
        if let Ok(edited) = edit::set(&text, "description", &Typed::Text(value.clone())) {
            prop_assert_eq!(Frontmatter::read(&edited).get("description").unwrap().to_string(), value);
            let body = |text: &str| Written::find(text).map(|written| text[written.head.end..].to_owned());
            prop_assert!(body(&text).is_none() || body(&text) == body(&edited));
        }
    }
}

fn set(yaml: &str, key: &str, value: Typed) -> String {
    let edited = edit::set(&format!("---\n{yaml}\n---\n"), key, &value).unwrap();
    edited["---\n".len()..edited.len() - "\n---\n".len()].to_owned()
}

#[test]
fn style_and_comments_survive() {
    let text = |value: &str| Typed::Text(value.into());
    assert_eq!(
        set("description: old  # why", "description", text("new")),
        "description: new  # why"
    );
    assert_eq!(
        set("description: > # why\n    old", "description", text("a: b")),
        "description: >- # why\n    a: b"
    );
    assert_eq!(
        set("description: Fix #12", "description", text("Fix #13")),
        "description: \"Fix #13\""
    );
    assert_eq!(set("description：旧", "description", text("新")), "description: 新");
    assert_eq!(set("a: 1", "a", text("Use [it]:")), "a: \"Use [it]:\"");
    assert_eq!(set("a: 1", "user-invocable", text("false")), "a: 1\nuser-invocable: false");
    assert_eq!(
        set("a: 1", "metadata.version", text("1.10")),
        "a: 1\nmetadata:\n  version: \"1.10\""
    );
    assert_eq!(set("m:\n    a: 1\nz: 1", "m.b", text("x")), "m:\n    a: 1\n    b: x\nz: 1");
    assert_eq!(set("paths: x", "paths", Typed::Yaml("- a\n- b".into())), "paths:\n  - a\n  - b");
}

#[test]
fn a_form_adds_changes_and_removes() {
    let text = "---\nname: a\n# kept\nlicense: MIT\npaths: [x,  y]\n---\nBody";
    let mut form = splice::fields(text);
    form[1] = ("description".into(), Typed::Text("New".into()));
    assert_eq!(
        edit::apply(text, &form).unwrap(),
        "---\nname: a\n# kept\npaths: [x,  y]\ndescription: New\n---\nBody"
    );
}

#[test]
fn set_refuses_what_claude_code_would_not_read() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        (&b"---\ndescription: a\nx: 'It's'\n---\n"[..], "breaks on line"),
        (b"\n---\ndescription: a\n---\n", "line 1"),
        (b"---\ndescription: a\n ---\nBody\n\n---\nMore", "where `description` ends"),
        (b"---\ndescription: a---\n\n    code\n---\nMore", "where `description` ends"),
        (b"---\ndescription: \xd6\xd0\n---\n", "not UTF-8"),
    ] {
        let path = sandbox.write("home/.claude/skills/a/SKILL.md", content);
        let run = sandbox.run(&["set", "a", "description", "new"]);
        assert!(run.status == Some(2) && run.err.contains(cause), "{run:?}");
        assert_eq!(std::fs::read(path).unwrap(), content);
    }
}

#[test]
fn set_can_rename_the_folder_but_not_over_another() {
    let sandbox = Sandbox::new();
    let (first, _) = (sandbox.skill("a", "A"), sandbox.skill("b", "B"));
    let before = sandbox.read(&first);
    assert_eq!(sandbox.run(&["set", "a", "name", "b", "--rename"]).status, Some(2));
    assert_eq!(sandbox.read(&first), before);
    sandbox.out(&["set", "a", "name", "c", "--rename"]);
    sandbox.out(&["set", "c", "description", "--- cut? no"]);
    assert_eq!(sandbox.out(&["listing"]), "- b: B\n- c: --- cut? no\n");
}

#[test]
fn new_makes_a_listed_skill_and_never_overwrites() {
    let sandbox = Sandbox::new();
    let path = sandbox.out(&["new", "写作", "--description", "写文章: 公众号"]);
    assert_eq!(sandbox.out(&["listing"]), "- 写作: 写文章: 公众号\n");
    let before = sandbox.read(path.trim());
    for name in ["写作", "../up", "Has Space"] {
        assert_eq!(sandbox.run(&["new", name]).status, Some(2), "{name}");
    }
    assert_eq!(sandbox.read(path.trim()), before);
}

#[test]
fn switch_writes_only_its_key_and_names_a_file_that_overrides_it() {
    let sandbox = Sandbox::new();
    sandbox.skill("a", "A");
    let team = sandbox.write("project/.claude/settings.json", "{}");
    let local = sandbox.write("project/.claude/settings.local.json", "{\n\t\"x\" : 1.50\n}");
    sandbox.out(&["switch", "name-only", "a"]);
    assert_eq!(sandbox.out(&["listing"]), "- a\n");
    assert!(sandbox.read(&local).starts_with("{\n\t\"x\" : 1.50,\n\t\"skillOverrides\""));
    assert_eq!(sandbox.read(team), "{}");
    assert!(
        sandbox.out(&["switch", "off", "a", "--user"]).contains("settings.local.json overrides it")
    );

    sandbox.write("project/.claude/settings.local.json", "{,");
    assert!(sandbox.run(&["switch", "on", "a"]).err.contains("left alone"));
    assert_eq!(sandbox.read(local), "{,");
}

#[test]
fn set_warns_of_a_fault_that_the_new_value_brings_and_of_no_older_one() {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merges PDF files.");
    for (key, value, warning) in [
        ("context", "frok", "does not fork"),
        ("paths", "*.py，*.js", "full-width"),
        ("allowed_tools", "Read", "spell it `allowed-tools`"),
        ("license", "MIT", ""),
    ] {
        let run = sandbox.run(&["set", "pdf", key, value]);
        assert!(run.status == Some(0) && run.err.contains(warning), "{run:?}");
        assert_eq!(run.err.lines().count(), usize::from(!warning.is_empty()), "{run:?}");
    }
}

#[test]
fn switching_off_one_skill_that_a_subagent_preloads_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merges PDF files.");
    sandbox
        .write("project/.claude/agents/a.md", "---\nname: a\ndescription: A\nskills: pdf\n---\n");
    let run = sandbox.run(&["switch", "off", "pdf"]);
    assert!(run.status == Some(0) && run.err.contains("needs pdf"), "{run:?}");
}

#[test]
fn a_rename_takes_along_tests_in_every_format_and_place_or_names_them() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.git/HEAD", "");
    sandbox.write("project/.claude/skills/notes/SKILL.md", "---\ndescription: Takes notes.\n---\n");
    let files = |name: &str| {
        [
            ("evals/routing.yaml", format!("- prompt: /{name} of notes\r\n  expected_skill: '{name}' # notes\r\n")),
            ("evals/routing.jsonl", format!("{{\"prompt\":\"take notes\",\"expectedSkill\":\"{name}\"}}\n\n")),
            (".skilltui.toml", format!("# notes\n[ceilings.skills.\"{name}\"]\ntier1 = 9\n[[known-failures]]\nskill = \"{name}\"\n")),
        ]
        .map(|(path, text)| (format!("project/{path}"), text))
    };
    files("notes").iter().for_each(|(path, text)| drop(sandbox.write(path, text)));
    sandbox.write("project/evals/notes.json", r#"[{"query": "jot it", "should_trigger": true}]"#);
    sandbox
        .write("project/evals/lists.yaml", "- prompt: minutes\n  expected_skills:\n    - notes\n");

    let run = sandbox.run(&["set", "notes", "name", "笔记", "--rename"]);
    assert_eq!(run.status, Some(0), "{run:?}");
    for (path, text) in files("笔记") {
        assert_eq!(sandbox.read(path), text);
    }
    assert!(run.err.contains("notes.json go by") && run.err.contains("lists.yaml:3"), "{run:?}");
    assert!(!run.err.contains("routing"), "{run:?}");
}
