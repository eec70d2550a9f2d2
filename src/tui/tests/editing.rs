//! The editor, and everything else that writes a skill.

use insta::assert_snapshot;

use super::*;

const FILE: &str = "team-helper/SKILL.md";

fn editing() -> Session {
    let mut session = Session::new();
    session.choose("team-helper").keys("i");
    session
}

#[test]
fn the_form() {
    let mut session = Session::new();
    assert_snapshot!(session.write("a/SKILL.md", "---\nname: a\ndescription: 整理会议记录，列出待办事项。当用户提到会议纪要时使用。\nallowed-tools:\n  - Read\n---\n").keys("gi").snapshot());
}

#[test]
fn a_save_changes_only_the_value_and_can_be_undone() {
    let mut session = editing();
    let before = session.read(FILE);
    session.keys(" Use when: CSV #1").shows("unsaved").keys("<Ctrl-S>").shows("Saved");
    assert_eq!(
        session.read(FILE),
        before.replace(
            "Helps with everyday tasks.",
            "\"Helps with everyday tasks. Use when: CSV #1\""
        )
    );
    assert_eq!(session.shows("tasks. Use when:").keys("u").read(FILE), before);
}

#[test]
fn a_better_description_raises_the_score_and_fixes_tests() {
    let mut session = editing();
    session
        .resize(120, 40)
        .keys("<Ctrl-T>add a pivot table to my Excel workbook<Esc>")
        .hides("team-helper likely");
    session.event(Event::Paste(
        " Use to add a pivot table or chart to an Excel workbook or CSV.".into(),
    ));
    session.shows("team-helper likely fires").shows("Fixes");
}

#[test]
fn a_draft_is_not_lost_without_asking() {
    let mut session = editing();
    session.keys("x<Esc>").shows("Discard the draft?").keys("<Enter>").shows("tasks.x");
    session.keys("<Ctrl-C>").shows("Discard the draft?");
    assert!(!matches!(session.effects.last(), Some(Effect::Quit)));
    assert!(matches!(session.keys("y").effects.last(), Some(Effect::Quit)));
    assert!(!session.read(FILE).contains("tasks.x"));
}

#[test]
fn fields_are_added_and_removed() {
    let mut session = editing();
    session.keys("<Ctrl-O>licen<Enter>MIT<Tab><Ctrl-X>y<Ctrl-S>");
    assert!(
        session
            .read(FILE)
            .starts_with("---\ndescription: Helps with everyday tasks.\nlicense: MIT\n---")
    );
}

#[test]
fn broken_frontmatter_opens_as_yaml() {
    let mut session = Session::new();
    session
        .write("a/SKILL.md", "---\r\ndescription: x\r\nhooks: {\r\n  a: [\r\n---\r\nBody")
        .keys("gi");
    session.shows("· YAML").keys("]}<Ctrl-S>");
    assert_eq!(
        session.read("a/SKILL.md"),
        "---\r\ndescription: x\r\nhooks: {\r\n  a: []}\r\n---\r\nBody"
    );
}

#[test]
fn a_file_that_changed_underneath_is_kept_and_so_is_the_draft() {
    let mut session = editing();
    let newer = session.read(FILE).replace("name:", "model: haiku\nname:");
    session.keys(" Mine.").write(FILE, &newer).shows("has changed on disk").keys("<Ctrl-S>");
    assert_eq!(session.shows("Not saved").read(FILE), newer);
    assert_eq!(
        session.keys("a<Ctrl-S>").read(FILE),
        newer.replace("everyday tasks.", "everyday tasks. Mine.")
    );
}

#[test]
fn a_file_that_is_not_utf8_is_refused() {
    Session::new()
        .write("a/SKILL.md", b"---\ndescription: \xd6\xd0\n---\n")
        .keys("gi")
        .shows("is not UTF-8")
        .hides("Edit a");
}

#[test]
fn a_new_name_offers_to_rename_the_folder() {
    let mut session = editing();
    session.keys("<Shift-Tab><Ctrl-U>sheets<Ctrl-S>").shows("Rename the folder too?").keys("y");
    assert_eq!((session.chosen(), session.path(FILE).exists()), ("sheets", false));
    assert_eq!(session.keys("u").chosen(), "team-helper");
}

#[test]
fn a_new_skill_opens_in_the_editor_and_never_overwrites() {
    let mut session = Session::new();
    session.keys("Anotes<Enter>").shows("Edit notes").keys("<Esc>u");
    assert!(!session.path("notes").exists());
    let before = session.read("pdf/SKILL.md");
    assert_eq!(session.keys("Apdf<Enter>").shows("✗").read("pdf/SKILL.md"), before);
}

#[test]
fn a_problem_is_shown_fixed_after_its_diff_and_undone() {
    let (mut session, text) =
        (Session::new(), "---\nname: a\ndescription: Fix issue #12. Use when asked.\n---\nBody\n");
    session.write("a/SKILL.md", text).keys("g[");
    assert_snapshot!(session.snapshot() + &session.keys("f").snapshot());
    assert!(session.keys("y").read("a/SKILL.md").contains("\"Fix issue #12. Use when asked.\""));
    assert_eq!(session.keys("u").read("a/SKILL.md"), text);
    session.keys("<Enter><Enter>").shows("3  description:").keys("<Esc>").shows("Problems");
}

#[test]
fn problems_show_while_typing() {
    editing().resize(100, 40).keys("<Shift-Tab>").hides("lower-case").keys("X").shows("lower-case");
}

#[test]
fn the_examples_have_no_error_or_warning() {
    let session = Session::new();
    let problems =
        session.app.analysis.facts.iter().flat_map(|facts| facts.problems.as_deref().unwrap());
    let serious: Vec<_> =
        problems.filter(|it| it.severity() != crate::analysis::lint::Severity::Hint).collect();
    assert!(serious.is_empty(), "{serious:#?}");
}

#[test]
fn a_long_body_is_shown_counted_linted_and_kept_by_a_save() {
    let mut session = Session::new();
    let text = format!(
        "---\nname: a\ndescription: Old\n---\n{}[end](gone.md)\n",
        "word word\n\n".repeat(2_000)
    );
    session
        .write("a/SKILL.md", &text)
        .keys("g<Enter>G")
        .shows("end")
        .keys("<Esc>[")
        .shows("gone.md");
    assert!(session.app.analysis.facts[0].tokens.unwrap().1 > 4_000);
    assert_eq!(session.keys("ier<Ctrl-S>").read("a/SKILL.md"), text.replace("Old", "Older"));
}
