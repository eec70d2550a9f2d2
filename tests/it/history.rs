//! `history`, and what the other commands learn from transcripts.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use skilltui::analysis::history::timestamp;

use crate::sandbox::Sandbox;

const PDF: &str = "Merge PDF files and fill PDF forms.";
const HUGO: &str = "Publish posts to a Hugo blog.";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("hugo", HUGO);
    sandbox.skill("pdf", PDF);
    sandbox
}

fn user(text: &str) -> Value {
    json!({"type": "user", "message": {"content": text}})
}

fn typed(name: &str) -> Value {
    user(&format!("<command-name>/{name}</command-name>"))
}

fn answer() -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "ok"}]}})
}

fn chose(skill: &str) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Skill", "input": {"skill": skill}}]}})
}

fn listing(content: &str) -> Value {
    json!({"type": "attachment", "attachment": {"type": "skill_listing", "content": content}})
}

/// Writes a session of the sandbox's project, whose rows have the time `at`.
fn session(sandbox: &Sandbox, name: &str, at: SystemTime, rows: &[Value]) {
    let cwd = sandbox.root.join("project").to_string_lossy().into_owned();
    let line = |row: &Value| {
        let mut row = row.clone();
        (row["timestamp"], row["cwd"]) = (timestamp(at).into(), cwd.as_str().into());
        format!("{row}\n")
    };
    let folder = cwd.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.write(
        &format!("home/.claude/projects/{folder}/{name}.jsonl"),
        rows.iter().map(line).collect::<String>(),
    );
}

fn hours_ago(hours: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(hours * 3600)
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_users_own_rate_stands_beside_the_estimate_once_there_are_enough_prompts() {
    let sandbox = sandbox();
    for number in 0..24 {
        if number == 19 {
            assert!(!sandbox.out(&["match", "merge two PDFs"]).contains("in your history"));
        }
        let reply = if number % 4 == 0 { answer() } else { chose("pdf") };
        let rows = [
            user(&format!("merge these {} PDF files", number + 2)),
            reply,
            user("thanks"),
            answer(),
        ];
        session(&sandbox, &format!("s{number}"), hours_ago(30 - number), &rows);
    }
    let rate = "a fitting skill loads 75% of the time (18 of 24)";
    assert!(sandbox.out(&["match", "merge two PDFs"]).contains(rate));
    assert!(sandbox.out(&["history"]).contains(rate));
}

#[test]
fn uses_are_counted_by_who_and_when() {
    let sandbox = sandbox();
    sandbox.write(
        "home/.claude/skills/xlsx/SKILL.md",
        "---\nname: sheets\ndescription: Sheets.\n---\n",
    );
    let last = hours_ago(1);
    session(
        &sandbox,
        "old",
        hours_ago(50),
        &[user("合并 PDF"), chose("pdf"), typed("clear"), typed("sheets")],
    );
    session(
        &sandbox,
        "new",
        last,
        &[user("again"), chose("pdf"), typed("pdf"), user("x"), chose("removed")],
    );

    let rows = sandbox.json(&["history"]);
    assert_eq!(column(&rows, "skill"), json!(["pdf", "removed", "xlsx", "hugo"]));
    assert_eq!(
        (column(&rows, "by_model"), column(&rows, "by_user")),
        (json!([2, 1, 0, 0]), json!([1, 0, 1, 0]))
    );
    assert_eq!(rows[0]["last_used"], timestamp(last));
    assert!(!rows.to_string().contains("again"));
    assert_eq!(
        column(&sandbox.json(&["history", "pdf"])[0]["prompts"], "prompt"),
        json!(["/pdf", "again", "合并 PDF"])
    );
    assert!(sandbox.out(&["history"]).contains("1 hour ago  ···························▄·█"));
}

#[test]
fn an_unused_skill_shows_its_saving_unless_it_is_new_or_hidden() {
    let sandbox = sandbox();
    assert!(sandbox.out(&["history"]).starts_with("There are no transcripts"));
    assert_eq!(column(&sandbox.json(&["history"]), "unused_tier1"), json!([null, null]));

    sandbox.skill("fresh", "Installed today.");
    session(
        &sandbox,
        "a",
        hours_ago(1),
        &[user("x"), listing("- hugo: a\n- pdf: b"), chose("pdf")],
    );
    let tier1 = &sandbox.json(&["cost", "hugo"])["skills"][0]["tier1"];
    assert_eq!(column(&sandbox.json(&["history"]), "unused_tier1"), json!([null, null, tier1]));
    assert!(
        sandbox
            .out(&["history"])
            .contains(&format!("Never used in this period, for {tier1} tokens"))
    );

    sandbox.out(&["switch", "off", "hugo"]);
    assert!(!sandbox.out(&["history"]).contains("Never used"));
}

#[test]
fn misses_and_agreement_count_only_fair_prompts() {
    let sandbox = sandbox();
    let merge = || user("merge these PDF files and fill the PDF forms");
    let sessions = [
        vec![merge(), answer(), user("put it online"), answer(), typed("hugo")],
        // Claude has the skill already, the second time.
        vec![merge(), chose("pdf"), merge(), answer()],
        // It was not offered, and then it did not get to answer.
        vec![merge(), listing("- hugo"), answer()],
        vec![merge()],
    ];
    for (number, rows) in sessions.iter().enumerate() {
        session(&sandbox, &number.to_string(), hours_ago(1), rows);
    }
    let misses = |skill| sandbox.json(&["history", skill])[0]["misses"].take();
    assert_eq!(
        column(&misses("pdf"), "prompt"),
        json!(["merge these PDF files and fill the PDF forms"])
    );
    assert_eq!(column(&misses("hugo"), "why"), json!(["you typed /hugo next"]));
    let out = sandbox.out(&["history"]);
    assert!(
        out.contains("of 3 prompts") && out.contains("on 1 of the 1 where Claude loaded a skill"),
        "{out}"
    );
}

#[test]
fn a_prompt_stays_text_and_is_written_nowhere() {
    let sandbox = sandbox();
    session(&sandbox, "a", hours_ago(1), &[user("\x1b[2Jsecret\nline"), chose("pdf")]);
    sandbox.write("home/.claude/projects/p/torn.jsonl", "{\"type\":\"other\"}\n{\"type\":\"us");
    let files = || walkdir::WalkDir::new(&sandbox.root).into_iter().count();
    let (before, run) = (files(), sandbox.run(&["history", "pdf"]));
    assert!(run.out.contains(r"\u{1b}[2Jsecret line"), "{run:?}");
    assert!(run.err.contains("1 row of unknown kinds, 1 damaged row"), "{run:?}");
    assert_eq!((run.status, files()), (Some(0), before));
}

#[test]
fn learned_bundled_skills_compete_and_take_their_share() {
    let sandbox = sandbox();
    let own = sandbox.out(&["listing"]);
    let bundled = "- loop: Repeat a prompt.\n- origami: Fold origami paper cranes.\n";
    session(
        &sandbox,
        "a",
        hours_ago(1),
        &[listing(&format!("{own}- deleted: Fold origami paper cranes.\n{bundled}"))],
    );

    let answer = sandbox.json(&["match", "fold origami paper cranes"]);
    assert_eq!(answer["fires"], json!(["origami"]));
    assert!(!answer["ranking"].to_string().contains("deleted"));
    assert_eq!(sandbox.json(&["cost"])["listing"]["used"], own.len() + bundled.len() - 1);
    assert_eq!(sandbox.out(&["listing"]), own);
}

#[test]
fn a_different_listing_is_shown_only_if_nothing_changed_since() {
    let sandbox = sandbox();
    let after_the_skills = SystemTime::now() + Duration::from_secs(60);
    let shown = |at, content: &str| {
        session(&sandbox, "a", at, &[user("x"), listing(content)]);
        sandbox
            .out(&["history"])
            .split_once("the rules differ")
            .map(|(_, differences)| differences.to_owned())
    };
    assert_eq!(shown(after_the_skills, &format!("- hugo: {HUGO}\n- pdf: {PDF}")), None);
    assert_eq!(shown(hours_ago(1), "- hugo: Publish"), None);

    let differences = shown(after_the_skills, "- hugo: Publish\n- extra: More").unwrap();
    for part in [
        "sent:     - hugo: Publish\n",
        HUGO,
        "pdf was not sent",
        "extra was sent, and not expected",
    ] {
        assert!(differences.contains(part), "{differences}");
    }
    assert!(
        shown(after_the_skills, &format!("- pdf: {PDF}\n- hugo: {HUGO}"))
            .unwrap()
            .contains("pdf was sent before hugo")
    );
}
