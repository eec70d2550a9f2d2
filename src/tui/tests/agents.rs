//! Switching the agent, and that the TUI lays out the same reports as the commands do.

use super::Session;
use crate::agent::AGENTS;
use crate::analysis::budget::BudgetReport;
use crate::analysis::tester::Tester;

#[test]
fn one_key_goes_round_the_agents_and_keeps_the_selection() {
    let mut session = Session::new();
    session.resize(120, 30).choose("pdf").keys("<Esc>mopus-4-7<Enter>").shows("claude-opus-4-7");
    session.keys("a").shows("Codex ≈gpt-").shows("name-only").hides("claude-opus");
    assert_eq!(session.chosen(), "pdf");
    session.keys("a").shows("Gemini CLI ≈auto").keys("2").shows("has no budget");
    session.keys("1aaa").shows("Claude Code claude-opus-5");
}

#[test]
fn what_is_claude_codes_alone_says_so() {
    let mut session = Session::new();
    session.resize(200, 30).used_pdf("merge them").choose("pdf").keys("<Esc>a");
    session.keys("o").shows("for Claude Code alone");
    session.keys("4").shows("history is for Claude Code alone").hides("merge them");
}

#[test]
fn a_call_is_completed_in_the_agents_own_spelling() {
    let mut session = Session::new();
    session.keys("at$pd<Tab>").shows("$pdf").shows("pdf is called directly");
}

#[test]
fn the_screen_has_the_reports_own_words_for_every_agent() {
    const PROMPT: &str = "merge these two pdf files";
    let mut session = Session::new();
    session.resize(300, 50);
    for _ in AGENTS {
        let library = session.app.analysis.library.clone();
        let (tester, monitor) = (Tester::new(library.clone()), crate::analysis::Monitor::none());
        let prediction =
            tester.explained(PROMPT, tester.predict(PROMPT, monitor).unwrap(), monitor);
        let factors = prediction.evidence.unwrap().factors;
        let strongest = factors.iter().find(|factor| factor.is_for).unwrap();
        session
            .keys("t")
            .keys(PROMPT)
            .shows(&prediction.headline)
            .shows(&format!("for {}", strongest.text));
        session.keys("<Esc><Esc>2").shows(&BudgetReport::of(&library).verdict).keys("1a");
    }
}

#[test]
fn the_agents_view_sets_skills_against_agents_and_shows_drift() {
    let mut session = Session::new();
    let copy = session.read("pdf/SKILL.md").replacen("name: pdf", "name: pdf\nlicense: MIT", 1);
    session.write("../../.codex/skills/pdf/SKILL.md", copy);
    session.write("../../.gemini/skills/own/SKILL.md", "---\nname: own\ndescription: Fine.\n---\n");
    session.resize(120, 50).choose("pdf").keys("<Esc>5").shows("CC Cx Ge OC Cp").shows("≠ pdf");
    session.shows("they have drifted apart").shows("+ license: MIT");
    session.keys("/own<Enter>").shows("✗  ✗  ●  ✗  ✗").shows("only in ~/.gemini/skills");
    session.keys("<Esc>g").shows("1 with copies that have drifted");
}

#[test]
fn the_editor_keeps_a_draft_that_one_of_the_users_agents_would_drop() {
    let mut session = Session::new();
    let before = session.write("../../.copilot/settings.json", "{}").read("pdf/SKILL.md");
    session.resize(160, 50).choose("pdf").keys("i");
    session.event(crossterm::event::Event::Paste("word ".repeat(220)));
    session.shows("Copilot CLI drops").keys("<Ctrl-S>").shows("Copilot CLI would drop the skill");
    assert_eq!(session.read("pdf/SKILL.md"), before);
}
