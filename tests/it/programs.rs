//! Finding and ending the user's programs, through a launcher such as npm installs on each system.

use std::fs::{self, File};
use std::io::Read;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const LIVE: [&str; 5] = ["match", "--live", "--json", "--runs", "1"];

/// Puts a `name` in `folder` that starts [`stand_in`] with its own arguments.
fn install(sandbox: &Sandbox, folder: &str, name: &str) {
    let tests = env::current_exe().unwrap();
    let start =
        format!("\"{}\" --ignored --exact --nocapture programs::stand_in --", tests.display());
    let script = sandbox.write(&format!("{folder}/{name}"), format!("#!/bin/sh\n{start} \"$@\"\n"));
    fs::write(script.with_extension("cmd"), format!("@echo off\r\n{start} %*\r\n")).unwrap();
    #[cfg(unix)]
    fs::set_permissions(script, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

/// Records what it is given in the file `RECORD`, and holds a lock on that while it lives.
#[test]
#[ignore = "the other tests start it, in the place of Claude Code"]
fn stand_in() {
    let Some(record) = env::var_os("RECORD") else { return };
    let arguments: Vec<_> = env::args().skip_while(|it| it != "--").skip(1).collect();
    let mut prompt = String::new();
    std::io::stdin().read_to_string(&mut prompt).unwrap();
    fs::write(&record, json!({"arguments": arguments, "prompt": prompt}).to_string()).unwrap();
    if arguments == ["--version"] {
        return println!("\n2.1.358 (Claude Code)");
    }
    if prompt == "hang" {
        let file = File::open(record).unwrap();
        file.lock().unwrap();
        thread::sleep(Duration::from_secs(600));
    }
    println!("\n{}", json!({"type": "result", "subtype": "success", "is_error": false}));
}

fn command(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    sandbox.skill("pdf", "Merge PDF files.");
    let mut command = sandbox.command(arguments);
    command.env("RECORD", sandbox.root.join("record"));
    command
}

#[test]
fn text_stays_text_on_its_way_through_a_launcher() {
    let sandbox = Sandbox::new();
    install(&sandbox, "no-programs", "claude");
    let mark = sandbox.root.join("mark");
    let text = format!("a\" & echo x > {0} & \"'; echo $(echo x > {0}) ^ | 周", mark.display());
    let settings = json!({"model": text, "env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": text}});
    sandbox.write("project/.claude/settings.json", settings.to_string());
    let prompt = format!("{text} %PATH%\nand more");
    let run = Run::from(command(&sandbox, &LIVE).arg(&prompt).output().unwrap());
    assert_eq!(run.status, Some(0), "{run:?}");

    let record: Value = serde_json::from_str(&sandbox.read("record")).unwrap();
    let arguments = record["arguments"].as_array().unwrap();
    let after = |option: &str| arguments.iter().skip_while(|it| *it != option).nth(1).unwrap();
    let binding: Value = serde_json::from_str(after("--settings").as_str().unwrap()).unwrap();
    assert_eq!((&record["prompt"], after("--model")), (&json!(prompt), &json!(text)));
    assert_eq!(binding["env"], settings["env"]);
    assert!(binding["disableAllHooks"] == true && !mark.exists());
}

#[test]
fn a_time_out_ends_what_the_launcher_started() {
    let sandbox = Sandbox::new();
    install(&sandbox, "no-programs", "claude");
    let run =
        Run::from(command(&sandbox, &LIVE).args(["--timeout", "10", "hang"]).output().unwrap());
    assert!(run.err.contains("timed out"), "{run:?}");
    let has_ended = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(50));
        File::open(sandbox.root.join("record")).unwrap().try_lock().is_ok()
    });
    assert!(has_ended && sandbox.read("record").contains("hang"));
}

#[test]
fn a_checkout_supplies_no_program() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.git/HEAD", "");
    for (name, arguments) in [("git", vec!["diff"]), ("claude", [&LIVE[..], &["a"]].concat())] {
        install(&sandbox, "project", name);
        let path = env::join_paths([".", "", "../project"]).unwrap();
        let run = Run::from(command(&sandbox, &arguments).env("PATH", path).output().unwrap());
        assert!(run.status == Some(2) && run.err.contains(name), "{run:?}");
        assert!(!sandbox.root.join("record").exists(), "{name}");
    }
}
