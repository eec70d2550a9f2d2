//! Every command under `--agent`. The listings themselves are compared in `recorded`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const OTHERS: [&str; 4] = ["codex", "gemini", "opencode", "copilot"];

fn shared(sandbox: &Sandbox, folder: &str, fields: &str, body: &str) {
    sandbox.write(
        &format!("home/.agents/skills/{folder}/SKILL.md"),
        format!("---\n{fields}\n---\n{body}\n"),
    );
}

fn with_pdf() -> Sandbox {
    let sandbox = Sandbox::new();
    let fields = "name: pdf\ndescription: Merges and splits PDF files. Use when the user has PDFs.";
    shared(&sandbox, "pdf", fields, "Work on $ARGUMENTS, $1.");
    sandbox
}

fn row(sandbox: &Sandbox, agent: &str, folder: &str) -> Value {
    let rows = sandbox.json(&["list", "--agent", agent]);
    let is_own = |row: &&Value| {
        row["path"].as_str().unwrap().replace('\\', "/").contains(&format!("/{folder}/"))
    };
    rows.as_array().unwrap().iter().find(is_own).unwrap().clone()
}

#[test]
fn every_command_runs_for_every_agent() {
    let sandbox = with_pdf();
    let cases = r#"[{"query": "merge these pdf files", "should_trigger": true}]"#;
    sandbox.write("home/.agents/skills/pdf/evals/trigger_eval.json", cases);
    for agent in OTHERS {
        for command in [
            "list",
            "listing",
            "budget",
            "cost",
            "cost pdf",
            "show pdf",
            "why pdf",
            "match pdf",
            "lint",
            "overlap",
            "test --threshold 0",
        ] {
            let arguments: Vec<_> = command.split(' ').chain(["--agent", agent]).collect();
            let out = sandbox.out(&arguments).replace("in Claude Code, ", "");
            assert!(!out.contains("Claude"), "{arguments:?}: {out}");
        }
    }
}

#[test]
fn a_dropped_skill_has_that_agents_cause_and_remedy() {
    let sandbox = Sandbox::new();
    shared(&sandbox, "nameless", "description: Fine.", "");
    shared(&sandbox, "colon", "name: colon\ndescription: Use when: asked", "");
    sandbox.write(
        "home/.agents/skills/bom/SKILL.md",
        "\u{feff}---\nname: bom\ndescription: Fine.\n---\n",
    );
    shared(&sandbox, "group/deep", "name: deep\ndescription: Fine.", "");
    sandbox.skill("claudes", "Only for Claude Code.");
    for (agent, folder, link, cause) in [
        ("codex", "bom", "parsed", "BOM"),
        ("codex", "claudes", "found", "Codex does not read"),
        ("gemini", "nameless", "parsed", "no `name`"),
        ("gemini", "deep", "found", "too deep"),
        ("opencode", "nameless", "parsed", "no `name`"),
        ("copilot", "colon", "parsed", "line 3"),
    ] {
        let row = row(&sandbox, agent, folder);
        assert_eq!(row["status"], "not-loaded", "{agent} {folder}");
        assert!(row["reason"].as_str().unwrap().contains(cause), "{row}");
        assert_eq!(sandbox.json(&["why", folder, "--agent", agent])["broken"], link);
        assert!(sandbox.out(&["why", folder, "--agent", agent]).contains("To fix"));
    }
    let lint = sandbox.run(&["lint", "--agent", "copilot"]);
    assert_eq!(lint.status, Some(1));
    assert!(lint.out.contains("Copilot CLI drops the skill"), "{}", lint.out);
}

#[test]
fn codex_is_tested_on_names_alone_until_it_is_sent_descriptions() {
    let sandbox = Sandbox::new();
    shared(&sandbox, "zq", "name: zq\ndescription: Merges and splits PDF files.", "");
    let fires =
        || sandbox.json(&["match", "--agent", "codex", "merge these PDF files"])["fires"].take();
    assert_eq!(
        (fires(), row(&sandbox, "codex", "zq")["status"].take()),
        (json!([]), json!("name-only"))
    );
    assert!(sandbox.out(&["why", "zq", "--agent", "codex"]).contains("omit_skill_descriptions"));
    sandbox.write("home/.codex/config.toml", "[features]\nomit_skill_descriptions = false\n");
    assert_eq!(fires(), json!(["zq"]));
}

#[test]
fn calls_are_spelled_and_expanded_in_each_agents_way() {
    let sandbox = with_pdf();
    shared(&sandbox, "xlsx", "name: xlsx\ndescription: Edits spreadsheets.", "Cells.");
    let expand = |agent, prompt| sandbox.out(&["expand", "--agent", agent, prompt]);
    let both = expand("codex", "for $5, use $pdf and $xlsx");
    assert!(both.starts_with("<skill>\n<name>pdf</name>") && both.contains("<name>xlsx</name>"));
    assert!(both.contains("name: pdf") && both.contains("on $ARGUMENTS"));
    assert!(expand("gemini", "/pdf a b").contains("<instructions>\n    Work on $ARGUMENTS, $1.\n"));
    assert!(expand("opencode", "/pdf a b").starts_with("Work on a b, a b."));
    assert!(expand("copilot", "/pdf a b").contains("Work on a b, b."));
    assert_eq!(sandbox.run(&["expand", "--agent", "codex", "/pdf"]).status, Some(1));

    let verdict = |prompt| sandbox.out(&["match", "--agent", "codex", prompt]);
    assert!(verdict("use $pdf and $xlsx").starts_with("pdf and xlsx are called directly"));
    assert!(verdict("it costs $5").contains("an estimate"));
    shared(&sandbox, "other", "name: pdf\ndescription: Another.", "");
    assert!(verdict("use $pdf").contains("2 skills have that name"));
}

#[test]
fn match_and_expand_agree_on_a_bundled_skill() {
    let sandbox = Sandbox::new();
    assert!(sandbox.out(&["match", "/init"]).starts_with("init is called directly"));
    assert!(sandbox.run(&["expand", "/init"]).err.contains("bundled with Claude Code"));
}

#[test]
fn a_race_is_called_one() {
    let sandbox = with_pdf();
    assert!(!sandbox.out(&["why", "pdf", "--agent", "opencode"]).contains("run to run"));
    sandbox.write(
        "project/.opencode/skills/pdf/SKILL.md",
        "---\nname: pdf\ndescription: Other.\n---\n",
    );
    assert!(sandbox.out(&["why", "pdf", "--agent", "opencode"]).contains("varies from run to run"));
    assert!(sandbox.run(&["listing", "--agent", "opencode"]).err.contains("race"));
}

#[test]
fn counts_are_the_models_own_or_marked_as_estimates() {
    let sandbox = with_pdf();
    let file = sandbox.write("project/a.txt", "hello world");
    let cost = |more: &[&str]| sandbox.json(&[&["cost", "--agent"], more].concat());
    assert_eq!(cost(&["codex", "--model", "gpt-5.5"])["estimated"], false);
    assert_eq!(cost(&["opencode", "--model", "anthropic/claude-sonnet-4-5"])["estimated"], false);
    assert_eq!(cost(&["claude", "--model", "gpt-5.5"])["estimated"], true);
    assert_eq!(
        (cost(&["codex"])["estimated"].take(), cost(&["copilot"])["window"].take()),
        (json!(true), Value::Null)
    );
    assert!(sandbox.out(&["cost", "--agent", "gemini"]).contains("are estimates"));
    let tokens =
        sandbox.json(&["tokens", file.to_str().unwrap(), "--agent", "codex", "--model", "gpt-5.5"]);
    assert_eq!(tokens[0]["tokens"], 2);
}

#[test]
fn each_remedy_for_the_budget_is_in_the_agents_own_terms() {
    let sandbox = Sandbox::new();
    for number in 0..30 {
        shared(
            &sandbox,
            &format!("s{number}"),
            &format!("name: s{number}\ndescription: {}", "word ".repeat(200)),
            "",
        );
    }
    sandbox.write("home/.codex/config.toml", "[features]\nomit_skill_descriptions = false\n");
    let budget = |agent| sandbox.out(&["budget", "--agent", agent]);
    assert!(
        budget("codex").contains("30 descriptions cut short")
            && budget("codex").contains("max_context_tokens")
    );
    assert!(budget("gemini").contains("no budget"));
    let raise = sandbox.json(&["budget", "--agent", "copilot"]);
    assert!(
        raise["remedies"][0]["change"]
            .as_str()
            .unwrap()
            .ends_with(&format!("SKILL_CHAR_BUDGET to {}", raise["needed"]))
    );
    let mut raised = sandbox.command(&["list", "--agent", "copilot"]);
    let raised = raised.env("SKILL_CHAR_BUDGET", raise["needed"].to_string()).output().unwrap();
    assert!(!String::from_utf8(raised.stdout).unwrap().contains("dropped"));
}

#[test]
fn a_checkout_is_read_as_if_it_were_installed() {
    let sandbox = with_pdf();
    for (folder, name) in
        [("skills/group/a", "a"), ("plugins/kit/skills/b", "b"), (".claude/skills/c", "c")]
    {
        sandbox.write(
            &format!("project/repo/{folder}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Fine.\n---\n"),
        );
    }
    sandbox.write("project/repo/plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let listed = |agent| {
        let rows = sandbox.json(&["list", "repo", "--agent", agent]);
        let loaded = rows.as_array().unwrap().iter().filter(|row| row["status"] != "not-loaded");
        let mut names: Vec<_> = loaded.map(|row| row["name"].as_str().unwrap()).collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(OTHERS.map(listed), ["a kit:b", "a b", "a b c", "a b c"]);
}

#[test]
fn a_new_skill_goes_where_the_agent_finds_it() {
    for agent in OTHERS {
        let sandbox = Sandbox::new();
        sandbox.out(&["new", "notes", "--agent", agent]);
        sandbox.out(&["set", "notes", "description", "Use when: taking notes", "--agent", agent]);
        assert_eq!(row(&sandbox, agent, "notes")["description"], "Use when: taking notes");
    }
}

#[test]
fn what_is_claude_codes_alone_says_so() {
    let sandbox = with_pdf();
    for command in ["history", "switch off pdf", "match --live pdf"] {
        let run = sandbox.run(&command.split(' ').chain(["--agent", "codex"]).collect::<Vec<_>>());
        assert_eq!(run.status, Some(2), "{command}");
        assert!(run.err.contains("Claude Code alone"), "{run:?}");
    }
    assert!(sandbox.run(&["list", "--agent", "cursor"]).err.contains("opencode"));
}
