//! One skill for several agents: what `lint` says of it, and what `set` refuses to write.

use serde_json::Value;

use crate::sandbox::Sandbox;

const HOMES: [&str; 4] = [".codex", ".gemini", ".config/opencode", ".copilot"];
const OTHERS: [&str; 4] = ["codex", "gemini", "opencode", "copilot"];
const SKILL: &str = "project/skills/pdf/SKILL.md";
const DESCRIBED: &str = "description: Merges PDF files. Use when the user has several PDFs.";

fn having(homes: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for home in homes {
        sandbox.place(format!("home/{home}/any"));
    }
    sandbox
}

fn file(fields: &str) -> String {
    format!("---\n{fields}\n---\nBody\n")
}

fn findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&sandbox.run(&[&["lint", "--json"], arguments].concat()).out).unwrap()
}

/// The findings that name `agent`.
fn about(sandbox: &Sandbox, arguments: &[&str], agent: &str) -> Vec<Value> {
    let mut found = findings(sandbox, arguments);
    found.retain(|it| it["message"].as_str().unwrap().contains(agent));
    found
}

#[test]
fn each_fault_is_told_once_and_its_fix_is_right_for_all_five() {
    let sandbox = having(&HOMES);
    let sound = format!("name: pdf\n{DESCRIBED}");
    for (text, agents) in [
        (format!("\u{feff}{}", file(&sound)), "Codex drops"),
        (file(DESCRIBED), "Gemini CLI and OpenCode drop"),
        (file("name: pdf\ndescription: Merges PDFs. Use when: asked to"), "Copilot CLI drops"),
        (file(&format!("{sound}\nargument-hint: [file]")), "Copilot CLI drops"),
        (file(&format!("{sound}\nuser-invocable: yes")), "Copilot CLI drops"),
        (file(&format!("{sound}\nallowed-tools:")), "Copilot CLI drops"),
        (file(&format!("{sound}\nwhen_to_use: 用户要合并文件时")), "and Copilot CLI ignore"),
    ] {
        for text in [text.replace('\n', "\r\n"), text] {
            sandbox.write(SKILL, &text);
            let listing = sandbox.out(&["listing", "--path", "skills"]);
            let found = findings(&sandbox, &["skills", "--level", "warning"]);
            assert_eq!(found.len(), 1, "{text}: {found:?}");
            assert!(found[0]["message"].as_str().unwrap().contains(agents), "{found:?}");

            sandbox.out(&["lint", "skills", "--fix", "--strict"]);
            assert_eq!(sandbox.out(&["listing", "--path", "skills"]), listing, "{text}");
            for agent in OTHERS {
                let row = &sandbox.json(&["list", "skills", "--agent", agent])[0];
                assert_ne!(row["status"], "not-loaded", "{agent}: {}", sandbox.read(SKILL));
            }
        }
    }
}

#[test]
fn an_agent_counts_once_the_user_has_it_or_the_checkout_ships_for_it_or_it_is_asked_for() {
    let nameless = |sandbox: Sandbox| {
        sandbox.write(SKILL, file(DESCRIBED));
        sandbox
    };
    let count = |sandbox: &Sandbox| about(sandbox, &["skills/pdf"], "Gemini").len();
    assert_eq!(count(&nameless(having(&[".claude", ".agents/skills"]))), 0);
    assert_eq!(count(&nameless(having(&[".codex"]))), 0);
    assert_eq!(count(&nameless(having(&[".gemini"]))), 1);

    let sandbox = nameless(Sandbox::new());
    assert!(!about(&sandbox, &["skills", "--agent", "gemini"], "Gemini").is_empty());
    sandbox.write("project/gemini-extension.json", "{}");
    assert_eq!(count(&sandbox), 1);
    sandbox.write("project/.skilltui.toml", "[lint]\nagents = ['opencode']");
    assert_eq!((count(&sandbox), about(&sandbox, &["skills"], "OpenCode").len()), (0, 1));
}

#[test]
fn a_skill_that_only_another_agent_finds_is_checked_too() {
    let sandbox = having(&[".codex"]);
    for folder in [".codex/skills/own", ".agents/skills/shared"] {
        sandbox.write(&format!("home/{folder}/SKILL.md"), format!("\u{feff}{}", file(DESCRIBED)));
    }
    assert_eq!(about(&sandbox, &[], "Codex drops").len(), 2);
}

#[test]
fn a_manual_only_skill_is_reported_until_codex_has_its_own_switch() {
    let sandbox = having(&[".codex", ".copilot"]);
    sandbox.write(SKILL, file(&format!("name: pdf\n{DESCRIBED}")));
    let set = sandbox.run(&["set", "skills/pdf", "disable-model-invocation", "true"]);
    assert!(set.err.contains("Codex will still offer"), "{set:?}");
    assert_eq!(about(&sandbox, &["skills"], "Codex ignores")[0]["rule"], "manual-only-ignored");
    let policy = "policy:\n  allow_implicit_invocation: false\n";
    sandbox.write("project/skills/pdf/agents/openai.yaml", policy);
    assert!(about(&sandbox, &["skills"], "Codex").is_empty());
}

#[test]
fn set_refuses_only_what_one_of_the_users_agents_reads_differently() {
    let long = "word ".repeat(220);
    for (home, key, value) in [
        (".copilot", "description", long.trim()),
        (".codex", "description", long.trim()),
        (".copilot", "name", "合并"),
        (".copilot", "user-invocable", "yes"),
        (".gemini", "name", "a:b"),
        (".codex", "metadata", "text"),
    ] {
        for (sandbox, status) in [(having(&[home]), 2), (having(&[]), 0)] {
            // Gemini CLI drops this file already, which must hide no other fault.
            sandbox.write(SKILL, file(DESCRIBED));
            let run = sandbox.run(&["set", "skills/pdf", key, value]);
            assert_eq!(run.status, Some(status), "{home} {key}: {run:?}");
            assert_eq!(sandbox.read(SKILL) == file(DESCRIBED), status == 2);
        }
    }
}

#[test]
fn awkward_text_is_spelled_so_that_every_agent_reads_it() {
    let sandbox = having(&HOMES);
    sandbox.write(SKILL, file("name: pdf\nargument-hint: '[file]'\ndescription: Old"));
    for value in
        ["2025-01-01", "Use when: a #b", "[x] --- y", "1_000", "no", "它说：“好” 😀", "a\\n"]
    {
        sandbox.out(&["set", "skills/pdf", "description", value]);
        for agent in OTHERS {
            let rows = sandbox.json(&["list", "skills", "--agent", agent]);
            assert_eq!(rows[0]["description"], value, "{agent}");
        }
    }
}

#[test]
fn the_users_own_list_of_agents_decides_what_set_refuses() {
    let sandbox = having(&[".copilot"]);
    sandbox.write(SKILL, file(DESCRIBED));
    sandbox.write("home/.config/skilltui/config.toml", "[lint]\nagents = ['claude', 'gemini']");
    assert_eq!(sandbox.run(&["set", "skills/pdf", "name", "a:b"]).status, Some(2));
    sandbox.out(&["set", "skills/pdf", "name", "合并"]);
}

#[test]
fn a_checkout_for_other_agents_or_in_dot_categories_is_not_too_deep() {
    for (folder, claude, codex) in
        [(".agents/skills", "not-loaded", "name-only"), ("skills/.curated", "listed", "name-only")]
    {
        let sandbox = having(&[]);
        let path = format!("project/{folder}/pdf/SKILL.md");
        sandbox.write(&path, file(&format!("name: pdf\n{DESCRIBED}")));
        sandbox.out(&["lint", ".", "--strict"]);
        let agents = &sandbox.json(&["agents", "."])[0]["agents"];
        assert_eq!((&agents["claude"], &agents["codex"]), (&claude.into(), &codex.into()));

        sandbox.write(&path, file("name: pdf\ndescription: Merges PDF #2 into the first."));
        assert_eq!(findings(&sandbox, &["."])[0]["rule"], "cut-at-hash");
    }
}

#[test]
fn a_description_that_every_agent_cuts_is_reported_where_only_others_read_it() {
    let sandbox = having(&[".codex"]);
    let text = file("name: pdf\ndescription: Merges PDF #2 into the first.");
    sandbox.write("home/.agents/skills/pdf/SKILL.md", text);
    assert_eq!(about(&sandbox, &[], "Codex reads `description` as \"Merges PDF\"").len(), 1);
}

#[test]
fn under_another_agent_each_finding_says_whose_behaviour_it_is() {
    let sandbox = having(&[]);
    let text = file("name: pdf\ndescription: Merges PDF #2 into the first.")
        + "!`git status`\n\nUse Skill(gone).\n";
    sandbox.write(SKILL, text);
    let arguments = ["skills", "--agent", "codex"];
    assert_eq!(about(&sandbox, &arguments, "Codex gets \"Merges PDF\"").len(), 1);
    assert_eq!(about(&sandbox, &arguments, "Codex can't load `gone`").len(), 1);
    assert_eq!(about(&sandbox, &arguments, "in Claude Code, the skill runs").len(), 1);
}

#[test]
fn a_skill_that_the_viewed_agent_drops_is_one_error_at_its_fault() {
    let sandbox = having(&[]);
    for (text, line) in [
        (file(&format!("name: pdf\n{DESCRIBED}\nargument-hint: [file]")), 4),
        (file("name: pdf\ndescription: Merges PDFs. Use when: asked to"), 3),
        (format!("\n{}", file(&format!("name: pdf\n{DESCRIBED}"))), 1),
    ] {
        sandbox.write(SKILL, &text);
        let found = findings(&sandbox, &["skills", "--agent", "copilot", "--level", "warning"]);
        assert_eq!(found.len(), 1, "{text}: {found:?}");
        assert_eq!((&found[0]["severity"], &found[0]["line"]), (&"error".into(), &line.into()));
        assert_eq!(found[0]["fix"], "safe");
    }
}

#[test]
fn a_fault_in_a_toml_file_has_its_place_and_a_smart_quote_is_named() {
    let sandbox = having(&[]);
    sandbox.write(SKILL, file(&format!("name: pdf\n{DESCRIBED}")));
    sandbox.write("project/.skilltui.toml", "[lint]\ntarget = “spec”\n");
    assert_eq!(about(&sandbox, &["."], "`“` is not an ASCII mark at line 2 column 10").len(), 1);

    sandbox.write("home/.codex/config.toml", "# 配置\n\nmodel = gpt\n");
    assert_eq!(findings(&sandbox, &["--agent", "codex"])[0]["line"], 3);
}
