//! The prompt, the budget, overlap, history and the question before a live run.

use insta::assert_snapshot;

use super::*;

const LOCAL_SETTINGS: &str = "../../../project/.claude/settings.local.json";

#[test]
fn a_prompt_ranks_the_list_and_previews_the_best() {
    let mut session = Session::new();
    session.keys("tfill in this PDF form").shows("✓ pdf likely fires").shows("forms.md)");
    assert_eq!(session.shows("Extracts text").chosen(), "pdf");
    assert_eq!(session.keys("<Ctrl-U>帮我检查 Python 变量命名").chosen(), "python-naming");
    session.keys("<Esc>").shows("变量命名").keys("<Esc>").shows("Press t");
    assert_eq!(session.chosen(), "python-naming");
}

#[test]
fn the_caret_stands_after_wide_characters() {
    let mut session = Session::new();
    session.keys("t中文a<←>");
    assert_eq!(session.terminal.get_cursor_position().unwrap().x, 2 + 4);
}

#[test]
fn a_paste_is_one_edit_and_never_keys() {
    let mut session = Session::new();
    session.event(Event::Paste("quit\r\nnow".into()));
    assert_eq!(session.app.prompt.text(), "quit\nnow");
    assert!(!session.effects.iter().any(|effect| matches!(effect, Effect::Quit)));
}

#[test]
fn a_call_completes_and_fills_in_its_arguments() {
    let mut session = Session::new();
    session.resize(100, 50).keys("t/dpl<Tab>staging").shows("/deploy staging");
    session.shows("deploy is called directly").keys("<Tab><Tab><Tab>").shows("Deploy to: staging");
}

#[test]
fn why_names_the_broken_link() {
    assert_snapshot!(Session::new().choose("deploy").keys("w").snapshot());
}

#[test]
fn a_prompt_is_saved_as_a_test_and_undone() {
    let (mut session, file) = (Session::new(), "pdf/evals/trigger_eval.json");
    let before = session.read(file);
    session
        .keys("tmerge two PDF files<Ctrl-G>")
        .shows("Save as a test of pdf")
        .keys("+")
        .shows("pdf should fire: saved");
    assert!(
        session.read(file).contains(r#"{"query": "merge two PDF files", "should_trigger": true}"#)
    );
    assert_eq!(session.keys("<Esc>u").read(file), before);
}

#[test]
fn the_budget_shows_who_is_dropped_and_what_would_fit() {
    let mut session = Session::new();
    session.write("../settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7000"}}"#);
    assert_snapshot!(session.resize(100, 24).keys("2").snapshot());
    session.keys("b").shows("NO BUDGET").hides("start to drop");
}

#[test]
fn one_key_cycles_a_skill_through_the_overrides() {
    let mut session = Session::new();
    session.keys("2");
    for state in ["name-only", "user-invocable-only", "off", "on"] {
        session
            .keys("o")
            .shows(&format!("article-workflow: {state} in .claude/settings.local.json"));
        assert!(session.read(LOCAL_SETTINGS).contains(&format!("\"{state}\"")));
        assert_eq!(session.app.list.cursor.selected, 0);
    }
    assert!(!session.keys("uuuu").path(LOCAL_SETTINGS).exists());
}

#[test]
fn the_model_can_be_switched() {
    Session::new()
        .keys("msonnet<Enter>")
        .shows("of 8,000 characters in Claude Code")
        .shows("claude-sonnet-4-6, with a window of 200,000");
}

#[test]
fn overlap_leads_to_the_skills() {
    let mut session = Session::new();
    session.write("pdf-copy/SKILL.md", session.read("pdf/SKILL.md").replace("name: pdf\n", ""));
    session.keys("3").shows("pdf-copy").shows("█").keys("<Enter><Enter>").shows("Skills 10");
    assert!(session.chosen().starts_with("pdf"));
}

#[test]
fn history_replays_a_real_prompt() {
    let mut session = Session::new();
    session.used_pdf("stamp my lease").keys("R4").shows("Most used");
    session.keys("j").shows("Claude chose it").keys("<Enter><Enter>");
    assert_eq!(session.app.prompt.text(), "stamp my lease");
}

#[test]
fn the_main_screen_and_why_name_a_newer_client_and_its_other_listing() {
    let mut session = Session::new();
    assert!(!session.snapshot().contains("is newer"));
    let at = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    let row = serde_json::json!({"type": "attachment", "timestamp": crate::analysis::history::timestamp(at), "version": "9.0.0",
        "cwd": session.app.context().library().scan.environment.cwd, "attachment": {"type": "skill_listing", "content": "- extra: More"}});
    let screen =
        session.write("../projects/p/s.jsonl", format!("{row}\n")).resize(120, 30).snapshot();
    assert!(
        screen.contains("Claude Code 9.0.0 is newer") && screen.contains("listing differs"),
        "{screen}"
    );
    let screen = session.choose("pdf").keys("w").snapshot();
    assert!(screen.contains("✗ listed"), "{screen}");
}
