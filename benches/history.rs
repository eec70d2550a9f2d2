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
use skilltui::host::transcripts::Transcripts;

const SKILLS: usize = 100;
const SESSION_TURNS: [usize; 5] = [1, 3, 8, 30, 250];

fn main() -> Result<()> {
    let megabytes: u64 =
        std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let home = tempfile::tempdir()?;
    let projects = home.path().join(".claude/projects");
    write_sessions(&projects, megabytes * 1_000_000)?;

    for _ in 0..3 {
        let started = Instant::now();
        let read = Transcripts::read(&projects, &AtomicBool::new(false)).context("cancelled")?;
        let (bytes, files, prompts, uses) = (read.bytes, read.files, read.prompts, read.uses.len());
        println!(
            "{bytes} bytes, {files} files, {prompts} prompts, {uses} uses: {:.2?}",
            started.elapsed()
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
