//! Reading transcripts, on rows shaped like those of Claude Code 2.1.358.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

fn user(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

fn typed(name: &str) -> Value {
    user(&format!(
        "<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
    ))
}

fn chose(id: &str, skill: &str) -> Value {
    let call = json!({"type": "tool_use", "id": id, "name": "Skill", "input": {"skill": skill}});
    json!({"message": {"content": [call]}, "type": "assistant"})
}

fn listing(content: &str) -> Value {
    json!({"attachment": {"type": "skill_listing", "content": content}, "type": "attachment"})
}

fn with(mut row: Value, key: &str, value: impl Into<Value>) -> Value {
    row[key] = value.into();
    row
}

fn write(projects: &TempDir, name: &str, rows: &[Value]) {
    let path = projects.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, rows.iter().map(|row| format!("{row}\n")).collect::<String>()).unwrap();
}

fn read(projects: &TempDir) -> Transcripts {
    Transcripts::read(projects.path(), u64::MAX, &AtomicBool::new(false)).unwrap()
}

fn read_rows(rows: &[Value]) -> Transcripts {
    let projects = TempDir::new().unwrap();
    write(&projects, "p/a.jsonl", rows);
    read(&projects)
}

fn confirmed(transcripts: &Transcripts) -> Vec<(&str, By, Option<&str>)> {
    let prompt = |used: &Use| used.turn.map(|turn| transcripts.turns[turn].text.as_str());
    transcripts
        .uses
        .iter()
        .filter(|used| used.is_confirmed)
        .map(|used| (&*used.name, used.by, prompt(used)))
        .collect()
}

#[test]
fn a_use_is_tied_to_its_prompt() {
    let started = json!({"type": "call-started", "name": "Skill", "input": {"skill": "pdf"}});
    let subagent = |row| with(row, "isSidechain", true);
    let read = read_rows(&[
        with(user("合并这些文件"), "timestamp", "1970-01-02T00:00:00.500Z"),
        started,
        chose("1", "/pdf"),
        subagent(user("an order to a subagent")),
        subagent(chose("2", "xlsx")),
    ]);
    assert_eq!(
        confirmed(&read),
        [("pdf", By::Model, Some("合并这些文件")), ("xlsx", By::Model, None)]
    );
    assert_eq!(
        (read.prompts, read.turns[0].at),
        (1, SystemTime::UNIX_EPOCH + Duration::from_millis(86_400_500))
    );
}

#[test]
fn only_skills_are_confirmed() {
    let body = with(user("Base directory for this skill: /x\n\nBody"), "isMeta", true);
    let failure = json!({"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": "Unknown skill"});
    let read = read_rows(&[
        typed("clear"),
        typed("manual"),
        body,
        listing("- forked: Runs apart\n- other"),
        user("/forked now"),
        user("/tmp/notes.txt explain <command-name>/other</command-name>"),
        chose("1", "made-up"),
        json!({"type": "user", "message": {"content": [failure]}}),
    ]);
    assert_eq!(
        confirmed(&read),
        [("manual", By::User, Some("/manual")), ("forked", By::User, Some("/forked now"))]
    );
}

#[test]
fn what_the_user_did_not_type_is_no_prompt() {
    let blocks = ["<ide_opened_file>a.rs</ide_opened_file>", "fix it"]
        .map(|text| json!({"type": "text", "text": text}));
    let read = read_rows(&[
        with(user("a summary"), "isCompactSummary", true),
        with(user("a caveat"), "isMeta", true),
        user("<local-command-stdout>ok</local-command-stdout>"),
        user("[Request interrupted by user]"),
        json!({"type": "user", "message": {"content": blocks}}),
    ]);
    assert_eq!(read.turns.iter().map(|turn| &turn.text).collect::<Vec<_>>(), ["fix it"]);
}

#[test]
fn a_forked_session_counts_its_copied_rows_once() {
    let projects = TempDir::new().unwrap();
    let rows = [
        with(user("first"), "uuid", "u1"),
        chose("1", "pdf"),
        with(typed("pdf"), "uuid", "u2"),
        chose("2", "pdf"),
    ];
    write(&projects, "p/a.jsonl", &rows[..3]);
    write(&projects, "p/b.jsonl", &rows);
    let read = read(&projects);
    assert_eq!((read.files, read.prompts, read.uses.len()), (2, 2, 3));
}

#[test]
fn bad_rows_and_files_are_counted() {
    let projects = TempDir::new().unwrap();
    fs::create_dir_all(projects.path().join("p/folder.jsonl")).unwrap();
    let text = format!(
        "\u{FEFF}{}\r\n\n{{\"type\":\"new\"}}\n7\nnot json\n{{\"type\":\"us",
        chose("1", "pdf")
    );
    fs::write(projects.path().join("p/a.jsonl"), text).unwrap();
    let read = read(&projects);
    assert_eq!(read.uses.len(), 1);
    assert_eq!(read.skipped, Skipped { unknown_rows: 2, damaged_rows: 2, unreadable_files: 1 });
}

#[test]
fn rows_at_the_edge_of_a_part_are_read_once() {
    let overhead = user("").to_string().len() + 1;
    for shift in [-1, 0, 1, files::PART_BYTES as isize + 5] {
        let long = "x".repeat((files::PART_BYTES as usize - overhead).strict_add_signed(shift));
        let read = read_rows(&[user(&long), chose("1", "pdf"), user("last")]);
        assert_eq!(
            (read.prompts, read.uses[0].turn, read.skipped),
            (2, Some(0), Skipped::default()),
            "{shift}"
        );
        assert!(read.turns[0].is_cut && read.turns[0].is_answered && !read.turns[1].is_answered);
    }
}

#[test]
fn a_long_prompt_about_tool_results_is_still_a_prompt() {
    let result = json!({"type": "tool_result", "content": "x".repeat(5000)});
    let row = json!({"type": "user", "message": {"content": [result]}});
    let read = read_rows(&[user(&row.to_string()), row]);
    assert_eq!((read.prompts, read.skipped), (1, Skipped::default()));
}

#[test]
fn reading_can_be_cancelled() {
    let projects = TempDir::new().unwrap();
    write(&projects, "p/a.jsonl", &[user("hello")]);
    assert!(Transcripts::read(projects.path(), u64::MAX, &AtomicBool::new(true)).is_none());
}

#[test]
fn the_newest_whole_listing_comes_first() {
    let projects = TempDir::new().unwrap();
    let mut addition = listing("- late");
    addition["attachment"]["isInitial"] = false.into();
    let mut whole =
        with(listing("- a (alias): One: two\n- b: Steps\n- first\n- c"), "cwd", "/my/项目");
    whole["attachment"]["names"] = json!(["a", "b", "c"]);
    write(&projects, "q/old.jsonl", &[listing("- old")]);
    write(&projects, "-my---/new.jsonl", &[user("skill_listing"), addition, whole]);
    let old = fs::File::options().write(true).open(projects.path().join("q/old.jsonl")).unwrap();
    old.set_modified(SystemTime::UNIX_EPOCH).unwrap();

    let listings: Vec<_> = newest_listings(projects.path()).collect();
    let texts: Vec<_> =
        listings[0].lines.iter().map(|line| (line.name.as_str(), line.text())).collect();
    assert_eq!(texts, [("a", "One: two"), ("b", "Steps\n- first"), ("c", "")]);
    assert_eq!(listings[1].lines[0].name, "old");
    assert_eq!(
        newest_listing_in(projects.path(), Path::new("/my/项目")).as_ref(),
        Some(&listings[0])
    );
    assert_eq!(newest_listing_in(projects.path(), Path::new("/my/其他")), None);
}
