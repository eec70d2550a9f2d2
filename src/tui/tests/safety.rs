//! What must never be lost, written unasked or shown.

use super::*;
use crate::tui::{drafts, menus};

const FILE: &str = "team-helper/SKILL.md";
/// Made up. Its prefix is kept apart, so that no scanner takes this file for a leak.
const TOKEN_END: &str = "Zk8qW3vRn7TbY2mXc5LdH9pJs4GfA6uEo1Ki";

fn token() -> String {
    format!("ghp_{TOKEN_END}")
}

fn copied(session: &Session) -> &str {
    let Some(Effect::Copy(text)) = session.effects.last() else { panic!("nothing was copied") };
    text
}

#[test]
fn no_view_shows_a_secret() {
    let (mut session, token) = (Session::new(), token());
    let skill = format!(
        "---\nname: a\ndescription: Merge issue #1 with {token}\nwhen_to_use: merge with {token}\n\
         argument-hint: {token}\n---\n# Use {token}\n[x](https://me:{TOKEN_END}@host.test/)\n"
    );
    let tests = format!(r#"[{{"query": "merge with {token}", "should_trigger": true}}]"#);
    session.resize(150, 50).write("a/SKILL.md", &skill).write("a2/SKILL.md", &skill);
    session.write("a/config.json", &token).write("a/evals/trigger_eval.json", tests);
    session.event(Event::Paste(format!("merge with {token}"))).hides(&TOKEN_END[..8]);
    let steps = [
        "<Esc>/a<Enter>g",
        "r",
        "r]",
        "<Enter>j",
        "<Esc>]",
        "]",
        "]",
        "]",
        "f",
        "<Esc>y",
        "<Esc>L",
        "<Esc>i",
        "<Ctrl-R>",
        "<Esc>2",
        "3",
        "1t<Ctrl-U>/a",
    ];
    for keys in steps {
        let screen = session.keys(keys).screen().to_lowercase();
        assert!(!screen.contains(&TOKEN_END[..6].to_lowercase()), "after {keys}:\n{screen}");
    }
}

#[test]
fn a_key_uncovers_secrets_until_the_skill_is_left() {
    let mut session = Session::new();
    session.resize(120, 30).write("a/SKILL.md", format!("---\ndescription: x\n---\n{}\n", token()));
    session.keys("g").shows("secrets covered").keys("yt").shows("Sent the covered text");
    assert!(!copied(&session).contains(TOKEN_END));
    session.keys("U").shows(TOKEN_END).shows("UNCOVERED").keys("yt");
    assert!(copied(&session).contains(TOKEN_END));
    session.keys("jk").hides(TOKEN_END).hides("UNCOVERED");
}

#[test]
fn a_covered_field_is_saved_as_it_is() {
    let mut session = Session::new();
    let text = format!("---\ndescription: Old\napi_key: {TOKEN_END}\n---\n");
    session.resize(120, 30).write("a/SKILL.md", &text).keys("gi").hides(TOKEN_END);
    session.keys("<F2>").shows(TOKEN_END).keys("<F2>er<Ctrl-S>");
    assert_eq!(session.read("a/SKILL.md"), text.replace("Old", "Older"));
}

#[test]
fn a_prompt_from_history_is_covered_in_the_list_and_when_replayed() {
    let mut session = Session::new();
    session.resize(120, 30).used_pdf(&format!("stamp it with {}", token())).keys("R4j");
    session.shows("stamp it with").hides(&TOKEN_END[..6]).keys("<Enter><Enter>");
    assert!(session.hides(&TOKEN_END[..6]).app.prompt.text().ends_with(TOKEN_END));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_path_gets_no_fix_and_a_warning_before_a_save() {
    use crate::agent::{Environment, Source};
    const FIXABLE: &str = "---\nname: a\ndescription: Fix issue #12. Use when asked.\n---\nBody\n";
    let demo = Demo::unpack().unwrap();
    let (given, outside) = (demo.folder.path().join("given"), demo.folder.path().join("a"));
    [&given, &outside].iter().for_each(|folder| fs::create_dir(folder).unwrap());
    let file = outside.join("SKILL.md");
    fs::write(&file, FIXABLE).unwrap();
    std::os::unix::fs::symlink(&outside, given.join("a")).unwrap();
    let source = Source { paths: vec![given], ..Source::default() };
    let environment = Environment::sandboxed(demo.folder.path());
    let library =
        Library::load(crate::agent::DEFAULT_AGENT, environment, source, Default::default())
            .unwrap();
    let mut session = Session::open(demo, library);
    session.resize(200, 30).keys("[").shows("No fix is made here").keys("f").shows("left alone");
    session.keys("ix<Ctrl-S>").shows("Before this is written").keys("<Enter>").shows("unsaved");
    assert_eq!(fs::read_to_string(&file).unwrap(), FIXABLE);
    session.keys("<Ctrl-S>y").shows("Saved");
    assert_ne!(fs::read_to_string(&file).unwrap(), FIXABLE);
}

#[test]
fn a_failed_undo_can_be_tried_again_or_skipped() {
    let mut session = Session::new();
    let before = session.choose("team-helper").read(FILE);
    let once = session.keys("i1<Ctrl-S>").read(FILE);
    let twice = session.keys("i2<Ctrl-S>").read(FILE);
    session.write(FILE, twice.clone() + "more").keys("u").shows("Not undone").keys("<Esc>");
    assert_eq!(session.write(FILE, &twice).keys("u").read(FILE), once);
    session.keys("i3<Ctrl-S>").write(FILE, &once).keys("u").shows("Not undone");
    assert_eq!(session.keys("su").read(FILE), before);
}

#[test]
fn a_draft_on_a_newer_file_keeps_its_comment_and_shows_the_clash() {
    let mut session = Session::new();
    session.resize(140, 30).choose("team-helper").keys("i<Ctrl-R> Mine<Enter># my note");
    let newer = session.read(FILE).replace("Helps with everyday tasks.", "Theirs");
    session.write(FILE, newer).keys("<Ctrl-S>a").shows("both changed description").shows("Theirs");
    assert!(session.keys("<Ctrl-S>").read(FILE).contains("tasks. Mine\n# my note\n"));
}

#[test]
fn a_stored_draft_comes_back_even_if_it_could_not_be_saved() {
    let mut session = Session::new();
    session.choose("team-helper").keys("i Mine<Ctrl-O>hooks<Enter>{ open");
    let (editor, folder) = (session.app.editor.take().unwrap(), session.path("../drafts"));
    assert!(editor.draft().text().is_err());
    let lock = drafts::store(&folder.join("1.json"), &editor.base, &editor.draft()).unwrap();
    assert!(drafts::load(&folder).is_empty(), "it is still being edited");
    // Closing it is not enough if another test has just forked.
    lock.unlock().ok();
    drop(lock);
    session.app.dialog =
        menus::recover_draft(&session.app.analysis, drafts::load(&folder).remove(0));
    session.keys("r").shows("tasks. Mine").shows("{ open").shows("unsaved");
    assert_eq!(session.app.editor.unwrap().draft(), editor.draft());
}

#[test]
fn bundled_files_are_read_again_only_when_they_change_and_without_a_reload() {
    let mut session = Session::new();
    session.resize(120, 30).keys("tfill in this PDF form").shows("forms.md)");
    fs::remove_file(session.path("pdf/forms.md")).unwrap();
    session.keys(" now").shows("forms.md)");
    let changed = Message::BundlesChanged(vec![session.path("pdf/SKILL.md")]);
    session.send(changed).hides("forms.md)").keys("<Esc>[").shows("forms.md");
    let (analysis, pdf) = (&session.app.analysis, session.app.list.selected.unwrap());
    assert!(analysis.problems_of(pdf).iter().any(|it| it.message.contains("forms.md")));
    assert_eq!(analysis.revision, 0);
}

#[test]
fn a_file_in_another_encoding_says_so() {
    let mut session = Session::new();
    session.write("deploy/z.md", b"\xd6\xd0\xce\xc4\xce\xc4\xb5\xb5\n").resize(140, 30);
    session.choose("deploy").keys("]<Enter>j").shows("z.md is not UTF-8");
}
