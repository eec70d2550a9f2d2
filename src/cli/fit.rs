//! `fit`: the plan that makes the listing fit, its diff, and applying it.

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::edit::carry_out_undoably;
use super::options::Options;
use super::output::{Ending, Output, row, tell};
use super::progress::with_progress;
use super::switch::Scope;
use crate::agent::claude::overrides::Override;
use crate::analysis::budget;
use crate::analysis::cost::ListingCost;
use crate::analysis::fit::{Basis, FitReport, Step, Wishes};
use crate::analysis::tester::Tester;
use crate::base::text::thousands;
use crate::ops::Plan;

#[derive(Args)]
pub struct Fit {
    /// Write the plan to the settings; `skilltui undo` takes it back
    #[arg(long)]
    apply: bool,
    /// Leave this skill, plugin or pattern as it is; may be repeated
    #[arg(long, value_name = "SKILL", value_delimiter = ',')]
    keep: Vec<String>,
    /// Leave the budget as it is
    #[arg(long)]
    no_raise: bool,
    #[command(flatten)]
    scope: Scope,
}

impl Fit {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        ensure!(
            !self.apply || options.path.is_empty(),
            "--apply is for the installed skills; leave out --path"
        );
        let (library, target) = (options.library(&[])?, self.scope.target());
        let session = library.claude(FitReport::FEATURE)?;
        let mut wishes = Wishes { may_raise: !self.no_raise, target, ..Wishes::default() };
        for wanted in &self.keep {
            wishes.kept.extend(
                library.find_all(wanted)?.into_iter().map(|it| library.name_of(it).to_owned()),
            );
        }
        let tester = Tester::new(library.clone());
        let report = with_progress("trying names", |monitor| {
            FitReport::of(&tester, &session, None, &wishes, monitor)
        })?;
        let changes = report.changes();
        let plan = || Plan::new(&library).configure(&changes, target);
        let plan = match (changes.is_empty(), self.apply) {
            (true, _) => None,
            (false, true) => Some(carry_out_undoably(&library, plan)?),
            (false, false) => Some(plan().inspect(|it| it.warnings().iter().for_each(tell))?),
        };
        if options.json {
            out.json(&as_json(&report, plan.as_ref(), self.apply))?;
        } else {
            self.print(&report, plan.as_ref(), out)?;
        }
        Ok(if report.fits() { Ending::Fine } else { Ending::Findings })
    }

    fn print(&self, report: &FitReport, plan: Option<&Plan>, out: &mut Output) -> Result<()> {
        out.line(format_args!("Now {}.", budget::summary(&report.before)))?;
        for steps in report.groups() {
            let basis = steps[0].basis;
            out.line(format_args!("\n{}. {}", basis.title(), basis.caveat()))?;
            let sign = if basis == Basis::Raise { "+" } else { "-" };
            let row = |it: &Step| {
                row![
                    "",
                    it.action(),
                    it.subject(),
                    format!("{sign}{}", thousands(it.columns)),
                    it.evidence
                ]
            };
            out.table("lllrl", steps.iter().map(row))?;
        }
        if let Some(plan) = plan {
            out.line(format_args!("\n{}", plan.diff()))?;
            let figures = report.figures().into_iter();
            let figures = figures
                .map(|(name, [before, after])| row![name, thousands(before), thousands(after)]);
            out.table("lrr", [row!["", "BEFORE", "AFTER"]].into_iter().chain(figures))?;
            out.line("")?;
        }
        report.notes.iter().try_for_each(|note| out.line(note))?;
        out.line(report.verdict())?;
        match plan {
            None => Ok(()),
            Some(plan) if self.apply => {
                out.line(format_args!("{}. `skilltui undo` takes it back.", plan.summary()))
            }
            Some(_) => {
                let raises = report.steps.iter().any(|step| step.basis == Basis::Raise);
                let other = if raises {
                    "--no-raise for a plan within today's budget"
                } else {
                    "--keep SKILL to spare one"
                };
                out.line(format_args!("Nothing was written. Add --apply to do it, or {other}."))
            }
        }
    }
}

fn as_json(report: &FitReport, plan: Option<&Plan>, is_applied: bool) -> Value {
    let steps = report.steps.iter().map(|step| {
        let (kind, action) = match step.change {
            Override::Skill(..) => ("skill", step.change.label()),
            Override::Plugin(..) => ("plugin", step.change.label()),
            Override::Budget(_) => ("setting", step.action()),
        };
        json!({"action": action, kind: step.change.subject(), "value": step.change.value(), "columns": step.columns, "basis": step.basis.id(), "reason": step.evidence})
    });
    json!({
        "steps": steps.collect::<Value>(),
        "dropped_before": report.before.over_budget(),
        "dropped_after": report.after.over_budget(),
        "tokens_before": ListingCost::of(&report.before).total(),
        "tokens_after": ListingCost::of(&report.after).total(),
        "model": report.before.model.id,
        "notes": report.notes,
        "diff": plan.map(Plan::diff),
        "applied": is_applied && plan.is_some(),
    })
}
