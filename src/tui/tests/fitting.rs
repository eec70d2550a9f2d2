//! The plan that makes the listing fit, and marking many skills.

use super::Session;

const LOCAL_SETTINGS: &str = "../../../project/.claude/settings.local.json";

fn crowded() -> Session {
    let mut session = Session::new();
    session.write("../settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7000"}}"#);
    session
}

#[test]
fn a_plan_is_unticked_planned_again_applied_after_its_diff_and_undone() {
    let mut session = crowded();
    session.keys("F").shows("[x] the budget").shows("the listing fits");
    session.keys(" ").shows("[ ] the budget").shows("still does not fit");
    session.write("../CLAUDE.md", "A change on disk.").shows("[ ] the budget");
    session.keys("p").hides("] the budget").shows("the listing fits");
    session.keys("<Enter>").shows("skillOverrides");
    assert!(!session.path(LOCAL_SETTINGS).exists());
    session.keys("y").shows("fits already");
    assert_eq!(session.app.analysis.library.over_budget(), 0);
    assert!(!session.keys("u").path(LOCAL_SETTINGS).exists());
    session.keys("a").shows("fit is for Claude Code alone");
}

#[test]
fn marked_skills_are_switched_together() {
    let mut session = Session::new();
    session.keys("  ").shows("2 marked").keys("on").shows("name-only").keys("y");
    assert_eq!(session.hides("marked").read(LOCAL_SETTINGS).matches("name-only").count(), 2);
    session.keys("u*").shows("marked").keys("<Esc>").hides("marked");
}
