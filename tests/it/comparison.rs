//! `agents`: skills against agents, and copies that have drifted apart.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn skill(sandbox: &Sandbox, folder: &str, fields: &str) {
    sandbox.write(&format!("{folder}/SKILL.md"), format!("---\n{fields}\n---\nBody\n"));
}

fn row(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().find(|row| row["skill"] == name).unwrap().clone()
}

#[test]
fn each_status_is_the_one_that_list_gives_for_that_agent() {
    let sandbox = Sandbox::new();
    let long = format!("name: long\ndescription: {}", "word ".repeat(220));
    for (name, fields) in [
        ("nameless", "description: Fine."),
        ("colon", "name: colon\ndescription: Use when: asked"),
        ("manual", "name: other\ndescription: Deploys.\ndisable-model-invocation: true"),
        ("long", &long),
    ] {
        skill(&sandbox, &format!("project/skills/{name}"), fields);
    }
    sandbox.write("home/.codex/config.toml", "[features]\nomit_skill_descriptions = false");
    let rows = sandbox.json(&["agents", "skills"]);
    assert_eq!(rows.as_array().unwrap().len(), 4);
    for agent in ["claude", "codex", "gemini", "opencode", "copilot"] {
        let listed = sandbox.json(&["list", "skills", "--agent", agent]);
        for row in rows.as_array().unwrap() {
            let is_same = |it: &&Value| it["path"] == row["details"][agent]["path"];
            let own = listed.as_array().unwrap().iter().find(is_same).unwrap();
            assert_eq!(row["agents"][agent], own["status"], "{agent}: {row}");
        }
    }
    assert_eq!(row(&rows, "long")["details"]["codex"]["sees"], "part");
    assert_eq!(row(&rows, "long")["details"]["gemini"]["sees"], "full");
    assert_eq!(row(&rows, "manual")["details"]["gemini"]["name"], "other");
    assert!(
        sandbox.out(&["agents", "skills"]).contains("not-loaded: nameless\n    it has no `name`")
    );
}

#[test]
fn a_skill_in_one_agents_folder_is_shown_for_all() {
    let sandbox = Sandbox::new();
    skill(&sandbox, "home/.copilot/skills/own", "name: own\ndescription: Fine.");
    let own = row(&sandbox.json(&["agents"]), "own");
    let no = "not-loaded";
    assert_eq!(
        own["agents"],
        json!({"claude": no, "codex": no, "gemini": no, "opencode": no, "copilot": "listed"})
    );
    assert!(own["details"]["codex"]["reason"].as_str().unwrap().contains(".copilot"));
}

#[test]
fn copies_drift_by_their_text_and_files_but_not_by_line_ends() {
    let sandbox = Sandbox::new();
    let fields = "name: pdf\ndescription: Merges PDFs.";
    skill(&sandbox, "home/.claude/skills/pdf", fields);
    let crlf = sandbox.read("home/.claude/skills/pdf/SKILL.md").replace('\n', "\r\n");
    sandbox.write("home/.codex/skills/pdf/SKILL.md", crlf);
    sandbox.write("home/.codex/skills/pdf/agents/openai.yaml", "interface: {}");
    let pdf = row(&sandbox.json(&["agents"]), "pdf");
    assert_eq!((pdf["copies"].as_array().unwrap().len(), &pdf["drifted"]), (2, &json!(false)));

    skill(&sandbox, "home/.gemini/skills/pdf", "name: pdf\ndescription: 合并 PDF。");
    sandbox.write("home/.gemini/skills/pdf/forms.md", "Forms\n");
    sandbox.write("home/.gemini/skills/pdf/.env", "A=private\n");
    let text = sandbox.out(&["agents"]);
    assert!(text.contains("-description: Merges PDFs.\n+description: 合并 PDF。"), "{text}");
    assert!(text.contains("+Forms") && text.contains(".env differ") && !text.contains("private"));
}

#[test]
fn a_checkouts_copy_is_its_plugins_skill_but_an_installed_namesake_is_not() {
    let sandbox = Sandbox::new();
    for root in ["project/kit", "home/.claude/skills/kit"] {
        sandbox.write(&format!("{root}/.claude-plugin/plugin.json"), r#"{"name": "kit"}"#);
        skill(&sandbox, &format!("{root}/skills/pdf"), "name: pdf\ndescription: New.");
    }
    for folder in ["project/kit/.gemini/skills/pdf", "home/.gemini/skills/pdf"] {
        skill(&sandbox, folder, "name: pdf\ndescription: Old.");
    }
    let rows = sandbox.json(&["agents", "kit"]);
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["drifted"]), (1, &json!(true)), "{rows}");
    assert_eq!(row(&sandbox.json(&["agents"]), "pdf")["drifted"], false);
}
