//! `fit`, `switch` on many at once, and `undo`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, skill_text};

const LOCAL: &str = "project/.claude/settings.local.json";

fn crowded() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["aws-iam", "aws-s3", "notes"] {
        sandbox.skill(name, &format!("Handles {name}. ").repeat(80));
    }
    sandbox.write("home/.claude/settings.json", r#"{"model": "claude-sonnet-4-5"}"#);
    sandbox
}

fn with_plugin() -> Sandbox {
    let (sandbox, root) = (crowded(), "home/.claude/skills/blog");
    sandbox.write(&format!("{root}/.claude-plugin/plugin.json"), r#"{"name": "blog"}"#);
    sandbox.write(&format!("{root}/hooks/hooks.json"), r#"{"hooks": {}}"#);
    for name in ["hugo", "seo"] {
        sandbox.write(&format!("{root}/skills/{name}/SKILL.md"), skill_text("Blogs."));
    }
    sandbox
}

fn local(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(LOCAL)).unwrap()
}

#[test]
fn a_plan_is_shown_applied_and_undone() {
    let sandbox = crowded();
    let shown = sandbox.out(&["fit"]);
    assert!(
        shown.contains("+  \"skillListingBudgetFraction\"")
            && shown.contains("tokens more a request"),
        "{shown}"
    );
    assert!(!sandbox.root.join(LOCAL).exists());
    let plan = sandbox.json(&["fit", "--apply", "--no-raise", "--keep", "aws-*"]);
    assert_eq!((&plan["dropped_before"], &plan["dropped_after"]), (&json!(2), &json!(0)));
    assert!(!sandbox.read(LOCAL).contains("aws") && !sandbox.read(LOCAL).contains("Fraction"));
    assert_eq!(sandbox.json(&["fit"])["steps"], json!([]));
    sandbox.out(&["undo"]);
    assert!(!sandbox.root.join("project/.claude").exists());
    assert!(sandbox.run(&["undo"]).err.contains("nothing to undo"));
    assert!(sandbox.run(&["fit", "--agent", "codex"]).err.contains("Claude Code alone"));
    assert!(sandbox.run(&["fit", "--keep", "ntoes"]).err.contains("did you mean `notes`"));
}

#[test]
fn undo_keeps_what_was_written_since_and_refuses_a_changed_value() {
    let sandbox = crowded();
    sandbox.write(LOCAL, r#"{"skillOverrides": {"aws-s3": "name-only"}}"#);
    sandbox.out(&["switch", "off", "aws-*"]);
    let mut later = local(&sandbox);
    (later["model"], later["skillOverrides"]["notes"]) = ("opus".into(), "off".into());
    sandbox.write(LOCAL, later.to_string());
    sandbox.out(&["undo"]);
    assert_eq!(
        local(&sandbox),
        json!({"skillOverrides": {"aws-s3": "name-only", "notes": "off"}, "model": "opus"})
    );

    sandbox.out(&["switch", "off", "aws-iam"]);
    sandbox.write(LOCAL, r#"{"skillOverrides": {"aws-iam": "name-only"}}"#);
    assert!(sandbox.run(&["undo"]).err.contains("skillOverrides.aws-iam has been changed since"));
    sandbox.out(&["undo", "--skip"]);
    assert_eq!(local(&sandbox)["skillOverrides"]["aws-iam"], "name-only");
}

#[test]
fn switch_takes_plugins_and_bundled_skills() {
    let sandbox = with_plugin();
    assert!(sandbox.run(&["switch", "off", "hugo"]).err.contains("switch off blog@skills-dir"));
    assert!(
        sandbox.run(&["switch", "name-only", "blog"]).err.contains("only be switched on or off")
    );
    assert!(sandbox.run(&["switch", "off", "zz*"]).err.contains("matches"));
    assert!(sandbox.out(&["switch", "off", "*", "--dry-run"]).contains("+    \"notes\": \"off\""));
    assert!(!sandbox.root.join(LOCAL).exists());
    assert!(
        sandbox.run(&["switch", "off", "blog:*", "dataviz"]).err.contains("also stops its hooks")
    );
    assert_eq!(
        local(&sandbox),
        json!({"enabledPlugins": {"blog@skills-dir": false}, "skillOverrides": {"dataviz": "off"}})
    );
    assert!(!sandbox.out(&["listing"]).contains("hugo"));
    sandbox.out(&["switch", "on", "blog"]);
    assert!(sandbox.out(&["listing"]).contains("hugo"));
    sandbox.out(&["switch", "off", "--bundled"]);
    assert_eq!(sandbox.json(&["budget"])["bundled"], 0);
}
