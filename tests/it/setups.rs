//! Set-ups that can't be recorded from the client, and what the other commands make of those that can.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, skill_text};

const IDS: [&str; 2] =
    ["0a0a0a0a-0000-4000-8000-000000000001", "0b0b0b0b-0000-4000-8000-000000000002"];

fn without_bundled() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = json!({"disableBundledSkills": true, "enabledPlugins": {"cc-plugin-plugin-authoring@builtin": false}});
    sandbox.write("home/.claude/settings.json", settings.to_string());
    sandbox
}

fn with_variables(sandbox: &Sandbox, variables: &[(&str, &str)], arguments: &[&str]) -> Run {
    sandbox.command(arguments).envs(variables.iter().copied()).output().unwrap().into()
}

fn session(sandbox: &Sandbox, listing: &str) {
    let now = humantime::format_rfc3339(std::time::SystemTime::now()).to_string();
    let rows = [
        json!({"type": "attachment", "uuid": "0", "timestamp": now, "attachment": {"type": "skill_listing", "content": listing}}),
        json!({"type": "user", "uuid": "1", "timestamp": now, "message": {"content": "hello"}}),
    ];
    sandbox.write("home/.claude/projects/p/s.jsonl", rows.map(|row| format!("{row}\n")).concat());
}

fn signed_in() -> Sandbox {
    let (sandbox, ids) = (without_bundled(), IDS.join("_"));
    let account = json!({"oauthAccount": {"organizationUuid": IDS[0], "accountUuid": IDS[1]}});
    sandbox.write("home/.claude.json", account.to_string());
    sandbox.skill("own", "Own.");
    sandbox.write(&format!("home/.claude/skills/synced/{ids}/pdf/SKILL.md"), skill_text("PDF."));
    sandbox
        .write("home/.claude/skills/synced/another_account/xlsx/SKILL.md", skill_text("Sheets."));
    sandbox.write(
        &format!("home/.claude/plugins/synced/{ids}/kit/skills/saw/SKILL.md"),
        skill_text("Saw."),
    );
    sandbox
}

#[test]
fn the_signed_in_accounts_skills_and_plugins_load_and_its_ids_stay_covered() {
    let sandbox = signed_in();
    assert_eq!(
        sandbox.out(&["listing"]),
        "- own: Own.\n- kit:saw: Saw.\n- anthropic-skills:pdf: PDF.\n"
    );
    assert!(sandbox.out(&["expand", "/pdf"]).ends_with("Body\n"));
    assert!(!sandbox.out(&["list", "--json"]).contains(IDS[1]));
}

#[test]
fn sync_is_off_without_the_account_or_by_the_users_own_setting() {
    let sandbox = signed_in();
    for variable in ["ANTHROPIC_API_KEY", "CLAUDE_CODE_USE_VERTEX"] {
        assert_eq!(with_variables(&sandbox, &[(variable, "1")], &["listing"]).out, "- own: Own.\n");
        assert!(with_variables(&sandbox, &[(variable, "1")], &["list"]).out.contains(variable));
    }
    for (file, is_listed) in [("settings.json", true), ("settings.local.json", false)] {
        sandbox.write(&format!("project/.claude/{file}"), r#"{"syncClaudeAiSkills": false}"#);
        assert_eq!(sandbox.out(&["listing"]).contains("pdf"), is_listed);
    }
}

#[test]
fn a_transcript_shows_how_synced_skills_are_listed() {
    for line in
        ["- pdf: PDF.", "- anthropic-skills:pdf: PDF.", "- anthropic-skills:pdf (pdf): PDF."]
    {
        let (sandbox, sent) = (signed_in(), format!("- own: Own.\n{line}\n- kit:saw: Saw."));
        session(&sandbox, &sent);
        assert_eq!(sandbox.out(&["listing"]).trim_end(), sent);
    }
}

#[test]
fn a_provider_has_its_own_models_and_windows() {
    for (provider, model, budget) in [
        ("BEDROCK", "default", 6_000),
        ("BEDROCK", "sonnet", 8_000),
        ("VERTEX", "opus[1m]", 30_000),
        ("FOUNDRY", "default", 8_000),
        ("FOUNDRY", "opus[1m]", 40_000),
    ] {
        let variable = format!("CLAUDE_CODE_USE_{provider}");
        let run = with_variables(
            &Sandbox::new(),
            &[(&variable, "1")],
            &["budget", "--json", "--model", model],
        );
        assert_eq!(
            serde_json::from_str::<Value>(&run.out).unwrap()["budget"],
            budget,
            "{provider} {model}"
        );
    }
}

#[test]
fn a_bad_managed_value_costs_only_its_key() {
    let sandbox = without_bundled();
    sandbox.skill("own", "Own.");
    sandbox.write(
        "managed/managed-settings.json",
        r#"{"model": 7, "strictPluginOnlyCustomization": ["skills"]}"#,
    );
    let run = sandbox.run(&["list"]);
    assert!(
        run.out.contains("allows only plugins") && run.err.contains("ignores model"),
        "{run:?}"
    );
}

#[test]
fn nested_skills_that_share_a_name_stand_side_by_side() {
    let sandbox = Sandbox::new();
    for project in ["project", "project/apps/web"] {
        sandbox.write(&format!("{project}/.claude/skills/deploy/SKILL.md"), skill_text("Go."));
    }
    let nested = &sandbox.json(&["list"])[1];
    assert_eq!(
        (&nested["name"], &nested["status"]),
        (&json!("apps/web:deploy"), &json!("conditional"))
    );
    assert!(nested["description"].as_str().unwrap().starts_with("Go. (scoped to apps/web/ "));
}

#[test]
fn lint_names_the_key_for_which_a_manifest_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "project/.claude-plugin/plugin.json",
        r#"{"name": "kit", "mcpServers": {"db": {"cmd": "x"}}}"#,
    );
    let run = sandbox.run(&["lint", "."]);
    assert_eq!(run.status, Some(1));
    assert!(run.out.contains(r#""mcpServers.db" has no "command""#), "{run:?}");
}

#[test]
fn a_workflow_is_neither_linted_nor_given_frontmatter() {
    let (sandbox, script) =
        (Sandbox::new(), "export const meta = {name: 'audit', description: 'Audit.'}\n");
    let path = sandbox.write("home/.claude/workflows/a.js", script);
    assert_eq!(sandbox.json(&["lint", "--fix", "--unsafe-fixes"]), json!([]));
    assert_eq!(sandbox.run(&["set", "audit", "description", "New."]).status, Some(2));
    assert_eq!(sandbox.read(path), script);
}

#[test]
fn an_odd_entry_in_the_state_costs_only_itself() {
    let sandbox = without_bundled();
    sandbox.skill("a", "A.");
    let usage = r#""skillUsage": {"odd": {"x": "\ud83d"}, "gone": null, "a": {"usageCount": 10, "lastUsedAt": 1}}"#;
    sandbox.write(
        "home/.claude.json",
        format!(r#"{{"projects": {{"/gone": null}}, "env": 1, {usage}}}"#),
    );
    assert_eq!(sandbox.json(&["budget"])["descriptions"][0]["usage"], 1.0);
    sandbox.write("home/.claude.json", format!("{{{usage}"));
    assert!(sandbox.run(&["budget"]).err.contains(".claude.json: no skill counts as used"));
}

#[test]
fn no_adviser_offers_a_skill_that_is_preloaded_or_called() {
    let sandbox = without_bundled();
    for name in ["called", "idle", "preloaded"] {
        sandbox.skill(name, &"Long words. ".repeat(5));
    }
    sandbox.write(
        "home/.claude/commands/ship.md",
        "---\ndisable-model-invocation: true\n---\nRun /called.",
    );
    sandbox.write("project/.claude/agents/api.md", "---\nname: api\nskills: [preloaded]\n---\nGo.");
    session(&sandbox, "- called\n- idle\n- preloaded");
    let history = sandbox.json(&["history"]);
    let unused = history.as_array().unwrap().iter().filter(|row| !row["unused_tier1"].is_null());
    assert_eq!(unused.map(|row| &row["skill"]).collect::<Vec<_>>(), ["idle"]);
    let budget = [("SLASH_COMMAND_TOOL_CHAR_BUDGET", "24")];
    let plan = with_variables(&sandbox, &budget, &["fit", "--no-raise", "--json"]);
    let plan: Value = serde_json::from_str(&plan.out).unwrap();
    let steps = plan["steps"].as_array().unwrap().iter();
    let hidden = steps.filter(|it| it["action"] != "name-only");
    assert_eq!(hidden.map(|it| &it["skill"]).collect::<Vec<_>>(), ["idle"]);
}

#[test]
fn a_mark_that_voids_a_settings_file_is_named() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("{\n  \"周\"： 1}", "`：` is not an ASCII mark at line 2 column 6"),
        ("{“model”: 1}", "`“` is not an ASCII mark at line 1 column 2"),
        ("{\r\n// a\r\n}", "`//` can't start a comment at line 2 column 1"),
        ("{\"a\": 1,}", "trailing comma at line 1 column 9"),
    ] {
        sandbox.write("home/.claude/settings.json", text);
        let run = sandbox.run(&["list"]);
        assert!(run.err.contains(cause), "{run:?}");
    }
}
