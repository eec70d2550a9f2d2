//! `budget`: who gets the listing's budget, and what would make everything fit.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::options::Options;
use super::output::{Ending, Output, bar, row};
use crate::agent::Status;
use crate::analysis::budget::{self, BudgetReport};
use crate::base::text::thousands;
use crate::library::Library;

pub fn run(options: &Options, paths: &[PathBuf], out: &mut Output) -> Result<Ending> {
    let library = options.library(paths)?;
    let report = BudgetReport::of(&library);
    if options.json {
        out.json(&as_json(&library, &report))?;
        return Ok(Ending::Fine);
    }
    out.line(&report.verdict)?;
    for remedy in &report.remedies {
        out.line(format_args!("- {}: {}", remedy.change, remedy.outcome()))?;
    }
    if report.can_be_fitted {
        out.line(format_args!("`skilltui fit` {}.", BudgetReport::FIT))?;
    }
    if let Some(own) = &library.listing.budget {
        let gauge = bar(own.used as f64 / own.limit.max(1) as f64, 20);
        out.line(format_args!("\n{gauge} {}", budget::summary(&library)))?;
        let parts =
            report.parts.iter().map(|(label, size)| format!("{label} {}", thousands(*size)));
        out.line(format_args!("{}\n", parts.collect::<Vec<_>>().join(", ")))?;
        let claims = own.claims.iter().map(|claim| {
            let (name, status) = (library.name_of(claim.skill), library.status_of(claim.skill));
            row![name, format!("{:.1}", claim.usage), thousands(claim.width), status.label()]
        });
        let titles = row![
            "IN ORDER OF PRIORITY",
            "RECENT USE",
            own.unit_label().to_uppercase(),
            "DESCRIPTION"
        ];
        out.table("lrrl", [titles].into_iter().chain(claims))?;
        own.unit_note().into_iter().try_for_each(|note| out.line(note))?;
    }
    Ok(Ending::Fine)
}

/// For an agent without a budget, the sizes are null.
fn as_json(library: &Library, report: &BudgetReport) -> Value {
    let budget = library.listing.budget.as_ref();
    let claims = budget.iter().flat_map(|budget| &budget.claims).map(|claim| {
        let is_listed = *library.status_of(claim.skill) == Status::Listed;
        json!({"skill": library.name_of(claim.skill), "width": claim.width, "usage": claim.usage, "listed": is_listed})
    });
    let remedies = report
        .remedies
        .iter()
        .map(|remedy| json!({"change": remedy.change, "still_dropped": remedy.still_dropped}));
    json!({
        "budget": budget.map(|it| it.limit),
        "unit": budget.map(|it| it.unit),
        "used": budget.map(|it| it.used),
        "needed": budget.map(|it| it.needed),
        "bundled": budget.map(|it| it.bundled),
        "descriptions": claims.collect::<Value>(),
        "remedies": remedies.collect::<Value>(),
    })
}
