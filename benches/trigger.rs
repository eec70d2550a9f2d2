//! Times trigger prediction: `cargo bench --bench trigger -- LISTING`.
//!
//! LISTING is a file with the output of `skilltui listing`. Without one, the made-up skills of the
//! training data are used. The skills are repeated to fill libraries of 1,000 and 10,000.

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use skilltui::rank::{Candidate, Index};

const ENGLISH: &str = "our checkout tests keep failing on CI after the upgrade, find out why and open a pull request with the fix";
const CHINESE: &str = "帮我审查一下这次提交的代码，看看有没有安全问题，然后写一份发布说明";

fn main() -> Result<()> {
    let skills = match env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(listing) => listed(&fs::read_to_string(listing)?),
        None => invented(&fs::read_to_string("training/written/invented.jsonl")?)?,
    };
    ensure!(!skills.is_empty(), "the listing has no skills");
    let paste: String = skills.iter().rev().map(|skill| skill.text.as_str()).collect();
    let paste = &paste[..paste.floor_char_boundary(10_000)];
    println!("{:<34}{:>10}{:>10}  (ms)", "", "median", "slowest");
    for size in [1_000, 10_000] {
        println!("{size} skills");
        let library: Vec<_> = skills.iter().cycle().take(size).cloned().collect();
        time("build the index", vec![library.clone(); 7], Index::of);
        let index = Index::of(library);
        for (name, prompt) in [("a keystroke, English", ENGLISH), ("a keystroke, Chinese", CHINESE)]
        {
            let typed = prompt.char_indices().map(|(at, c)| &prompt[..at + c.len_utf8()]);
            time(name, typed, |typed| index.rank(typed, Vec::new()));
        }
        time("a 10 KB paste", 0..7, |_| index.rank(paste, Vec::new()));
        // Each is new to the cache of encodings, and so are its finalists.
        let prompts: Vec<_> = (skills.iter().skip(size / 100).step_by(7).take(40))
            .map(|skill| &skill.text[..skill.text.floor_char_boundary(80)])
            .collect();
        time("the read verdict", &prompts, |prompt| index.read(prompt, &|| false));
        time("an explanation", &prompts, |prompt| {
            index.explain(prompt, index.read(prompt, &|| false)?.winner().unwrap_or(0), &|| false)
        });
        let typed = ENGLISH.char_indices().skip(60).map(|(at, _)| &ENGLISH[..at]);
        time("the read verdict, while typing", typed, |typed| index.read(typed, &|| false));
        time("a skill's neighbours", 0..7, |skill| index.neighbours(skill, 5));
        time("all overlaps", 0..5, |_| index.overlaps());
    }
    Ok(())
}

fn time<I, O>(name: &str, inputs: impl IntoIterator<Item = I>, work: impl Fn(I) -> O) {
    let once = |input| {
        let started = Instant::now();
        let _kept = black_box(work(input));
        started.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = inputs.into_iter().map(once).collect();
    times.sort_by(f64::total_cmp);
    println!("  {name:<32}{:>10.2}{:>10.2}", times[times.len() / 2], times[times.len() - 1]);
}

fn listed(listing: &str) -> Vec<Candidate> {
    let skill = |line: &str| {
        let (name, text) = line.split_once(": ").unwrap_or((line, ""));
        Candidate { name: name.into(), text: text.into() }
    };
    format!("\n{listing}").split("\n- ").skip(1).map(skill).collect()
}

fn invented(records: &str) -> Result<Vec<Candidate>> {
    let skill = |line| {
        let record: serde_json::Value = serde_json::from_str(line)?;
        let field = |key: &str| record[key].as_str().unwrap_or_default().to_owned();
        Ok(Candidate { name: field("name"), text: field("description") })
    };
    records.lines().map(skill).collect()
}
