//! `cost`: the tiers of skills.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::Options;
use super::output::{Ending, Output, bar, row, tell};
use crate::analysis::budget;
use crate::analysis::cost::{
    self, ADVISED_TIER1, ADVISED_TIER2, CostReport, ListingCost, TIER_LABELS, Tier3,
};
use crate::base::text::thousands;
use crate::library::Library;
use crate::skill::FILE_NAME;
use crate::skill::files::Kind;

const BAR: usize = 16;
const HEAVIEST_SECTIONS: usize = 8;

#[derive(Args)]
pub struct Cost {
    /// A skill's name or path, to see its sections and files; or a folder of skills, a plugin or a marketplace
    skill: Option<String>,
}

impl Cost {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let skill = self.skill.as_ref().filter(|it| !is_collection(it, options));
        let all = |library: Arc<Library>| (library.clone(), library.asked().collect());
        let (library, entries) = match (skill, &self.skill) {
            (Some(skill), _) => {
                options.skill(skill).map(|(library, entry)| (library, vec![entry]))?
            }
            (None, path) => all(options.library(&Vec::from_iter(path.as_ref().map(Into::into)))?),
        };
        let report = |id| CostReport::new(&library, id, Tier3::of(&library, id).into());
        let mut reports: Vec<_> = entries.into_par_iter().map(report).collect();
        for report in &reports {
            let name = &library.entries[report.skill].name;
            report.files.gaps.iter().for_each(|gap| tell(format_args!("{name}: {gap}")));
        }
        let (listing, model) = (ListingCost::of(&library), &library.model);
        if options.json {
            let skills = reports.iter().map(|report| as_json(&library, report, skill.is_some()));
            let (used, limit) =
                library.listing.budget.as_ref().map(|it| (it.used, it.limit)).unzip();
            out.json(&json!({
                "agent": library.profile().id,
                "model": model.id,
                "estimated": model.is_estimated,
                "window": model.window,
                "listing": {"tokens": listing.own, "bundled_tokens": listing.bundled, "used": used, "budget": limit},
                "note": cost::hooks_note(&library),
                "skills": skills.collect::<Value>(),
            }))?;
            return Ok(Ending::Fine);
        }
        match (skill, &reports[..]) {
            (Some(_), [report]) => print_one(&library, report, out)?,
            _ => {
                reports.sort_by_key(|report| std::cmp::Reverse(report.tiers[1].tokens));
                print_all(&library, &reports, out)?;
            }
        }
        out.line(format_args!("\n{}\n{}", listing.summary(&library), budget::summary(&library)))?;
        cost::hooks_note(&library).into_iter().try_for_each(|note| out.line(note))?;
        Ok(Ending::Fine)
    }
}

/// Whether the argument is a folder that is no skill, and not also a skill's name.
fn is_collection(argument: &str, options: &Options) -> bool {
    let is_name =
        || options.load(options.source(&[])).is_ok_and(|it| it.find_installed(argument).is_ok());
    Path::new(argument).is_dir() && !Path::new(argument).join(FILE_NAME).exists() && !is_name()
}

fn as_json(library: &Library, report: &CostReport, in_detail: bool) -> Value {
    let [first, second, third] = report.tiers.map(|tier| tier.tokens);
    let name = &library.entries[report.skill].name;
    let mut skill = json!({"name": name, "tier1": first, "tier2": second, "tier3": third});
    if !report.files.gaps.is_empty() {
        skill["not_counted"] = json!(report.files.gaps);
    }
    if in_detail {
        let files = report.files.files.iter();
        skill["files"] = files.map(|cost| json!({"path": cost.file.relative, "kind": cost.kind(), "bytes": cost.file.bytes, "tokens": cost.tokens})).collect();
        let sections = report.sections(library).into_iter();
        skill["sections"] = sections
            .map(|section| json!({"title": section.title, "tokens": section.tokens}))
            .collect();
    }
    skill
}

fn share(tokens: usize, most: usize) -> f64 {
    tokens as f64 / most.max(1) as f64
}

/// Each bar is against the largest in its column.
fn print_all(library: &Library, reports: &[CostReport], out: &mut Output) -> Result<()> {
    let column = |tier: usize| reports.iter().map(move |it| it.tiers[tier].tokens);
    let most = [0, 1].map(|tier| column(tier).max().unwrap_or(0));
    let rows = reports.iter().map(|report| {
        let [first, second, third] = report.tiers.map(|tier| thousands(tier.tokens));
        let bars = [0, 1].map(|at| {
            let tier = report.tiers[at];
            bar(share(tier.tokens, most[at]), 8) + if tier.excess().is_some() { " !" } else { "" }
        });
        row![library.entries[report.skill].name, first, bars[0], second, bars[1], third]
    });
    let total = |tier: usize| thousands(column(tier).sum());
    let totals = row!["total", total(0), "", total(1), "", total(2)];
    let [first, second, third] = TIER_LABELS.map(str::to_uppercase);
    let titles = row!["NAME", first, "", second, "", third];
    out.table("lrlrlr", [titles].into_iter().chain(rows).chain([totals]))?;
    out.line(format_args!(
        "\nTokens paid always are a skill's listing line, on use its body, and on demand its other files.\n\
         ! marks a line over the advised {ADVISED_TIER1}, or a body over {}.",
        thousands(ADVISED_TIER2)
    ))
}

fn print_one(library: &Library, report: &CostReport, out: &mut Output) -> Result<()> {
    let most = report.tiers.iter().map(|tier| tier.tokens).max().unwrap_or(0);
    let rows = report.tiers.iter().map(|tier| {
        let window = cost::window_share(library, tier.tokens);
        row![
            format!("  {}: its {}", tier.label, tier.part),
            thousands(tier.tokens),
            bar(share(tier.tokens, most), BAR),
            window.map_or(String::new(), |share| format!("{share:.2}% of the window")),
            tier.excess().map_or(String::new(), |excess| format!("! {excess}"))
        ]
    });
    out.line("Tokens")?;
    out.table("lrlrl", rows)?;
    out.line("\nHeaviest sections")?;
    let sections = report.sections(library).into_iter().take(HEAVIEST_SECTIONS);
    out.table(
        "rll",
        sections.map(|section| {
            row![
                format!("  {}", thousands(section.tokens)),
                bar(share(section.tokens, report.tiers[1].tokens), BAR),
                section.title
            ]
        }),
    )?;
    if !report.files.files.is_empty() {
        out.line("\nFiles")?;
    }
    out.table(
        "rll",
        report.files.files.iter().map(|cost| {
            let size = cost.tokens.map_or_else(
                || format!("{} bytes", thousands(cost.file.bytes as usize)),
                thousands,
            );
            let note = if cost.tokens.is_none() && !matches!(cost.file.kind, Kind::Binary(_)) {
                "not counted"
            } else if cost.file.kind == Kind::Script {
                "script, free unless read"
            } else {
                cost.kind()
            };
            row![format!("  {size}"), cost.file.relative, note]
        }),
    )
}
