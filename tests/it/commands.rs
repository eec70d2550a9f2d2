//! The commands, as a script or a person runs them.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, skill_text};

const PDF: &str = "Merge, split and fill in PDF files. Use when the user mentions a PDF or a form.";
const BLOG: &str = "发布文章到 Hugo 博客。当用户要发博客、发布文章时使用。";

fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("documents", PDF);
    sandbox.skill("hugo", BLOG);
    sandbox
}

fn statuses(list: &Value) -> Vec<String> {
    let rows = list.as_array().unwrap().iter();
    rows.map(|row| ["name", "scope", "status"].map(|key| row[key].as_str().unwrap()).join(" "))
        .collect()
}

#[test]
fn list_shows_what_does_not_load_too() {
    let sandbox = Sandbox::new();
    for path in [
        "managed/.claude/skills/a/SKILL.md",
        "home/.claude/skills/a/SKILL.md",
        "home/.claude/skills/b/skills.md",
        "home/.claude/skills/c.md",
        "home/.claude/skills/group/d/SKILL.md",
        "home/.claude/skills/README.md",
        "project/web/.claude/skills/e/SKILL.md",
        "home/.agents/skills/f/SKILL.md",
    ] {
        sandbox.write(path, skill_text("D"));
    }
    let list = sandbox.json(&["list"]);
    assert_eq!(
        statuses(&list),
        [
            "a managed listed",
            "a personal shadowed",
            "b personal not-loaded",
            "c personal not-loaded",
            "d personal not-loaded",
            "e project conditional",
            "f personal not-loaded",
        ]
    );
    let causes =
        ["shadowed by the managed", "skills.md", "loose", "too deep", "in web/", ".agents"];
    for (row, cause) in list.as_array().unwrap()[1..].iter().zip(causes) {
        assert!(row["reason"].as_str().unwrap().contains(cause) && row["tier1"] == 0, "{row}");
    }
}

#[test]
fn a_path_is_opened_alone_whatever_its_layout() {
    let sandbox = library();
    let entries = json!([{"name": "kit", "source": "./kit"}, {"name": "gone", "source": "./gone"}]);
    let marketplace = json!({"name": "shop", "owner": {"name": "x"}, "plugins": entries});
    sandbox.write("project/shop/.claude-plugin/marketplace.json", marketplace.to_string());
    sandbox.write("project/shop/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    sandbox.write("project/shop/kit/skills/a/SKILL.md", skill_text("A"));
    sandbox.write("project/repo/skills/category/b/SKILL.md", skill_text("B"));
    for (path, found) in [
        ("shop", "kit:a plugin listed"),
        ("shop/kit", "kit:a plugin listed"),
        ("shop/kit/skills", "a path listed"),
        ("shop/kit/skills/a/", "a path listed"),
        ("shop/kit/skills/a/SKILL.md", "a path listed"),
        ("repo", "b path listed"),
    ] {
        assert_eq!(statuses(&sandbox.json(&["list", path])), [found], "{path}");
    }
    assert!(sandbox.run(&["list", "shop"]).err.contains("leads nowhere"));
    assert_eq!(statuses(&sandbox.json(&["list", "repo", "--with-installed"])).len(), 3);
    assert_eq!(sandbox.run(&["list", "missing"]).status, Some(2));
}

#[test]
fn match_uses_only_what_claude_sees() {
    let sandbox = library();
    sandbox.skill("merge-pdfs", "Merge two PDFs into one.\ndisable-model-invocation: true");
    sandbox.skill("migrations", "Write a SQL database migration.\npaths: \"*.sql\"");
    let fires = |prompt| sandbox.json(&["match", prompt])["fires"].clone();
    assert_eq!(fires("merge these two PDF files into one"), json!(["documents"]));
    assert_eq!(fires("把这篇文章发布到我的博客"), json!(["hugo"]));
    assert_eq!(fires("/merge-pdfs a b"), json!(["merge-pdfs"]));
    assert_eq!(fires("write a database migration"), json!([]));
    assert_eq!(fires("write a database migration in db/7.sql"), json!(["migrations"]));
    assert_eq!(
        sandbox.json(&["match", "/hgo"])["ranking"][0],
        json!({"skill": "hugo", "score": 0.0})
    );
}

#[test]
fn a_dropped_description_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.skill("zq", PDF);
    sandbox.write("home/.claude/settings.json", r#"{"skillListingBudgetFraction": 0.0001}"#);
    let prompt = "merge these two PDF files into one";
    let answer = sandbox.json(&["match", prompt]);
    assert_eq!((&answer["fires"], &answer["lost_to_budget"]["skill"]), (&json!([]), &json!("zq")));
    assert_eq!(sandbox.json(&["match", prompt, "--no-budget"])["fires"], json!(["zq"]));
    assert_eq!(sandbox.json(&["why", "zq", prompt])["broken"], "within budget");
    let remedies = sandbox.json(&["budget"])["remedies"].clone();
    assert_eq!(remedies[0]["still_dropped"], 0);
    for command in [&["budget"][..], &["why", "zq"]] {
        assert!(sandbox.out(command).contains("`skilltui fit`"));
    }
}

#[test]
fn why_names_the_first_broken_link() {
    let sandbox = library();
    sandbox.skill("cut", "Fix issue #12");
    sandbox.skill("lost", "'It's broken'");
    sandbox.skill("manual", "M\ndisable-model-invocation: true");
    sandbox.skill("off", "O");
    sandbox.write("project/.claude/settings.json", r#"{"skillOverrides": {"off": "off"}}"#);
    for (skill, link) in [
        ("cut", "parsed"),
        ("lost", "parsed"),
        ("off", "enabled"),
        ("manual", "listed"),
        ("hugo", "ranked"),
    ] {
        assert_eq!(sandbox.json(&["why", skill, "merge two PDF files"])["broken"], link, "{skill}");
    }
    assert_eq!(sandbox.json(&["why", "documents", "merge two PDF files"])["broken"], Value::Null);
    sandbox
        .write("home/.claude/skills/wide/SKILL.md", "---\nname: wide\ndescription：写周报\n---\n");
    assert!(sandbox.out(&["why", "wide"]).contains("line 3, the colon is a full-width one"));
    assert!(sandbox.run(&["why", "documnts"]).err.contains("did you mean `documents`"));
}

#[test]
fn each_tier_is_the_count_of_what_is_sent() {
    let sandbox = library();
    sandbox.write("project/line", sandbox.out(&["listing"]).lines().next().unwrap());
    sandbox.write("project/message", sandbox.out(&["expand", "/documents"]));
    let forms =
        sandbox.write("home/.claude/skills/documents/forms.md", "# 表单\nFill in each field.");
    sandbox.write("home/.claude/skills/documents/scripts/run.py", "print('free')");
    let counts = sandbox.json(&["tokens", "line", "message", forms.to_str().unwrap()]);
    let cost = &sandbox.json(&["cost", "documents"])["skills"][0];
    assert_eq!(
        ["tier1", "tier2", "tier3"].map(|tier| &cost[tier]),
        [0, 1, 2].map(|file| &counts[file]["tokens"])
    );
}

#[test]
fn expand_runs_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/skills/a/SKILL.md", "Now: !`echo > ran`");
    let run = sandbox.run(&["expand", "/a"]);
    assert!(run.out.ends_with("Now: !`echo > ran`") && run.err.contains("1 inline command"));
    assert!(!sandbox.root.join("project/ran").exists());
    let unknown = sandbox.run(&["expand", "/b"]);
    assert_eq!((unknown.status, &*unknown.out), (Some(1), ""));
}

#[test]
fn a_failed_trigger_test_names_the_skill_that_took_the_prompt() {
    let sandbox = library();
    assert_eq!(sandbox.run(&["test"]).status, Some(2));
    let cases = json!([
        {"query": "把这篇文章发布到我的博客", "should_trigger": true},
        {"query": "merge <these> two PDF files", "should_trigger": true},
        {"query": "split this PDF", "should_trigger": false},
    ]);
    let file =
        sandbox.write("home/.claude/skills/hugo/evals/trigger-evals.json", cases.to_string());
    let run = sandbox.run(&["test"]);
    assert!(run.status == Some(1) && run.out.contains("documents takes the prompt"), "{run:?}");
    let report = sandbox.json(&["test", file.to_str().unwrap(), "--threshold", "0.6"]);
    assert_eq!([&report["precision"], &report["recall"]], [1.0, 0.5]);
    let junit = sandbox.run(&["test", "--format", "junit"]).out;
    assert!(
        junit.contains(r#"tests="3" skipped="0" failures="1""#) && junit.contains("&lt;these&gt;")
    );
}

#[test]
fn overlap_groups_only_the_rivals() {
    let sandbox = library();
    sandbox.skill("pdf-tools", "Merge and split PDF files, and fill in a PDF form.");
    let groups = sandbox.json(&["overlap"]);
    let mut rivals: Vec<String> = serde_json::from_value(groups[0]["skills"].clone()).unwrap();
    rivals.sort();
    assert_eq!(
        (rivals, groups.as_array().unwrap().len()),
        (vec!["documents".into(), "pdf-tools".into()], 1)
    );
}

#[test]
fn without_a_terminal_it_points_to_list_and_a_closed_pipe_is_no_error() {
    let sandbox = library();
    let bare = sandbox.run(&[]);
    assert!(bare.status == Some(2) && bare.err.contains("skilltui list"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command(&["list"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(
        sandbox.out(&["man"]).contains("SKILLTUI MATCH")
            && sandbox.out(&["completions", "zsh"]).contains("overlap")
    );
}

#[test]
fn what_stands_before_a_command_is_never_passed_over() {
    let sandbox = Sandbox::new();
    let installed = sandbox.skill("pdf", "Merges PDF files.");
    sandbox.write("project/kit/notes/SKILL.md", "---\ndescription: Takes notes.\n---\n");
    let listed = sandbox.json(&["kit", "--no-budget", "list"]);
    assert_eq!((&listed[0]["name"], &listed[1]), (&"notes".into(), &serde_json::Value::Null));

    let run = sandbox.run(&["--demo", "set", "pdf", "license", "MIT"]);
    assert_eq!(run.status, Some(2), "{run:?}");
    assert!(!sandbox.read(installed).contains("MIT"));
}

#[test]
fn a_word_that_is_no_path_gets_the_likely_meaning() {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merges PDF files.");
    for (arguments, advice) in [
        (&["lnit"][..], "`skilltui lint`?"),
        (&[".", "lint"], "put the command first"),
        (&["pdf"], "is a skill's name"),
    ] {
        let run = sandbox.run(arguments);
        assert!(run.status == Some(2) && run.err.contains(advice), "{run:?}");
    }
}

#[test]
fn an_argument_that_is_no_skill_is_told_what_it_is() {
    let sandbox = Sandbox::new();
    let installed = sandbox.skill("pdf", "Merges PDF files.");
    sandbox.write("home/.claude/skills/pdf/references/forms.md", "# Forms\n");
    sandbox.write("project/pdf.skill", "PK\x03\x04");
    for (arguments, advice) in [
        (&["lint", "~/.claude/skills/pdf/references/forms.md"][..], "a file of the skill in"),
        (&["lint", "pdf.skill", "--agent", "codex"], "unpack it"),
        (&["list", "https://example.com/skills"], "clone it"),
        (&["why", "init"], "is bundled with Claude Code"),
        (&["set", "", "license", "MIT"], "there is no skill"),
    ] {
        let run = sandbox.run(arguments);
        assert!(run.status == Some(2) && run.err.contains(advice), "{run:?}");
    }
    assert!(!sandbox.read(installed).contains("MIT"));
    assert_eq!(sandbox.json(&["list", "~/.claude/skills/pdf"])[0]["name"], "pdf");
    assert_eq!(sandbox.json(&["show", "~/.claude/skills/pdf"])["skill"], "pdf");
}
