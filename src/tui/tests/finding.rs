//! The filter, and the search of every file.

use insta::assert_snapshot;

use super::*;

#[test]
fn the_filter_takes_several_terms() {
    let mut session = Session::new();
    assert_eq!(session.keys("/post !hugo ^r").shows("Skills 1").chosen(), "release-post");
    session.keys("<Ctrl-U>^pdf | naming$").shows("Skills 2").keys(" zzz").shows("Nothing matches");
    session.keys("<F1>").shows("Terms of the filter");
}

#[test]
fn a_search_lists_the_lines_of_every_file_and_shows_each() {
    let mut session = Session::new();
    let long = format!(
        "{}the Okapi is here\n{}okapi again\n",
        "filler\n".repeat(70),
        "filler\n".repeat(70)
    );
    session.write("pdf/references/deep.md", long).write("deploy/notes.txt", "一只okapi在这里");
    assert_snapshot!(session.keys("Sokapi<↓>").screen());
    session.keys("<↓>").shows("142  okapi again").shows("2 of 2").keys("<Enter>e");
    assert!(matches!(session.effects.last(), Some(Effect::Edit(it)) if it.ends_with("deep.md")));
    assert_eq!(session.keys("<Esc>").shows("Extracts text").hides("not found").chosen(), "pdf");
    session.keys("S在这").shows("1 line in 1 file").keys("x").shows("No file has this text");
}

#[test]
fn a_search_follows_the_disk_and_stops_at_its_limit() {
    let mut session = Session::new();
    session
        .keys("Sokapi")
        .shows("No file has")
        .write("a/SKILL.md", "okapi")
        .shows("1 line in 1 file");
    session.write("a/many.md", "okapi\n".repeat(3_000)).shows("the first 2,000 lines");
}

#[test]
fn a_search_neither_shows_nor_finds_a_secret() {
    let (mut session, token) =
        (Session::new(), ["ghp_", "Zk8qW3vRn7TbY2mXc5LdH9pJs4GfA6uEo1Ki"].concat());
    session
        .resize(160, 30)
        .write("pdf/setup.md", format!("okapi {token}"))
        .write("pdf/.env", "A=okapi");
    session.keys("Sokapi").shows("1 line in 1 file").hides("Zk8q");
    session.keys("<Ctrl-U>Zk8q").shows("No file has this text");
}

#[test]
fn a_search_that_is_given_up_keeps_the_selection() {
    assert_eq!(
        Session::new().keys("jSpypdf").shows("pdf/SKILL.md").keys("<Esc>").chosen(),
        "commit-message"
    );
}
