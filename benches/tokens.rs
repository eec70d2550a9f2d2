//! Times the token counter against tokwc on one thread: `cargo bench --bench tokens -- FOLDER`.
//!
//! It counts every Markdown file under FOLDER (by default this project's docs), then inputs built to be slow.

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Result, anyhow};
use skilltui::tokens::Vocabulary;
use walkdir::WalkDir;

const ROUNDS: usize = 7;

fn main() -> Result<()> {
    let folder =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or("docs".into());
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let markdown =
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "md"));
    let texts: Vec<_> = markdown.flat_map(|file| fs::read_to_string(file.path())).collect();

    let started = Instant::now();
    black_box(Vocabulary::Opus48.count("The first count"));
    let ours = started.elapsed();
    let tokwc = tokwc::Tokenizer::for_model("claude-opus-4-8")?;
    black_box(tokwc.count("The first count"));
    println!("first count: {ours:.1?}; tokwc {:.1?}", started.elapsed() - ours);

    let chinese =
        texts.iter().filter(|text| text.chars().count() * 3 < text.len() * 2).cloned().collect();
    let repeated = |unit: &str| vec![unit.repeat(1_000_000 / unit.len()) + "."];
    let inputs = [
        ("all files", texts),
        ("mostly not ASCII", chinese),
        ("one word", repeated("information")),
        ("dashes", repeated("-")),
        ("newlines", repeated("\n")),
        ("accents", repeated("\u{301}\u{316}")),
    ];
    println!(
        "{:<18}{:>10}{:>10}{:>10}{:>10}  (MB/s)",
        "input", "bytes", "Claude3", "Opus48", "tokwc"
    );
    for (name, texts) in inputs {
        let older = speed(&texts, |text| Vocabulary::Claude3.count(text))?;
        let newer = speed(&texts, |text| Vocabulary::Opus48.count(text))?;
        let peer = speed(&texts, |text| tokwc.count(text))?;
        println!("{name:<18}{:>10}{older:>10.0}{newer:>10.0}{peer:>10.0}", texts.concat().len());
    }
    Ok(())
}

/// The best round, in MB/s. Each runs on a new thread, so that it starts with no run remembered.
fn speed(texts: &[String], count: impl Fn(&str) -> usize + Sync) -> Result<f64> {
    let round = || {
        let started = Instant::now();
        black_box(texts.iter().map(|text| count(text)).sum::<usize>());
        texts.iter().map(String::len).sum::<usize>() as f64 / 1e6 / started.elapsed().as_secs_f64()
    };
    (0..ROUNDS).try_fold(0.0, |best: f64, _| {
        Ok(best.max(
            thread::scope(|scope| scope.spawn(round).join())
                .map_err(|_| anyhow!("a count panicked"))?,
        ))
    })
}
