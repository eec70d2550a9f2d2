//! `--live`, with a script that stands in for Claude Code.
#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, skill_text};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/stand_in.sh");
const MATCH: [&str; 4] = ["match", "--live", "--json", "publish my post"];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let long = skill_text("Publish posts to a Hugo blog.") + &"More body.\n".repeat(1000);
    sandbox.write("home/.claude/skills/hugo/SKILL.md", long);
    for folder in ["runs", "tmp"] {
        fs::create_dir(sandbox.root.join(folder)).unwrap();
    }
    sandbox
}

fn command(sandbox: &Sandbox, replies: &str, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(arguments);
    command.env("SKILLTUI_CLAUDE", STAND_IN).env("REPLIES", replies);
    command.env("RUNS", sandbox.root.join("runs")).env("TMPDIR", sandbox.root.join("tmp"));
    command
}

fn run(sandbox: &Sandbox, replies: &str, arguments: &[&str]) -> Run {
    command(sandbox, replies, arguments).output().unwrap().into()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn entries(sandbox: &Sandbox, folder: &str) -> usize {
    fs::read_dir(sandbox.root.join(folder)).unwrap().count()
}

fn wait_until(holds: impl Fn() -> bool) {
    let has_held = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(has_held);
}

/// Waits for the hanging client of this run, and its own child, to be gone. A zombie has ended too.
fn assert_ended(sandbox: &Sandbox, run: usize) {
    for id in sandbox.read(format!("runs/{run}/processes")).split_whitespace() {
        let is_zombie = || {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "))
        };
        wait_until(|| kill(Pid::from_raw(id.parse().unwrap()), None).is_err() || is_zombie());
    }
}

#[test]
fn a_skill_fires_at_half_of_three_runs_or_more() {
    for (replies, fires, rate) in
        [("hugo nothing hugo", json!(["hugo"]), 0.6667), ("hugo nothing", json!([]), 0.3333)]
    {
        let sandbox = sandbox();
        let run = run(&sandbox, replies, &MATCH);
        let answer = parsed(&run.out);
        assert_eq!(
            (run.status, &answer["fires"], &answer["live"]["rates"]["hugo"]),
            (Some(0), &fires, &json!(rate))
        );
        assert!(run.err.contains("3 paid requests"), "{run:?}");
        assert_eq!((entries(&sandbox, "runs"), entries(&sandbox, "tmp")), (3, 0));
    }
}

#[test]
fn the_rate_stands_beside_the_estimate_under_the_real_name() {
    let sandbox = sandbox();
    sandbox.write(
        "project/.claude/skills/pdf/SKILL.md",
        "---\nname: acrobat\ndescription: Merge files.\n---\n",
    );
    let out = run(&sandbox, "acrobat acrobat nothing", &["match", "--live", "merge files"]).out;
    assert!(out.starts_with("pdf fired in 2 of 3 runs\n"), "{out}");
    assert!(
        out.lines().any(|line| line.contains("pdf") && line.contains("2/3") && line.ends_with('%')),
        "{out}"
    );
}

#[test]
fn the_client_gets_the_skills_and_nothing_that_runs() {
    let sandbox = sandbox();
    sandbox.write("project/.claude/skills/pdf/SKILL.md", skill_text("Merge files."));
    sandbox.write("project/.claude/skills/pdf/run.sh", "SCRIPT");
    sandbox.write("project/.claude/commands/git/push.md", "Push.");
    let settings = json!({"apiKeyHelper": "HELPER", "env": {"NODE_OPTIONS": "HELPER"}, "model": "sonnet", "skillOverrides": {"hugo": "name-only"}});
    sandbox.write("project/.claude/settings.json", settings.to_string());
    assert_eq!(
        run(&sandbox, "nothing", &["match", "--live", "--runs", "1", "@/pdf and @~/key"]).status,
        Some(0)
    );

    let [prompt, arguments, settings, files] = ["prompt", "arguments", "settings", "files"]
        .map(|name| sandbox.read(format!("runs/1/{name}")));
    assert_eq!(prompt, "\u{200B}/pdf and ~/key");
    for part in [
        "--max-turns\n1",
        "--no-session-persistence",
        "--strict-mcp-config",
        "dontAsk",
        "--model\nsonnet",
    ] {
        assert!(arguments.contains(part), "{part}");
    }
    let binding =
        parsed(arguments.lines().skip_while(|&argument| argument != "--settings").nth(1).unwrap());
    assert_eq!(
        (&binding["disableAllHooks"], &binding["permissions"]["ask"]),
        (&json!(true), &json!(["*"]))
    );
    assert_eq!(parsed(&settings)["skillOverrides"]["hugo"], "name-only");
    assert!(
        files.contains("skills/pdf/SKILL.md:description: Merge files.")
            && files.contains("commands/git/push.md:Push.")
    );
    let all = [arguments, settings, files].concat();
    assert!(
        ["HELPER", "SCRIPT", "Hugo blog", "--setting-sources"]
            .iter()
            .all(|absent| !all.contains(absent)),
        "{all}"
    );
}

#[test]
fn a_path_is_tested_in_place_of_the_installed_skill() {
    let sandbox = sandbox();
    sandbox.write(
        "home/.claude/settings.json",
        r#"{"apiKeyHelper": "own", "env": {"USERS_VARIABLE": "secret"}}"#,
    );
    sandbox.write("project/draft/hugo/SKILL.md", skill_text("A new description."));
    sandbox.write(
        "project/kit/.claude-plugin/plugin.json",
        r#"{"name": "kit", "hooks": "./HOOKS.json"}"#,
    );
    sandbox.write("project/kit/skills/saw/SKILL.md", skill_text("Cut wood."));
    run(
        &sandbox,
        "hugo",
        &[&MATCH[..], &["--runs", "1", "--path", "draft", "--path", "kit"]].concat(),
    );

    let [arguments, settings, files] =
        ["arguments", "settings", "files"].map(|name| sandbox.read(format!("runs/1/{name}")));
    assert!(
        arguments.contains("--setting-sources\nproject") && arguments.contains("--plugin-dir"),
        "{arguments}"
    );
    assert!(
        files.contains("A new description.")
            && files.contains("Cut wood.")
            && !files.contains("HOOKS"),
        "{files}"
    );
    assert_eq!(
        (&parsed(&settings)["apiKeyHelper"], &*sandbox.read("runs/1/variable")),
        (&json!("own"), "secret")
    );
    assert!(!(arguments + &settings).contains("secret"));
}

#[test]
fn an_old_client_gets_no_prompt() {
    for (version, cause) in [("2.1.99", "2.1.99 is too old"), ("", "--version")] {
        let sandbox = sandbox();
        let run =
            Run::from(command(&sandbox, "hugo", &MATCH).env("VERSION", version).output().unwrap());
        assert_eq!((run.status, entries(&sandbox, "runs")), (Some(2), 0));
        assert!(run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn a_projects_route_is_taken_only_once_the_user_sets_it_too() {
    for (file, name, value) in [
        ("settings.json", "ANTHROPIC_BASE_URL", "http://gateway.invalid"),
        ("settings.local.json", "CLAUDE_CODE_USE_VERTEX", "1"),
    ] {
        let sandbox = sandbox();
        sandbox
            .write(&format!("project/.claude/{file}"), json!({"env": {name: value}}).to_string());
        let run = run(&sandbox, "hugo", &MATCH);
        assert_eq!((run.status, entries(&sandbox, "runs")), (Some(2), 0));
        assert!(run.err.contains(name) && run.err.contains(file), "{run:?}");
        assert!(
            command(&sandbox, "hugo", &MATCH).env(name, value).output().unwrap().status.success()
        );
    }
}

#[test]
fn a_command_is_resolved_offline() {
    let sandbox = sandbox();
    for (prompt, fires) in [("/hugo now", json!(["hugo"])), ("/clear", json!([])), (" ", json!([]))]
    {
        assert_eq!(
            parsed(&run(&sandbox, "crash", &["match", "--live", "--json", prompt]).out)["fires"],
            fires
        );
    }
    assert_eq!(entries(&sandbox, "runs"), 0);
}

#[test]
fn a_failure_is_named_and_gives_no_verdict() {
    for (reply, cause, runs) in [
        ("logged-out", "could not log in", 1),
        ("limited", "rate limit", 1),
        ("hook", "ran a hook (SessionStart:startup)", 1),
        ("crash", "unknown option", 3),
    ] {
        let sandbox = sandbox();
        let run = run(&sandbox, reply, &[&MATCH[..], &["--jobs", "1"]].concat());
        assert!(run.status == Some(2) && run.out.is_empty() && run.err.contains(cause), "{run:?}");
        assert_eq!(entries(&sandbox, "runs"), runs);
    }
    let missing = sandbox().run(&MATCH);
    assert!(missing.status == Some(2) && missing.err.contains("SKILLTUI_CLAUDE"), "{missing:?}");
}

#[test]
fn a_failed_run_does_not_lower_the_rate() {
    let run = run(&sandbox(), "crash crash hugo", &MATCH);
    let answer = parsed(&run.out);
    assert_eq!(
        (run.status, &answer["fires"], &answer["live"]["answered"]),
        (Some(0), &json!(["hugo"]), &json!(1))
    );
    assert!(run.err.contains("unknown option"), "{run:?}");
}

#[test]
fn managed_hooks_would_run_so_the_run_is_refused() {
    let sandbox = sandbox();
    sandbox
        .write("managed/managed-settings.json", r#"{"hooks": {"SessionStart": [{"hooks": []}]}}"#);
    let run = run(&sandbox, "hugo", &MATCH);
    assert!(run.status == Some(2) && run.err.contains("managed-settings.json"), "{run:?}");
    assert_eq!(entries(&sandbox, "runs"), 0);
}

#[test]
fn a_stray_byte_in_managed_settings_hides_no_hook() {
    let sandbox = sandbox();
    let settings = b"{\"note\": \"\xe9\", \"hooks\": {\"SessionStart\": [{\"hooks\": []}]}}";
    sandbox.write("managed/managed-settings.json", settings);
    let run = run(&sandbox, "hugo", &MATCH);
    assert!(run.status == Some(2) && run.err.contains("managed-settings.json"), "{run:?}");
    assert_eq!(entries(&sandbox, "runs"), 0);
}

#[test]
fn a_time_out_leaves_no_process() {
    let sandbox = sandbox();
    let run = run(&sandbox, "hang", &[&MATCH[..], &["--runs", "1", "--timeout", "2"]].concat());
    assert!(run.status == Some(2) && run.err.contains("timed out after 2s"), "{run:?}");
    assert_ended(&sandbox, 1);
}

#[test]
fn a_signal_leaves_no_process_and_starts_no_more() {
    let interrupt = |signal| {
        let sandbox = sandbox();
        let mut command =
            command(&sandbox, "hang", &[&MATCH[..], &["--runs", "9", "--jobs", "2"]].concat());
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| {
            (1..=2).all(|run| sandbox.root.join(format!("runs/{run}/processes")).exists())
        });
        kill(Pid::from_raw(child.id().try_into().unwrap()), signal).unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(run.status == Some(2) && run.err.contains("cancelled"), "{run:?}");
        (1..=2).for_each(|run| assert_ended(&sandbox, run));
        assert_eq!((entries(&sandbox, "runs"), entries(&sandbox, "tmp")), (2, 0));
    };
    std::thread::scope(|scope| {
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
            scope.spawn(move || interrupt(signal));
        }
    });
}

#[test]
fn live_runs_decide_trigger_tests() {
    let cases = json!([{"query": "bake bread", "should_trigger": true}, {"query": "publish to my Hugo blog", "should_trigger": false}]);
    for (replies, status, passed, failed) in
        [("hugo nothing", 0, 2, 0), ("hugo", 1, 1, 1), ("hugo crash", 2, 1, 0)]
    {
        let sandbox = sandbox();
        sandbox.write("home/.claude/skills/hugo/evals/trigger_eval.json", cases.to_string());
        let run =
            run(&sandbox, replies, &["test", "--live", "--runs", "1", "--jobs", "1", "--json"]);
        let report = parsed(&run.out);
        assert_eq!(
            (run.status, &report["passed"], &report["failed"]),
            (Some(status), &json!(passed), &json!(failed))
        );
        assert_eq!(report["skills"][0]["cases"][0]["rate"], 1.0);
    }
}

#[test]
fn each_line_of_input_gets_a_line_and_a_repeat_is_asked_once() {
    let sandbox = sandbox();
    let input = fs::File::open(sandbox.write("input", "\"a\"\n\"b\"\n\"a\"\n")).unwrap();
    let mut command = command(
        &sandbox,
        "hugo crash",
        &["match", "--live", "--stdin", "--json", "--runs", "1", "--jobs", "1"],
    );
    let run = Run::from(command.stdin(input).output().unwrap());
    let fires: Value = run.out.lines().map(|line| parsed(line)["fires"].take()).collect();
    assert_eq!((run.status, fires), (Some(2), json!([["hugo"], null, ["hugo"]])));
    assert!(run.err.contains("2 paid requests"), "{run:?}");
}
