//! Made-up transcripts. The rows have the shapes and sizes of Claude Code 2.1.358's: mostly tool results full of
//! escapes, and snapshots.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

const SESSION_TURNS: [usize; 5] = [1, 3, 8, 30, 250];

/// Each skill is a name and a description.
pub fn write_sessions(projects: &Path, skills: &[(String, String)], bytes: u64) -> Result<()> {
    let code =
        "    let name = format!(\"{}\\n\", path.display()); // 读取 the file, and report it\n";
    let listing: String = skills.iter().map(|(name, text)| format!("- {name}: {text}\n")).collect();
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
            let (skill, text) = &skills[(session * 7 + turn) % skills.len()];
            let task = &text[..text.floor_char_boundary(80)];
            let prompt = format!("Please {task}, then tell me what changed ({turn})");
            write(json!({"type": "user", "message": {"role": "user", "content": prompt}}))?;
            for (step, lines) in
                [2, 10, 40, 150, 600 * usize::from(turn % 4 == 0)].into_iter().enumerate()
            {
                let id = format!("toolu_{session}_{turn}_{step}");
                let name = if step == 0 && turn % 3 == 0 { "Skill" } else { "Read" };
                let call =
                    json!({"type": "tool_use", "id": id, "name": name, "input": {"skill": skill}});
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
