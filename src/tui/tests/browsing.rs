//! The list, the preview, the mouse and hostile files.

use crossterm::event::MouseButton;
use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;
use crate::base::text::is_control;
use crate::tui::keys::SECTIONS;

const CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);

#[test]
fn first_screen() {
    assert_snapshot!(Session::new().snapshot());
}

#[test]
fn wide_screen() {
    assert_snapshot!(Session::new().resize(132, 36).keys("jjjj").snapshot());
}

#[test]
fn narrow_screens_show_one_pane() {
    let mut session = Session::new();
    assert_snapshot!(session.resize(44, 14).snapshot() + &session.keys("<Enter>").snapshot());
}

#[test]
fn files_render_as_the_selection_moves() {
    let mut session = Session::new();
    assert_snapshot!(session.keys("]<Enter>jjj").snapshot());
    session.keys("j").shows("第三步").keys("<Esc>").shows("Skills 9");
}

#[test]
fn the_filter_finds_names_fuzzily_and_words_of_descriptions() {
    let mut session = Session::new();
    assert_eq!(session.keys("/hgpub").shows("Skills 1").chosen(), "hugo-publisher");
    assert_eq!(session.keys("<Ctrl-U>命名").chosen(), "python-naming");
    assert_eq!(session.keys("<Esc>").shows("Skills 9").chosen(), "python-naming");
}

#[test]
fn sorting_by_tokens_puts_the_dearest_first() {
    assert_eq!(
        Session::new().keys("ss").shows("Sorted by tokens always").chosen(),
        "python-naming"
    );
}

#[test]
fn a_link_is_followed_and_the_way_back_keeps_the_place() {
    let mut session = Session::new();
    let before = session.choose("pdf").keys("<Enter>/forms.md<Enter><Esc>").screen();
    session.keys("<Enter>").shows("← forms.md").shows("Find the fields");
    assert_eq!(session.keys("<Esc>").screen(), before);
}

#[test]
fn anchors_escaped_names_and_paths_in_code_lead_somewhere() {
    let mut session = Session::new();
    let long = format!("# Top\n\n{}## 用法\n\nfound\n\n{}", "a\n\n".repeat(40), "b\n\n".repeat(40));
    session.write("a/my notes.md", long).write("a/refs/x.md", "mentioned");
    session.write(
        "a/SKILL.md",
        "[n](my%20notes.md#用法) `refs/x.md` `no.md` [w](https://example.com)",
    );
    session.keys("g<Enter><Enter>").shows("found").hides("Top");
    session.keys("<Esc>l<Enter>").shows("mentioned").keys("<Esc>l<Enter>");
    assert!(
        matches!(session.effects.last(), Some(Effect::Copy(it)) if it == "https://example.com")
    );
}

#[test]
fn search_finds_text_that_wraps() {
    let mut session = Session::new();
    session.keys("<Enter>/写初稿、润色").shows("1 of 1").keys("x").shows("not found");
}

#[test]
fn the_raw_view_has_the_frontmatter_and_line_numbers() {
    Session::new().keys("r").shows(" 2  name: article-workflow").keys("r").hides("name:");
}

#[test]
fn secrets_stay_covered_until_asked_for() {
    let mut session = Session::new();
    session.write("deploy/.env", "KEY=hunter2").write("deploy/z.png", [0; 2048]);
    session.choose("deploy").keys("]<Enter>j").shows("holds").keys("r").hides("hunter2");
    session.keys("y").hides("hunter2").keys("<Esc><Enter><Enter>").shows("hunter2");
    session.keys("<Esc>j").shows("image  2.0 kB").keys("k").hides("hunter2");
}

#[test]
fn a_change_on_disk_keeps_the_selection_and_the_scroll() {
    let mut session = Session::new();
    let top = session.keys("jjjjJJ").app.preview.top;
    session.write("aaa/SKILL.md", "---\ndescription: \"broken\nx: [\n---\n").shows("Skills 10");
    assert_eq!((session.chosen(), session.app.preview.top, top > 0), ("pdf", top, true));
    session.keys("g").shows("misread").shows("the frontmatter breaks on line");
}

#[test]
fn the_mouse_selects_and_scrolls() {
    let mut session = Session::new();
    assert_eq!(session.mouse(CLICK, "pdf").chosen(), "pdf");
    session.mouse(MouseEventKind::ScrollDown, "Extracts").hides("Extracts");
    session.mouse(CLICK, "Cost").shows("on use: body").mouse(CLICK, "Budget").shows("By priority");
}

#[test]
fn a_late_answer_is_dropped() {
    let mut session = Session::new();
    let late = app::update(&mut session.app, Message::Terminal(Event::Key(KeyCode::Down.into())));
    let before = session.keys("j").screen();
    for effect in late {
        if let Effect::Work(job) = effect {
            session.run(job);
        }
    }
    assert_eq!(session.keys("<F9>").screen(), before);
}

#[test]
fn no_view_shows_a_control() {
    let (mut session, nasty) = (Session::new(), "\x1b]0;x\x07\u{9b}2J\u{202e}");
    let skill = format!(
        "---\ndescription: merge {nasty}\nmodel: {nasty}\n\"{nasty}\": 1\n---\n# {nasty}\n!`{nasty}`"
    );
    session
        .write("a/SKILL.md", &skill)
        .write("a/\u{202e}x.md", nasty)
        .write("a\u{202e}/SKILL.md", &skill);
    session.event(Event::Paste(format!("merge {nasty}"))).keys("<Esc>");
    for key in [
        "<Esc>g", "r", "r]", "<Enter>j", "<Esc>]", "]", "]", "]", "y", "<Esc>i", "<Ctrl-R>",
        "<Esc>2", "3",
    ] {
        let screen = session.keys(key).screen();
        assert!(!screen.contains(is_control), "after {key}: {screen:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Ctrl-L and L are left out, as they could start a live run.
    #[test]
    fn no_keys_clicks_or_size_panic(steps in prop::collection::vec((any::<prop::sample::Index>(), 0..130u16, 0..30u16, 0..8), 60)) {
        let keys = SECTIONS.iter().flat_map(|it| it.bindings).flat_map(|it| it.keys);
        let keys: Vec<_> = keys.chain(&["文"]).filter(|it| !["L", "Ctrl-L", "Space"].contains(it)).collect();
        let mut session = Session::new();
        for (pick, column, row, kind) in steps {
            let mouse = MouseEvent { kind: CLICK, column, row, modifiers: KeyModifiers::NONE };
            match (kind, **pick.get(&keys)) {
                (0, _) => session.resize(column / (1 + row % 3 * 6), row),
                (1, _) => session.event(Event::Mouse(mouse)),
                (_, key) if key.len() == 1 || key == "文" => session.keys(key),
                (_, key) => session.keys(&format!("<{key}>")),
            };
        }
    }
}
