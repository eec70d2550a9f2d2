//! A hostile skill gets a clear cause, and the rest of the library works.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::sandbox::{PROGRAM, Run, Sandbox, skill_text};

const SKILLS: &str = "home/.claude/skills";

fn hostile_library() -> Sandbox {
    let sandbox = Sandbox::new();
    let file = |name: &str| sandbox.place(format!("{SKILLS}/{name}/SKILL.md"));
    sandbox.skill("fine", "Merge PDF files.");
    fs::File::create(file("huge")).unwrap().set_len(4 << 30).unwrap();
    assert!(Command::new("mkfifo").arg(file("pipe")).status().unwrap().success());
    symlink("/dev/zero", file("device")).unwrap();
    symlink("SKILL.md", file("loop")).unwrap();
    let aliases: String =
        (1..40).map(|n| format!("\na{n}: &a{n} [*a{0}, *a{0}, *a{0}]", n - 1)).collect();
    sandbox.skill("aliases", &format!("&a0 x{aliases}"));
    sandbox.skill("long", &"x".repeat(100_000));
    fs::write(file("quotes"), skill_text("Q") + &"> ".repeat(50_000)).unwrap();
    fs::write(file("line"), skill_text("L") + "```js\n" + &"f(1);".repeat(80_000)).unwrap();
    for (link, target) in [("fine/root", "/"), ("fine/again", "."), ("fine/zero.md", "/dev/zero")] {
        symlink(target, sandbox.place(format!("{SKILLS}/{link}"))).unwrap();
    }
    let foreign =
        sandbox.root.join(SKILLS).join(OsStr::from_bytes(b"gbk\xd6\xd0")).join("SKILL.md");
    fs::write(sandbox.place(foreign), skill_text("G")).unwrap();
    sandbox
}

#[test]
fn each_gets_its_cause_and_the_rest_work() {
    let sandbox = hostile_library();
    let list = sandbox.json(&["list"]);
    for (name, cause) in [
        ("huge", "over the limit"),
        ("pipe", "not a regular file"),
        ("device", "not a regular file"),
        ("loop", "leads nowhere"),
        ("aliases", "aliases expand"),
        ("long", "longer than 64 KB"),
        ("gbk", "not UTF-8"),
    ] {
        let row = list
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"].as_str().unwrap().starts_with(name))
            .unwrap();
        assert!(row["reason"].as_str().unwrap().contains(cause), "{row}");
    }
    assert_eq!(sandbox.json(&["match", "merge these PDF files"])["ranking"][0]["skill"], "fine");
    assert_eq!(sandbox.json(&["cost", "fine"])["skills"][0]["tier3"], 0);
    for command in [
        &["cost"][..],
        &["overlap"],
        &["budget"],
        &["show", "quotes"],
        &["show", "line"],
        &["cost", "quotes"],
    ] {
        assert!(!sandbox.out(command).is_empty());
    }
}

#[test]
fn control_sequences_reach_no_readable_output() {
    let sandbox = Sandbox::new();
    let attack = "\x1b]0;owned\x07\u{9b}2J\u{202e}";
    let text = format!(
        "---\nname: {attack}\ndescription: merge {attack} #1\n{attack}: x\n---\n# {attack}\n[a]({attack}) !`{attack}`\n"
    );
    sandbox.write(&format!("{SKILLS}/a/SKILL.md"), &text);
    sandbox.write(&format!("{SKILLS}/a/{attack}.md"), &text);
    sandbox.write(&format!("{SKILLS}/{attack}/SKILL.md"), &text);
    let cases = serde_json::json!([{"query": attack, "should_trigger": true}]);
    sandbox.write(&format!("{SKILLS}/a/evals/trigger_eval.json"), cases.to_string());
    let commands = "list|listing|show a|cost|cost a|why a merge|match merge|budget|overlap|test|test --format junit|lint|history|set a license MIT";
    for command in
        commands.split('|').flat_map(|command| [command.to_owned(), format!("{command} --json")])
    {
        let Run { out, err, .. } = sandbox.run(&command.split(' ').collect::<Vec<_>>());
        assert!(!(out + &err).contains(skilltui::base::text::is_control), "{command}");
    }
}

#[test]
fn files_that_vanish_mid_scan_end_no_run() {
    let sandbox = Sandbox::new();
    sandbox.skill("stays", "S");
    std::thread::scope(|scope| {
        let scans = scope.spawn(|| (0..10).all(|_| sandbox.out(&["cost"]).contains("stays")));
        while !scans.is_finished() {
            let paths: Vec<_> = (0..20).map(|n| sandbox.skill(&format!("s{n}"), "D")).collect();
            paths.iter().for_each(|path| fs::remove_dir_all(path.parent().unwrap()).unwrap());
        }
        assert!(scans.join().unwrap());
    });
}

/// A file size limit stops the write partway: with its signal it is a kill, without it a full disk.
#[test]
fn a_kill_or_a_full_disk_during_a_save_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    let text = skill_text("Old") + &"body ".repeat(40_000);
    let path = sandbox.write(&format!("{SKILLS}/a/SKILL.md"), &text);
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let template = sandbox.command(&[]);
        let mut shell = Command::new("/bin/sh");
        shell
            .env_clear()
            .envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let script = format!("{trap} ulimit -c 0; ulimit -f 64; exec \"$0\" set a description New");
        let run = Run::from(
            shell.current_dir(&sandbox.root).args(["-c", &script, PROGRAM]).output().unwrap(),
        );
        assert_eq!(run.status, status, "{run:?}");
        assert_eq!(sandbox.read(&path), text);
    }
}

#[test]
fn a_manifest_opens_no_file_outside_its_plugin() {
    let sandbox = Sandbox::new();
    let private = sandbox.write("project/private.md", "PRIVATE");
    let map = serde_json::json!({"a": {"source": "../private.md"}, "b": {"source": private}});
    for commands in [map, serde_json::json!([private, "./../private.md"])] {
        let manifest = serde_json::json!({"name": "kit", "commands": commands});
        sandbox.write("project/kit/.claude-plugin/plugin.json", manifest.to_string());
        assert_eq!(sandbox.json(&["list", "kit"]), serde_json::json!([]));
    }
}
