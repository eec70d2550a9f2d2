//! Times reading transcripts: `cargo bench --bench history -- [MEGABYTES]`. It writes them to a temporary folder first.

#[path = "common/transcripts.rs"]
mod transcripts;

use std::fs;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result};
use skilltui::agent::claude::ClaudeEnvironment;
use skilltui::agent::{Assumptions, DEFAULT_AGENT, Environment, Source};
use skilltui::analysis::Monitor;
use skilltui::analysis::history::{History, Replay};
use skilltui::analysis::tester::Tester;
use skilltui::library::Library;

const SKILLS: usize = 100;

fn main() -> Result<()> {
    let megabytes: u64 =
        std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let root = tempfile::tempdir()?;
    let environment = Environment::sandboxed(root.path());
    let claude = ClaudeEnvironment::new(&environment);
    let skill = |number| (format!("skill-{number}"), format!("Work on topic{number} files."));
    let skills: Vec<_> = (0..SKILLS).map(skill).collect();
    for (name, description) in &skills {
        let folder = claude.config.join("skills").join(name);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("SKILL.md"), format!("---\ndescription: {description}\n---\n"))?;
    }
    transcripts::write_sessions(&claude.transcripts(), &skills, megabytes * 1_000_000)?;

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
