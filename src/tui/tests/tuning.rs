//! The Tune tab, and the tests that are watched while editing.

use super::Session;

const KNIT: &str =
    "Write knitting patterns for sweaters. Use when the user asks for a knitting pattern.";

#[test]
fn a_draft_is_applied_after_its_diff_and_undone() {
    let mut session = Session::new();
    let file = |more: &str| format!("---\ndescription: {KNIT}{more}\n---\nBody\n");
    let wordy = file(" Can write sweater knitting patterns.");
    session.write("knit/SKILL.md", &wordy).choose("knit").keys("T");
    assert!(session.screen().contains("Draft 1, shorter"), "{}", session.screen());
    session.keys("<Enter>");
    assert_eq!(session.read("knit/SKILL.md"), wordy);
    session.keys("y");
    assert_eq!(session.read("knit/SKILL.md"), file(""));
    session.keys("u");
    assert_eq!(session.read("knit/SKILL.md"), wordy);
}

#[test]
fn a_draft_that_takes_the_test_of_an_unlike_skill_is_noticed() {
    let mut session = Session::new();
    let wanted = r#"[{"query": "merge these PDF files into one", "should_trigger": true}]"#;
    session.write("pdf/evals/trigger_eval.json", wanted);
    session.write(
        "merge-pdf-files/SKILL.md",
        "---\ndescription: x\ndisable-model-invocation: true\n---\n",
    );
    let library = &session.app.analysis.library;
    let (saved, skill) = (&session.app.analysis.tester, library.find("merge-pdf-files").unwrap());
    let draft = saved.with_draft(skill, "---\ndescription: Merge these PDF files into one. Use when asked to merge PDF files into one.\n---\n".into());
    let watch = crate::analysis::tests::Watch::load(library, skill);
    let effect = watch.effect(saved, &draft, crate::analysis::Monitor::none()).unwrap();
    let broken: Vec<_> = effect.broken.iter().map(|it| it.test.subject(library)).collect();
    assert_eq!((broken, effect.own.len()), (vec!["pdf"], 0));
}
