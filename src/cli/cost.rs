//! `cost` and `tokens`: the tiers of skills, and the tokens in any file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::list::budget_line;
use super::output::{bar, row, tell};
use super::{Ending, Options, Output};
use crate::agent::claude::{Environment, Library, Settings};
use crate::analysis::cost::{self, ADVISED_TIER1, ADVISED_TIER2, FileCost, ListingCost, Tier3};
use crate::base::disk::Misencoding;
use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::thousands;
use crate::skill::files::Kind;

const BAR: usize = 16;
const HEAVIEST_SECTIONS: usize = 8;

#[derive(Args)]
pub struct Cost {
    /// A skill's name or path, to see its sections and files
    skill: Option<String>,
}

struct Tiers {
    entry: usize,
    first: usize,
    second: usize,
    third: Tier3,
}

impl Cost {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entries) = match &self.skill {
            Some(skill) => options.skill(skill).map(|(library, entry)| (library, vec![entry]))?,
            None => {
                options.library(&[]).map(|library| (library.clone(), library.asked().collect()))?
            }
        };
        let tiers_of = |entry| Tiers {
            entry,
            first: cost::tier1(&library, entry),
            second: cost::tier2(&library, entry),
            third: Tier3::of(&library, entry),
        };
        let mut skills: Vec<_> = entries.into_par_iter().map(tiers_of).collect();
        for tiers in &skills {
            tiers
                .third
                .gaps
                .iter()
                .for_each(|gap| tell(format_args!("{}: {gap}", library.entries[tiers.entry].name)));
        }
        let listing = ListingCost::of(&library);
        if options.json {
            let skills: Vec<_> =
                skills.iter().map(|tiers| as_json(&library, tiers, self.skill.is_some())).collect();
            let listing = json!({"tokens": listing.own, "bundled_tokens": listing.bundled, "used": library.listing.used(), "budget": library.listing.budget});
            out.json(&json!({"model": library.model.id, "window": library.model.window, "listing": listing, "skills": skills}))?;
            return Ok(Ending::Fine);
        }
        match (&self.skill, &skills[..]) {
            (Some(_), [tiers]) => print_one(&library, tiers, out)?,
            _ => {
                skills.sort_by_key(|tiers| std::cmp::Reverse(tiers.second));
                print_all(&library, &skills, out)?;
            }
        }
        let (own, bundled, share) = (
            thousands(listing.own),
            thousands(listing.bundled),
            cost::window_share(&library, listing.total()),
        );
        out.line(format_args!("\nEvery request pays {own} tokens for your skills and about {bundled} for bundled ones, {share:.1}% of the window;"))?;
        out.line(budget_line(&library))?;
        Ok(Ending::Fine)
    }
}

fn kind(cost: &FileCost) -> &'static str {
    match cost.file.kind {
        Kind::Document => "document",
        Kind::Script => "script",
        Kind::Binary(name) => name,
    }
}

fn as_json(library: &Library, tiers: &Tiers, in_detail: bool) -> Value {
    let name = &library.entries[tiers.entry].name;
    let mut skill = json!({"name": name, "tier1": tiers.first, "tier2": tiers.second, "tier3": tiers.third.tokens()});
    if !tiers.third.gaps.is_empty() {
        skill["not_counted"] = json!(tiers.third.gaps);
    }
    if in_detail {
        let files = tiers.third.files.iter();
        skill["files"] = files.map(|cost| json!({"path": cost.file.relative, "kind": kind(cost), "bytes": cost.file.bytes, "tokens": cost.tokens})).collect();
        let sections = cost::sections(library, tiers.entry).into_iter();
        skill["sections"] = sections
            .map(|section| json!({"title": section.title, "tokens": section.tokens}))
            .collect();
    }
    skill
}

/// A bar that is full at the advised size, with a mark past it.
fn against(tokens: usize, advised: usize, width: usize) -> String {
    bar(tokens as f64 / advised as f64, width) + if tokens > advised { "+" } else { "" }
}

fn print_all(library: &Library, skills: &[Tiers], out: &mut Output) -> Result<()> {
    let rows = skills.iter().map(|Tiers { entry, first, second, third }| {
        let bars = [against(*first, ADVISED_TIER1, 8), against(*second, ADVISED_TIER2, 8)];
        row![
            library.entries[*entry].name,
            thousands(*first),
            bars[0],
            thousands(*second),
            bars[1],
            thousands(third.tokens())
        ]
    });
    let total = |tier: fn(&Tiers) -> usize| thousands(skills.iter().map(tier).sum());
    let totals = row![
        "total",
        total(|tiers| tiers.first),
        "",
        total(|tiers| tiers.second),
        "",
        total(|tiers| tiers.third.tokens())
    ];
    let titles = row![
        "NAME",
        "TIER 1",
        format!("of {ADVISED_TIER1}"),
        "TIER 2",
        format!("of {}", thousands(ADVISED_TIER2)),
        "TIER 3"
    ];
    out.table("lrlrlr", [titles].into_iter().chain(rows).chain([totals]))
}

fn print_one(library: &Library, tiers: &Tiers, out: &mut Output) -> Result<()> {
    let tier = |name: &str, tokens, advised: Option<usize>| {
        let picture = advised.map(|advised| {
            format!(
                "{:<w$} advised {}",
                against(tokens, advised, BAR),
                thousands(advised),
                w = BAR + 1
            )
        });
        row![
            name,
            thousands(tokens),
            format!("{:.2}% of the window", cost::window_share(library, tokens)),
            picture.unwrap_or_default()
        ]
    };
    out.table(
        "lrrl",
        [
            tier("tier 1, every request", tiers.first, Some(ADVISED_TIER1)),
            tier("tier 2, once triggered", tiers.second, Some(ADVISED_TIER2)),
            tier("tier 3, on demand", tiers.third.tokens(), None),
        ],
    )?;
    out.line("\nHeaviest sections")?;
    let sections = cost::sections(library, tiers.entry).into_iter().take(HEAVIEST_SECTIONS);
    out.table(
        "rll",
        sections.map(|section| {
            row![
                format!("  {}", thousands(section.tokens)),
                bar(section.tokens as f64 / tiers.second.max(1) as f64, BAR),
                section.title
            ]
        }),
    )?;
    if !tiers.third.files.is_empty() {
        out.line("\nFiles")?;
    }
    out.table(
        "rll",
        tiers.third.files.iter().map(|cost| {
            let size = cost.tokens.map_or_else(
                || format!("{} bytes", thousands(cost.file.bytes as usize)),
                thousands,
            );
            let note = if cost.tokens.is_none() && !matches!(cost.file.kind, Kind::Binary(_)) {
                "not counted"
            } else if cost.file.kind == Kind::Script {
                "script, free unless read"
            } else {
                kind(cost)
            };
            row![format!("  {size}"), cost.file.relative, note]
        }),
    )
}

#[derive(Args)]
pub struct Tokens {
    /// Text files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Tokens {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let environment = Environment::of_this_process()?;
        let model = Settings::load(&environment, &mut Vec::new())
            .model(&environment, options.model.as_deref());
        let count = |path: &PathBuf| -> Result<usize> {
            let bytes = read(path)?;
            if let Some(fault) = Misencoding::of(&bytes) {
                bail!("it {fault}; save it as UTF-8");
            }
            Ok(model.vocabulary.count(str::from_utf8(&bytes)?))
        };
        let counts: Vec<_> = self.files.par_iter().map(count).collect();
        let mut counted = Vec::new();
        for (path, count) in self.files.iter().zip(counts) {
            match count {
                Ok(tokens) => counted.push((path.to_string_lossy(), tokens)),
                Err(error) => tell(format_args!("can't count {}: {error:#}", path.display())),
            }
        }
        if options.json {
            out.json(
                &counted
                    .iter()
                    .map(|(path, tokens)| json!({"path": path, "tokens": tokens}))
                    .collect::<Value>(),
            )?;
        } else {
            let total = (counted.len() > 1)
                .then(|| row![thousands(counted.iter().map(|(_, tokens)| tokens).sum()), "total"]);
            out.table(
                "rl",
                counted.iter().map(|(path, tokens)| row![thousands(*tokens), path]).chain(total),
            )?;
        }
        let missed = self.files.len() - counted.len();
        ensure!(missed == 0, "{} not counted", crate::base::text::counted(missed, "file"));
        Ok(Ending::Fine)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return Ok(crate::base::disk::read(path, DATA_FILE_BYTES)?);
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(DATA_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= DATA_FILE_BYTES,
        "it is over the limit of {} bytes",
        thousands(DATA_FILE_BYTES as usize)
    );
    Ok(bytes)
}
