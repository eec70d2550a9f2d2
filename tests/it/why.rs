//! `why` names the true cause and its fix, in both directions.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, skill_text};

const NOTES: &str =
    "Writes release notes from merged pull requests. Use when the user asks for release notes.";
const PROMPT: &str = "write the release notes for this version";
const OWN: &str = "home/.claude/skills/notes/SKILL.md";
const CACHED: &str = "home/.claude/plugins/cache/shop/kit/1.0.0";
const OFFERED: &str = "home/.claude/plugins/marketplaces/shop/kit";

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| drop(sandbox.write(path, text)));
    sandbox
}

fn notes(fields: &str, body: &str) -> String {
    format!("---\ndescription: {NOTES}\n{fields}---\n{body}\n")
}

/// The plugin `kit@shop`, enabled and offered, with `notes` in the marketplace's copy.
fn plugin(is_installed: bool) -> Sandbox {
    let sandbox =
        with(&[("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@shop": true}}"#)]);
    let write = |path: &str, value: Value| {
        sandbox.write(&format!("home/.claude/plugins/{path}"), value.to_string())
    };
    let location = sandbox.root.join("home/.claude/plugins/marketplaces/shop");
    write(
        "known_marketplaces.json",
        json!({"shop": {"source": {"source": "github", "repo": "a/b"}, "installLocation": location}}),
    );
    write(
        "marketplaces/shop/.claude-plugin/marketplace.json",
        json!({"name": "shop", "owner": {"name": "a"}, "plugins": [{"name": "kit", "source": "./kit", "version": "1.0.0"}]}),
    );
    sandbox.write(&format!("{OFFERED}/skills/notes/SKILL.md"), skill_text(NOTES));
    if is_installed {
        write(
            "installed_plugins.json",
            json!({"plugins": {"kit@shop": [{"installPath": sandbox.root.join(CACHED)}]}}),
        );
        sandbox.write(&format!("{CACHED}/skills/notes/SKILL.md"), skill_text(NOTES));
    }
    sandbox
}

#[track_caller]
fn assert_stops(sandbox: &Sandbox, prompt: &str, link: &str, remedy: &str) {
    let report = sandbox.json(&["why", "notes", prompt]);
    assert_eq!(report["broken"], link, "{report:#}");
    assert!(report["conclusion"].as_str().unwrap().contains(remedy), "{report:#}");
}

#[track_caller]
fn assert_says(sandbox: &Sandbox, arguments: &[&str], text: &str) {
    let out = sandbox.out(arguments);
    assert!(out.contains(text), "{out}");
}

#[test]
fn with_no_obstacle_it_says_what_it_did_not_check() {
    let sandbox = with(&[(OWN, &notes("", "!`git status`"))]);
    let report = sandbox.json(&["why", "notes", PROMPT]);
    assert_eq!(
        (&report["broken"], &report["chain"][8]["state"]),
        (&Value::Null, &json!("unknown"))
    );
    assert_says(&sandbox, &["why", "notes", PROMPT], "whether its inline commands succeed");
}

#[test]
fn a_deny_rule_stops_claudes_call_and_not_the_users() {
    let sandbox = with(&[(OWN, &notes("", ""))]);
    for (rule, is_denied) in
        [("Skill(notes)", true), ("Skill(notes *)", true), ("Skill(note)", false)]
    {
        sandbox.write(
            "project/.claude/settings.json",
            json!({"permissions": {"deny": [rule]}}).to_string(),
        );
        match is_denied {
            true => assert_stops(&sandbox, PROMPT, "allowed", "from .claude/settings.json"),
            false => assert_eq!(sandbox.json(&["why", "notes", PROMPT])["broken"], Value::Null),
        }
        assert_eq!(sandbox.json(&["why", "notes", "/notes"])["broken"], Value::Null);
    }
}

#[test]
fn the_grant_that_it_names_makes_the_skill_load() {
    let sandbox = with(&[(OWN, &notes("", "!`npm test`"))]);
    assert_stops(&sandbox, PROMPT, "loads", "add Bash(npm test *) to its allowed-tools");
    sandbox.write(OWN, notes("allowed-tools: Bash(npm test *)\n", "!`npm test`"));
    assert_eq!(sandbox.json(&["why", "notes", PROMPT])["broken"], Value::Null);
}

#[test]
fn a_call_must_open_the_prompt_and_be_spelled_exactly() {
    let sandbox = with(&[(OWN, &notes("disable-model-invocation: true\n", ""))]);
    assert_stops(&sandbox, "go on, use /notes", "listed", "very start");
    assert_stops(&sandbox, "/Notes", "ranked", "call it as /notes");
    sandbox.write(OWN, notes("user-invocable: false\n", ""));
    assert_stops(&sandbox, "/notes", "allowed", "remove that field");
}

#[test]
fn a_link_that_git_wrote_as_text_is_named_at_every_level() {
    for (link, target, stage) in [
        (".claude/skills/notes/SKILL.md", "../../../lib/skills/notes/SKILL.md", "parsed"),
        (".claude/skills/notes", "../../lib/skills/notes", "found"),
        (".claude/skills", "../lib/skills", "found"),
        (".claude", "lib", "found"),
    ] {
        let sandbox = with(&[
            ("project/lib/skills/notes/SKILL.md", &notes("", "")),
            (&format!("project/{link}"), target),
        ]);
        assert_stops(&sandbox, PROMPT, stage, "core.symlinks");
    }
}

#[test]
fn a_skill_in_the_wrong_place_is_found_there() {
    for (path, remedy) in [
        ("project/.claude/skill/notes/SKILL.md", "move it into .claude/skills"),
        ("home/.claude/notes/SKILL.md", "move it into ~/.claude/skills"),
        ("home/.claude/skills/notes/instructions.md", "write a SKILL.md"),
        ("project/.cursor/skills/notes/SKILL.md", "into .claude/skills"),
    ] {
        assert_stops(&with(&[(path, &notes("", ""))]), PROMPT, "found", remedy);
    }
    assert_eq!(Sandbox::new().run(&["why", "notes"]).status, Some(2));
}

#[test]
fn a_plugins_fix_is_made_where_it_lasts() {
    assert_stops(&plugin(false), PROMPT, "found", "/plugin install kit@shop");

    let sandbox = plugin(true);
    assert_stops(&sandbox, "what is the capital of Peru", "ranked", "in the source of kit@shop");
    sandbox.write(&format!("{CACHED}/skills/notes/SKILL.md"), skill_text("Old."));
    assert_says(&sandbox, &["why", "notes", PROMPT], "To fix kit:notes: reinstall it");
    sandbox.write(&format!("{OFFERED}/skills/added/SKILL.md"), skill_text("New."));
    assert_says(&sandbox, &["why", "added"], "claude plugin update kit@shop");
    sandbox.write(&format!("{CACHED}/commands/notes.md"), skill_text("A shortcut."));
    assert_stops(&sandbox, PROMPT, "not shadowed", "commands/notes.md");

    sandbox
        .write("project/.claude/settings.local.json", r#"{"enabledPlugins": {"kit@shop": false}}"#);
    assert_says(&sandbox, &["why", "kit:notes"], "to true in .claude/settings.local.json");
    sandbox.write("project/.claude/settings.local.json", "{}");
    sandbox.write("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@shop": true},}"#);
    assert_says(&sandbox, &["why", "kit:notes"], "repair ~/.claude/settings.json");
}

#[test]
fn it_says_what_draws_a_skill_in() {
    let arguments = ["why", "--not", "notes", PROMPT];
    let off = r#"{"skillOverrides": {"notes": "off"}}"#;
    let plain = notes("", "");
    for (files, cause) in [
        (vec![], "this prompt"),
        (
            vec![(OWN, &*notes("disable_model_invocation: true\n", ""))],
            "spell it disable-model-invocation",
        ),
        (vec![("project/CLAUDE.md", "Always use the notes skill.")], "CLAUDE.md names it"),
        (
            vec![("home/.claude/agents/a.md", "---\nskills: [notes]\n---\n")],
            "the subagent a preloads it",
        ),
        (vec![("home/.claude/settings.json", &*format!("{off},"))], "ignores that whole file"),
        (
            vec![
                ("home/.claude/settings.json", off),
                ("project/.claude/settings.json", &off.replace("off", "on")),
            ],
            "overrides that",
        ),
        (
            vec![
                (OWN, &notes("disable-model-invocation: true\n", "")),
                ("project/.claude/skills/copy/SKILL.md", &plain),
            ],
            "but copy at",
        ),
    ] {
        assert_says(&with(&[&[(OWN, &*plain)], &files[..]].concat()), &arguments, cause);
    }
    let sandbox = plugin(true);
    sandbox.write("project/.claude/settings.json", off.replace("notes", "kit:notes"));
    assert_says(&sandbox, &arguments, "no effect on a plugin's skill");
}

#[test]
fn a_real_session_counts_for_more_than_the_rules_but_an_edit_is_no_alarm() {
    let sandbox = with(&[(OWN, &notes("", ""))]);
    let tides = sandbox.skill("tides", "Tides.");
    let at = SystemTime::now() + Duration::from_secs(60);
    let session = |version: &str, listing: &str| {
        let row = json!({"type": "attachment", "uuid": "0", "timestamp": humantime::format_rfc3339(at).to_string(),
            "cwd": sandbox.root.join("project"), "version": version, "attachment": {"type": "skill_listing", "content": listing}});
        sandbox.write("home/.claude/projects/p/s.jsonl", format!("{row}\n"));
        sandbox.json(&["why", "notes", PROMPT])["caveats"].to_string()
    };
    let other = format!("- notes: {NOTES}\n- tides: Ebb.");
    assert!(session("2.1.9", &other).contains("the line of tides differs"));
    std::fs::File::options()
        .write(true)
        .open(tides)
        .unwrap()
        .set_modified(at + Duration::from_secs(1))
        .unwrap();
    assert_eq!(session("2.1.9", &other), "[]");
    assert!(session("2.10.0", &other).contains("2.10.0 is newer"));
    session("2.1.9", "- tides: Ebb.");
    assert_stops(&sandbox, PROMPT, "listed", "start a new session");
}

#[test]
fn cost_takes_a_folder_and_names_the_hooks_that_it_cannot_count() {
    let sandbox = plugin(true);
    let hooks =
        json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "x"}]}]}});
    sandbox.write(&format!("{CACHED}/hooks/hooks.json"), hooks.to_string());
    assert_says(&sandbox, &["cost"], "SessionStart hooks of kit@shop");
    sandbox.write("project/skills/tides/SKILL.md", skill_text("Tides."));
    assert_says(&sandbox, &["cost", "."], "tides");
}

#[test]
fn a_lost_description_gets_its_own_cause_and_fix() {
    for (fields, cause, fix) in [
        ("descripton: Writes notes.", "does not know `descripton`", "spell it `description`"),
        ("description: Fixes #12", "starts a comment", "double quotes"),
        ("<<<<<<< HEAD\ndescription: A\n=======\ndescription: B\n>>>>>>> b", "merge", "resolve"),
    ] {
        let sandbox = with(&[(OWN, &format!("---\nname: notes\n{fields}\n---\nBody\n"))]);
        let out = sandbox.run(&["why", "notes"]).out;
        assert!(out.contains(cause) && out.contains(fix), "{out}");
    }
}

#[test]
fn a_fix_that_would_not_work_is_not_offered() {
    let hidden = notes("disable-model-invocation: true\nuser-invocable: false\n", "Body");
    let sandbox = with(&[(OWN, &hidden)]);
    assert!(!sandbox.run(&["why", "notes"]).out.contains("call it as"));
    assert!(sandbox.out(&["lint"]).contains("nobody can call"));

    let tiny = r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "100"}}"#;
    let sandbox = with(&[(OWN, &notes("", "Body")), ("home/.claude/settings.json", tiny)]);
    let out = sandbox.run(&["why", "notes"]).out;
    assert!(out.contains("skilltui fit") && !out.contains("moves up"), "{out}");
}

#[test]
fn a_misspelled_switch_is_named() {
    for (settings, fix) in [
        (r#"{"skillOverrides": {"/Notes": "off"}}"#, "write \"notes\""),
        (r#"{"skill_overrides": {"notes": "off"}}"#, "spell that \"skillOverrides\""),
    ] {
        let sandbox = with(&[(OWN, &notes("", "Body")), ("home/.claude/settings.json", settings)]);
        let out = sandbox.out(&["why", "--not", "notes"]);
        assert!(out.contains(fix), "{out}");
    }
}
