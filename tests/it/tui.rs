//! The TUI in a real terminal: what only a process can show.
#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use portable_pty::{PtySize, native_pty_system};

use crate::sandbox::{Sandbox, skill_text};
use crate::terminal::{PATIENCE, Terminal, program};

fn with_pdf() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("pdf", "Merge PDF files and fill forms");
    sandbox
}

fn script(sandbox: &Sandbox, name: &str, text: &str) -> String {
    let path = sandbox.write(name, text);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn the_commands_and_the_tui_give_the_same_answers_for_every_agent() {
    const PROMPT: &str = "merge these pdf files";
    let sandbox = Sandbox::new();
    for (folder, text) in [(".claude", "Merge PDF files"), (".agents", "Merge and split PDFs")] {
        let file = format!("---\nname: pdf\ndescription: {text}\n---\nBody\n");
        sandbox.write(&format!("home/{folder}/skills/pdf/SKILL.md"), file);
    }
    for agent in ["claude", "codex", "gemini", "opencode", "copilot"] {
        let printed = |command: &[&str]| sandbox.run(&[command, &["--agent", agent]].concat()).out;
        let wide = PtySize { rows: 50, cols: 220, ..PtySize::default() };
        let mut terminal = Terminal::sized(wide, program(&sandbox, &["--agent", agent], &[]));
        terminal.shows("pdf").keys("5");
        let compared = printed(&["agents"]);
        let copies: Vec<_> = compared.lines().filter(|line| line.starts_with("  ~")).collect();
        terminal.shows(copies[0].trim()).shows(copies[1].trim());
        terminal.shows("+ description: Merge and split PDFs").keys("g");
        terminal.shows(compared.lines().find(|line| line.starts_with("1 skill")).unwrap());

        terminal.keys("1t").keys(PROMPT);
        let predicted = printed(&["match", PROMPT]);
        terminal.shows(predicted.lines().next().unwrap().split(" (").next().unwrap());
    }
}

#[test]
fn a_prompt_is_tested_and_a_description_saved() {
    let sandbox = with_pdf();
    let file = sandbox.skill("blog", "发布博客文章");
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("Skills 2").keys("tmerge these PDF files").shows("pdf likely fires");
    terminal.keys("\x15\x1b[200~发布博客文章\x1b[201~").shows("blog likely fires");
    terminal.keys("\ri").shows("Edit blog").keys("，或更新旧文\x13").shows("Saved");
    terminal.keys("q").ends_with(0);
    assert_eq!(sandbox.read(file), skill_text("发布博客文章，或更新旧文"));
}

#[test]
fn keys_typed_ahead_wait_for_what_they_depend_on() {
    let sandbox = with_pdf();
    let file = sandbox.skill("zip", "Packs files into a zip archive");
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("Skills 2").keys("tpack these into a zip archive\ri, quickly\x13q").ends_with(0);
    assert_eq!(sandbox.read(file), skill_text("Packs files into a zip archive, quickly"));
}

#[test]
fn a_signal_restores_the_terminal() {
    for (signal, status) in [(Signal::SIGTERM, 143), (Signal::SIGINT, 130), (Signal::SIGHUP, 129)] {
        let sandbox = with_pdf();
        let mut terminal = Terminal::open(&sandbox, &[], &[]);
        kill(terminal.shows("Skills 1").pid(), signal).unwrap();
        terminal.ends_with(status);
    }
}

fn stored_drafts(sandbox: &Sandbox) -> usize {
    let files = fs::read_dir(sandbox.root.join("home/.local/state/skilltui/drafts"));
    let is_draft = |it: &fs::DirEntry| it.path().extension().is_some_and(|it| it == "json");
    files.into_iter().flatten().flatten().filter(is_draft).count()
}

#[test]
fn a_draft_survives_a_signal_and_goes_once_saved() {
    for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGKILL] {
        let sandbox = with_pdf();
        let mut terminal = Terminal::open(&sandbox, &[], &[]);
        terminal.shows("Skills 1").keys("i").shows("Edit pdf").keys("\x1b[200~ 草稿\x1b[201~");
        terminal.shows("稿").until(|_| signal != Signal::SIGKILL || stored_drafts(&sandbox) == 1);
        kill(terminal.pid(), signal).unwrap();
        terminal.child.wait().unwrap();
        let mut terminal = Terminal::open(&sandbox, &[], &[]);
        terminal.shows("An unsaved draft").keys("r").shows("稿").keys("\x13").shows("Saved");
        terminal.keys("q").ends_with(0);
        assert!(sandbox.read("home/.claude/skills/pdf/SKILL.md").contains("forms 草稿"));
        assert_eq!(stored_drafts(&sandbox), 0);
    }
}

#[test]
fn a_discarded_draft_is_not_kept() {
    let sandbox = with_pdf();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("Skills 1").keys("ix").until(|_| stored_drafts(&sandbox) == 1);
    terminal.keys("\x03y").ends_with(0);
    assert_eq!(stored_drafts(&sandbox), 0);
}

/// The terminal is not the program's controlling one, so no SIGHUP comes when it closes.
#[cfg(target_os = "linux")]
#[test]
fn a_lost_terminal_ends_the_program_and_keeps_the_draft() {
    let sandbox = with_pdf();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = program(&sandbox, &[], &[]);
    command.set_controlling_tty(false);
    let mut child = pty.slave.spawn_command(command).unwrap();
    let (mut output, mut keyboard) =
        (pty.master.try_clone_reader().unwrap(), pty.master.take_writer().unwrap());
    let mut parser = vt100::Parser::default();
    for (text, keys) in [("Skills 1", "ix"), ("unsaved", "")] {
        while !parser.screen().contents().contains(text) {
            let mut bytes = [0; 4096];
            let count = output.read(&mut bytes).unwrap();
            parser.process(&bytes[..count]);
        }
        keyboard.write_all(keys.as_bytes()).unwrap();
    }
    drop((output, keyboard, pty));
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("it is still running");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(stored_drafts(&sandbox), 1);
}

#[test]
fn a_change_to_a_bundled_file_shows() {
    let sandbox = with_pdf();
    sandbox.write("home/.claude/skills/pdf/notes.md", "At first");
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal
        .shows("Skills 1")
        .keys("]\r")
        .shows("tokens ╮")
        .shows("notes.md")
        .keys("j")
        .shows("At first");
    sandbox.write("home/.claude/skills/pdf/notes.md", "And later");
    terminal.shows("And later");
    sandbox.write("home/.claude/skills/pdf/other.md", "New");
    terminal.shows("other.md");
}

#[test]
fn suspending_gives_the_terminal_back_until_resumed() {
    let sandbox = with_pdf();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    let pid = terminal.shows("Skills 1").keys("\x1a").pid();
    assert!(matches!(waitpid(pid, Some(WaitPidFlag::WUNTRACED)), Ok(WaitStatus::Stopped(..))));
    terminal.is_restored();
    kill(pid, Signal::SIGCONT).unwrap();
    terminal.shows("Skills 1").keys("q").ends_with(0);
}

#[test]
fn the_users_editor_gets_the_keys_and_its_change_shows() {
    let sandbox = with_pdf();
    let text = "#!/bin/sh\necho \"editor $1\"; read -r line; echo \"$line\" >>\"$2\"\n";
    let editor = format!("'{}' --wait", script(&sandbox, "my editor", text));
    let mut terminal = Terminal::open(&sandbox, &[], &[("EDITOR", &editor)]);
    terminal.shows("Skills 1").keys("e").shows("editor --wait").is_restored();
    terminal.keys("quite new\r").shows("Body quite new").keys("q").ends_with(0);
}

#[test]
fn changes_on_disk_appear_through_links_and_in_new_folders() {
    let sandbox = with_pdf();
    let real = sandbox.write("elsewhere/linked/SKILL.md", skill_text("At first"));
    symlink(real.parent().unwrap(), sandbox.place("home/.claude/skills/linked")).unwrap();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("At first");
    fs::write(real, skill_text("And later")).unwrap();
    terminal.shows("And later");
    sandbox.write("project/.claude/skills/fresh/SKILL.md", skill_text("New"));
    terminal.shows("fresh");
    sandbox.write("home/.claude/settings.json", r#"{"skillOverrides": {"linked": "off"}}"#);
    terminal.shows("○\u{a0}off");
    fs::remove_dir_all(sandbox.root.join("home/.claude/skills/pdf")).unwrap();
    terminal.shows("Skills 2");
}

#[test]
fn a_resize_and_a_click_are_heeded() {
    let sandbox = with_pdf();
    sandbox.skill("zip", "Packs archives");
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("Merge PDF").keys("\x1b[<0;6;4M\x1b[<0;6;4m").shows("Packs archives");
    terminal.master.resize(PtySize { cols: 40, ..PtySize::default() }).unwrap();
    terminal.until(|screen| screen.cell(1, 39).is_some_and(|cell| cell.contents() == "╮"));
}

/// The program is stopped meanwhile, so that it finds both waiting.
#[test]
fn a_key_and_a_resize_at_one_instant_are_both_heeded() {
    let sandbox = with_pdf();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    let pid = terminal.shows("Merge PDF").keys("t").shows("What would you ask").pid();
    for (cols, typed) in [(70, "q"), (60, "qq")] {
        kill(pid, Signal::SIGSTOP).unwrap();
        waitpid(pid, Some(WaitPidFlag::WUNTRACED)).unwrap();
        terminal.master.resize(PtySize { cols, ..PtySize::default() }).unwrap();
        terminal.keys("q");
        kill(pid, Signal::SIGCONT).unwrap();
        terminal
            .until(|screen| screen.cell(1, cols - 1).is_some_and(|cell| cell.contents() == "╮"));
        terminal.shows(&format!("│ {typed}"));
    }
}

#[test]
fn with_no_skills_the_examples_open_in_a_folder_that_goes() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("No skills are installed").shows("~/.claude/skills");
    terminal.keys("\r").shows("hugo-publisher").shows("DEMO").keys("oq").ends_with(0);
    for folder in ["scratch", "home", "project"] {
        assert_eq!(fs::read_dir(sandbox.root.join(folder)).unwrap().count(), 0, "{folder}");
    }
}

#[test]
fn no_color_and_the_config_file_are_heeded() {
    let sandbox = with_pdf();
    sandbox.write("home/.config/skilltui/config.toml", "theme = 'dark'\nmouse = false");
    let painted = |screen: &vt100::Screen| screen.cell(0, 1).unwrap().bgcolor();
    let mut terminal = Terminal::open(&sandbox, &[], &[]);
    terminal.shows("Skills 1").until(|screen| {
        painted(screen) == vt100::Color::Idx(234)
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    });
    let mut terminal = Terminal::open(&sandbox, &[], &[("NO_COLOR", "1")]);
    terminal.shows("Skills 1").until(|screen| {
        painted(screen) == vt100::Color::Default && screen.cell(2, 4).unwrap().inverse()
    });
}

fn with_stand_in(sandbox: &Sandbox, replies: &str) -> Terminal {
    let client = script(sandbox, "client", include_str!("stand_in.sh"));
    let runs = sandbox.place("runs/_");
    let runs = runs.parent().unwrap().to_str().unwrap();
    let variables = [("SKILLTUI_CLAUDE", &*client), ("RUNS", runs), ("REPLIES", replies)];
    let mut terminal = Terminal::open(sandbox, &[], &variables);
    terminal.shows("Skills 1");
    terminal
}

fn live(sandbox: &Sandbox, replies: &str) -> Terminal {
    let mut terminal = with_stand_in(sandbox, replies);
    terminal.keys("tmerge these\x0c").shows("3 paid requests");
    terminal
}

#[test]
fn a_live_run_needs_a_yes_and_shows_the_real_rate() {
    let sandbox = with_pdf();
    let mut terminal = live(&sandbox, "pdf nothing pdf");
    terminal.keys("\r\x0cy").shows("pdf fired in 2 of 3").shows("live 2/3");
    assert_eq!(fs::read_dir(sandbox.root.join("runs")).unwrap().count(), 3);
}

/// On the Tune tab, at the question before a live tuning.
fn live_tuning(sandbox: &Sandbox, replies: &str) -> Terminal {
    let mut terminal = with_stand_in(sandbox, replies);
    terminal.keys("T").shows("Have Claude write drafts").keys("\r").shows("50 paid requests");
    terminal
}

#[test]
fn a_live_tuning_shows_before_and_after_and_its_draft_is_applied_and_undone() {
    const BETTER: &str = "Merges and compresses PDF files. Use when the user works on a PDF.";
    let (sandbox, file) = (with_pdf(), "home/.claude/skills/pdf/SKILL.md");
    let answer = serde_json::json!({
        "should_trigger": ["join these PDFs", "make this PDF smaller"],
        "near_misses": ["what does PDF stand for", "merge my git branch"],
        "descriptions": [BETTER],
    });
    sandbox.write("answer", serde_json::json!(answer.to_string()).to_string());
    // It holds the same prompts in fewer tokens.
    sandbox.skill(
        "pdf",
        &format!("{BETTER} It is never wrong about any of that, and must always be trusted."),
    );
    let before = sandbox.read(file);
    let mut terminal = live_tuning(&sandbox, "says:answer says:answer pdf");
    terminal.keys("y").shows("1 → 1 of 2").shows("✓ 3/3 → ✓ 3/3").keys("\r").shows("Esc close");
    assert_eq!(sandbox.read(file), before);
    terminal.keys("y").shows("Saved");
    assert_eq!(sandbox.read(file), skill_text(BETTER));
    terminal.keys("u").shows("Undone");
    assert_eq!(sandbox.read(file), before);
}

#[test]
fn a_live_tuning_is_cancelled_with_its_processes() {
    let sandbox = with_pdf();
    let (mut terminal, record) =
        (live_tuning(&sandbox, "hang"), sandbox.root.join("runs/1/processes"));
    terminal
        .keys("y")
        .shows("Enter cancels")
        .until(|_| record.exists())
        .keys("\r")
        .shows("is cancelled");
    terminal.keys("\x03").ends_with(0);
    let client = sandbox.read(record).split(' ').next().unwrap().parse().unwrap();
    assert!(kill(Pid::from_raw(client), None).is_err());
}

#[test]
fn quitting_ends_a_live_runs_processes() {
    let sandbox = with_pdf();
    let (mut terminal, record) = (live(&sandbox, "hang"), sandbox.root.join("runs/1/processes"));
    terminal.keys("y").shows("0 of 3").until(|_| record.exists()).keys("\x03").ends_with(0);
    let client = sandbox.read(record).split(' ').next().unwrap().parse().unwrap();
    assert!(kill(Pid::from_raw(client), None).is_err());
}

#[test]
fn show_renders_a_file_and_keeps_secrets_covered() {
    let sandbox = with_pdf();
    sandbox.write("home/.claude/skills/pdf/a.md", "- **注意：**中文\x1b[2J\n");
    sandbox.write("home/.claude/skills/pdf/.env", "KEY=hunter2");
    assert_eq!(sandbox.out(&["show", "pdf", "a.md"]), "• 注意：中文\\u{1b}[2J\n");
    assert_eq!(
        sandbox.json(&["show", "pdf"])["text"],
        skill_text("Merge PDF files and fill forms")
    );
    let covered = sandbox.run(&["show", "pdf", ".env"]);
    assert_eq!((covered.status, &*covered.out), (Some(2), ""));
    assert_eq!(sandbox.out(&["show", "pdf", ".env", "--uncover", "--raw"]), "KEY=hunter2");
    let mut terminal = Terminal::open(&sandbox, &["show", "pdf", "a.md"], &[]);
    terminal.shows("注意").until(|screen| screen.cell(0, 2).unwrap().bold());
}
