//! Zoom, the outline, the help, and what must show at any width.

use insta::assert_snapshot;

use super::*;

fn with_chapters() -> Session {
    let mut session = Session::new();
    let chapter = |title| {
        format!(
            "## {title}\n\n{}",
            format!("Text of {title}, long enough to wrap in a narrow pane but not here.\n\n")
                .repeat(20)
        )
    };
    session.write(
        "a/SKILL.md",
        format!("# Top\n\n{}", ["One", "用法", "Three"].map(chapter).concat()),
    );
    session.keys("g");
    session
}

#[test]
fn zoom_keeps_the_place_and_gives_the_focus_back() {
    let mut session = with_chapters();
    assert_snapshot!(session.keys("}}}z").snapshot());
    assert_eq!(
        session.keys("<Esc>").shows("## 用法").shows("Prompt").keys("j").chosen(),
        "article-workflow"
    );
    session.keys("z").hides("Skills 10").keys("<Tab>").shows("Skills 10");
}

#[test]
fn the_outline_jumps_to_a_heading() {
    let mut session = with_chapters();
    session.keys("#").shows("Outline").keys("thr<Enter>").shows("## Three").hides("Text of 用法");
    session.keys("#<↑><Enter>").shows("## 用法").keys("{").shows("## One");
}

#[test]
fn the_help_opens_on_the_legend_and_has_an_end() {
    let mut session = Session::new();
    assert_snapshot!(session.keys("?").screen());
    session.keys("G").shows("While typing anywhere").hides("Signs in").keys("g").shows("Signs in");
    session.keys("q").hides("Signs in");
    assert!(!session.effects.iter().any(|effect| matches!(effect, Effect::Quit)));
}

#[test]
fn the_footer_counts_dropped_descriptions_at_any_width() {
    let mut session = Session::new();
    session.write("../settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7000"}}"#);
    let dropped = format!(" {} dropped", session.app.analysis.library.over_budget());
    for keys in ["", "t", "<Esc>/", "<Esc>i"] {
        session.keys(keys);
        for columns in [14, 40, 80, 200] {
            let screen = session.resize(columns, 24).screen();
            assert!(screen.lines().last().unwrap().contains(&dropped), "{screen}");
        }
    }
}

#[test]
fn the_top_bar_names_the_program_and_every_agent_at_80_columns() {
    let mut session = Session::new();
    for agent in crate::agent::AGENTS {
        let screen = session.keys("<F9>").screen();
        let top = screen.lines().next().unwrap();
        assert!(
            ["skilltui", "Changes", agent.profile().name].iter().all(|it| top.contains(it)),
            "{top}"
        );
        session.keys("a");
    }
}

#[cfg(unix)]
#[test]
fn the_footer_names_a_tests_skill_and_offers_live_runs_to_claude_code_alone() {
    let mut session = Session::new();
    session
        .resize(160, 24)
        .keys("tmerge two PDF files")
        .shows("as a test of pdf")
        .shows("ask Claude");
    session.keys("<Esc>").shows("+ pdf should fire").keys("at").hides("ask Claude");
}

#[test]
fn paging_through_a_diff_leaves_the_choice_alone() {
    let mut session = Session::new();
    session
        .resize(80, 12)
        .keys("*on")
        .hides("word-documents\"")
        .keys("<PgDn>G")
        .shows("word-documents\"");
    assert_eq!(session.app.dialog.unwrap().selected, 0);
}

#[test]
fn a_heat_map_names_its_rows_and_columns() {
    let mut session = Session::new();
    session.write("pdf-copy/SKILL.md", session.read("pdf/SKILL.md").replace("name: pdf\n", ""));
    session.keys("3").shows("Overlap of each pair").shows("2 pdf-copy").shows("██ 9");
    let screen = session.resize(160, 24).screen();
    assert!(
        screen.lines().any(|row| row.contains("1 pdf ") && row.contains("2 pdf-copy")),
        "{screen}"
    );
}
