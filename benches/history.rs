//! Times reading transcripts: `cargo bench --bench history -- [MEGABYTES]`. It writes them to a temporary folder first.
//!
//! The rows have the shapes and sizes of Claude Code 2.1.358's: mostly tool results full of escapes, and snapshots.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use skilltui::agent::claude::ClaudeEnvironment;
use skilltui::agent::{Assumptions, DEFAULT_AGENT, Environment, Source};
use skilltui::analysis::Monitor;
use skilltui::analysis::history::{History, Replay};
use skilltui::analysis::tester::Tester;
use skilltui::library::Library;

const SKILLS: usize = 100;
const SESSION_TURNS: [usize; 5] = [1, 3, 8, 30, 250];

fn main() -> Result<()> {
    let megabytes: u64 =
        std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let root = tempfile::tempdir()?;
    let environment = Environment::sandboxed(root.path());
    let claude = ClaudeEnvironment::new(&environment);
    for skill in 0..SKILLS {
        let folder = claude.config.join(format!("skills/skill-{skill}"));
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join("SKILL.md"),
            format!("---\ndescription: Work on topic{skill} files.\n---\n"),
        )?;
    }
    write_sessions(&claude.transcripts(), megabytes * 1_000_000)?;

    for _ in 0..5 {
        let (started, never) = (Instant::now(), AtomicBool::new(false));
        let library = Library::load(
            DEFAULT_AGENT,
            environment.clone(),
            Source::default(),
            Assumptions::default(),
        )?;
        let loaded = started.elapsed();
        let history =
            History::read(&library.claude(History::FEATURE)?, &never).context("cancelled")?;
        let read = started.elapsed() - loaded;
        Replay::of(&history, &Tester::new(library.into()), Monitor::none()).context("cancelled")?;
        let replayed = started.elapsed() - loaded - read;
        let (bytes, coverage) = (history.transcripts.bytes, history.coverage());
        println!(
            "{bytes} bytes, {coverage}: library {loaded:.1?}, read {read:.2?}, replay {replayed:.2?}"
        );
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!(
        "{}",
        status
            .lines()
            .find(|line| line.starts_with("VmHWM"))
            .unwrap_or("peak memory: known on Linux only")
    );
    Ok(())
}

fn write_sessions(projects: &Path, bytes: u64) -> Result<()> {
    let code =
        "    let name = format!(\"{}\\n\", path.display()); // 读取 the file, and report it\n";
    let listing: String = (0..SKILLS)
        .map(|skill| format!("- skill-{skill}: Work on topic{skill} files.\n"))
        .collect();
    let mut written = 0;
    for session in 0.. {
        let folder = projects.join(format!("-work-project-{}", session % 20));
        fs::create_dir_all(&folder)?;
        let mut file = BufWriter::new(File::create(folder.join(format!("{session}.jsonl")))?);
        let mut rows = 0;
        let mut write = |mut row: Value| {
            rows += 1;
            row["uuid"] = format!("{session:08}-0000-4000-8000-{rows:012}").into();
            row["timestamp"] = format!("2026-12-{:02}T10:00:00.000Z", 1 + session % 28).into();
            writeln!(file, "{row}")
        };
        write(
            json!({"attachment": {"type": "skill_listing", "content": listing}, "type": "attachment"}),
        )?;
        write(
            json!({"attachment": {"type": "prompt_snapshot", "text": code.repeat(700)}, "type": "attachment"}),
        )?;
        write(json!({"type": "api-request-shape", "shape": {"tools": vec![code.repeat(10); 50]}}))?;
        for turn in 0..SESSION_TURNS[session % SESSION_TURNS.len()] {
            let skill = (session * 7 + turn) % SKILLS;
            let prompt = format!(
                "Please tidy the topic{skill} files in this folder, then tell me what changed ({turn})"
            );
            write(json!({"type": "user", "message": {"role": "user", "content": prompt}}))?;
            for (step, lines) in
                [2, 10, 40, 150, 600 * usize::from(turn % 4 == 0)].into_iter().enumerate()
            {
                let id = format!("toolu_{session}_{turn}_{step}");
                let name = if step == 0 && turn % 3 == 0 { "Skill" } else { "Read" };
                let call = json!({"type": "tool_use", "id": id, "name": name, "input": {"skill": format!("skill-{skill}")}});
                let content = [json!({"type": "text", "text": code.repeat(3)}), call];
                write(
                    json!({"message": {"role": "assistant", "content": content}, "type": "assistant"}),
                )?;
                let result = json!({"type": "tool_result", "tool_use_id": id, "content": code.repeat(lines)});
                write(
                    json!({"type": "user", "message": {"content": [result]}, "toolUseResult": code.repeat(lines)}),
                )?;
            }
        }
        written += file.into_inner()?.metadata()?.len();
        if written >= bytes {
            break;
        }
    }
    Ok(())
}
