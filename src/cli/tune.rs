//! `tune`: what each sentence of a description does, and better drafts.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use serde_json::json;

use super::edit::carry_out_undoably;
use super::live::{self, LiveOptions};
use super::options::Options;
use super::output::{Ending, Output, row, tell};
use super::progress::{ProgressLine, cancelled_by_signals, with_progress};
use crate::analysis::tester::Tester;
use crate::analysis::tune::{Draft, LiveReport, LiveTuning, Miss, TuneReport};
use crate::base::text::{counted, one_line};
use crate::library::{Library, SkillId};
use crate::ops::Plan;
use crate::render::cut;

const MOST_MISSES: usize = 8;
const LONGEST_PROMPT: usize = 140;

#[derive(Args)]
pub struct Tune {
    /// A skill's name or path
    skill: String,
    /// Write the skill's first draft, or draft N, which may be a rival's; `skilltui undo` takes it back
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, value_parser = value_parser!(u8).range(1..))]
    apply: Option<Option<u8>>,
    /// Start the live runs without asking
    #[arg(long, requires = "live")]
    yes: bool,
    #[command(flatten)]
    live: LiveOptions,
}

impl Tune {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, skill) = options.skill(&self.skill)?;
        if self.apply.is_some() {
            library.ensure_one_file(&self.skill)?;
        }
        let live = self.live.live.then(|| self.ask_claude(&library, skill)).transpose()?;
        let tester = Tester::new(library.clone());
        let mut report =
            with_progress("tuning", |monitor| TuneReport::of(&tester, skill, monitor))?;
        if let Some(live) = &live {
            // Under --live, --apply must never write what the runs did not bear out.
            (report.drafts, report.rival_drafts) = (Vec::from_iter(live.draft.clone()), Vec::new());
        }
        let choices = crate::config::Config::load()?.lint;
        let plan = |draft: &Draft| {
            Plan::new(&library).under(&choices).save(&library.entries[draft.id], draft.file.clone())
        };
        let drafts = report.all_drafts();
        let plans: Vec<_> = drafts.iter().copied().map(plan).collect();
        // Another skill's file is written only by its draft's number.
        let first_own = (!report.drafts.is_empty()).then_some(1);
        let asked = self.apply.and_then(|number| number.map(usize::from).or(first_own));
        if !options.json {
            print_findings(&report, out)?;
            match &live {
                Some(live) => print_live(live, out)?,
                None => report
                    .without_drafts()
                    .iter()
                    .try_for_each(|it| out.line(format_args!("\n{it}")))?,
            }
            for ((draft, plan), number) in drafts.iter().zip(&plans).zip(1..) {
                if asked.is_none_or(|chosen| chosen == number) {
                    print_draft(&draft.title(number, skill), draft, plan, out)?;
                }
            }
            out.flush()?;
        }

        // A live draft was paid for, and a second run would not write it again.
        let is_offered = live.is_some() && !report.drafts.is_empty() && !options.json;
        let chosen = asked
            .or_else(|| (is_offered && confirm("Make this change?") == Some(true)).then_some(1));
        let chosen = chosen.filter(|_| !drafts.is_empty());
        if let Some(number) = chosen {
            let draft = drafts.get(number - 1);
            let draft = draft.with_context(|| format!("there is no draft {number}"))?;
            let done = carry_out_undoably(&library, || plan(draft))?;
            tell(format_args!("{}; `skilltui undo` takes it back", done.summary()));
        } else if self.apply.is_some() && drafts.is_empty() {
            tell("there is no draft, so nothing was changed");
        } else if self.apply.is_some() {
            tell("nothing was changed, as the draft is for another skill; --apply=1 writes it");
        } else if !drafts.is_empty() && !options.json {
            out.line(match (&live, drafts.len()) {
                (Some(_), _) => "\nNothing was changed; `skilltui set` can write this description.",
                (None, 1) if first_own.is_some() => {
                    "\nNothing was changed; --apply writes this draft."
                }
                (None, 1) => "\nNothing was changed; --apply=1 writes this draft.",
                (None, _) => "\nNothing was changed; --apply=N writes draft N.",
            })?;
        }
        if options.json {
            let mut answer = json!(report);
            let places =
                [("drafts", report.drafts.len()), ("rival_drafts", report.rival_drafts.len())];
            let places =
                places.into_iter().flat_map(|(key, count)| (0..count).map(move |at| (key, at)));
            for ((key, at), plan) in places.zip(&plans) {
                answer[key][at]["diff"] = json!(plan.as_ref().ok().map(Plan::diff));
            }
            (answer["applied"], answer["live"]) = (json!(chosen), json!(live));
            out.json(&answer)?;
        }
        Ok(Ending::Fine)
    }

    fn ask_claude(&self, library: &Arc<Library>, skill: SkillId) -> Result<LiveReport> {
        let tuning = LiveTuning::new(library, skill, self.live.options())?;
        tell(tuning.cost());
        ensure!(self.yes || confirm("Go on?") != Some(false), "nothing was sent");
        let line = ProgressLine::default();
        cancelled_by_signals(|cancel| {
            tuning.run(cancel, |stage, it| live::show_progress(&line, stage, it))
        })
    }
}

fn print_draft(title: &str, draft: &Draft, plan: &Result<Plan>, out: &mut Output) -> Result<()> {
    out.line(format_args!("\n{title}: {}", draft.summary))?;
    for (verb, texts) in [("cuts", &draft.removed), ("adds", &draft.added), ("fixes", &draft.fixes)]
    {
        texts
            .iter()
            .try_for_each(|it| out.line(format_args!("  {verb:<5} {}", quoted(it, out))))?;
    }
    draft.caveat.iter().try_for_each(|caveat| out.line(format_args!("! {caveat}")))?;
    match plan {
        Ok(plan) => {
            plan.warnings().iter().try_for_each(|it| out.line(format_args!("! {it}")))?;
            out.line(plan.diff().trim_end())
        }
        Err(error) => out.line(format_args!("! it can't be written: {error:#}")),
    }
}

/// `None` where there is nobody to ask.
fn confirm(question: &str) -> Option<bool> {
    (io::stdin().is_terminal() && io::stderr().is_terminal()).then(|| {
        let mut answer = String::new();
        let asked = write!(io::stderr(), "{question} [y/N] ")
            .and_then(|()| io::stdin().read_line(&mut answer));
        asked.is_ok() && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
    })
}

fn quoted(text: &str, out: &Output) -> String {
    format!("“{}”", cut(&one_line(&out.covered(text)), LONGEST_PROMPT))
}

fn print_findings(report: &TuneReport, out: &mut Output) -> Result<()> {
    out.line(&report.headline)?;
    if !report.parts.is_empty() {
        out.line(&report.basis)?;
        report.caveats.iter().try_for_each(|caveat| out.line(format_args!("! {caveat}")))?;
        out.line(format_args!("\nSentences, in a line of {}", counted(report.tokens, "token")))?;
    }
    for part in &report.parts {
        out.line(format_args!("  {:<6} {}", part.verdict.label(), one_line(&part.text)))?;
        out.line(format_args!("         {} · {}", counted(part.tokens, "token"), part.note))?;
        for (sign, prompts) in [('+', &part.earns), ('-', &part.costs)] {
            prompts
                .iter()
                .take(2)
                .try_for_each(|it| out.line(format_args!("         {sign} {}", quoted(it, out))))?;
        }
    }
    report.misses().iter().try_for_each(|(title, misses)| print_misses(title, misses, out))?;
    if !report.advice.is_empty() {
        out.line("\nFor you to change")?;
    }
    report
        .advice
        .iter()
        .try_for_each(|it| out.line(format_args!("  {}\n    → {}", it.cause, it.remedy)))
}

fn print_misses(title: &str, misses: &[Miss], out: &mut Output) -> Result<()> {
    if !misses.is_empty() {
        let more = if misses.len() > MOST_MISSES { "; --json has them all" } else { "" };
        out.line(format_args!("\n{title} {}{more}", counted(misses.len(), "prompt")))?;
    }
    let mut shown = misses.iter().take(MOST_MISSES);
    shown.try_for_each(|miss| {
        out.line(format_args!("  {}\n    {}", quoted(&miss.prompt, out), miss.note))
    })
}

fn print_live(live: &LiveReport, out: &mut Output) -> Result<()> {
    out.line("\nClaude's candidates")?;
    for candidate in &live.candidates {
        let sign = if candidate.is_best { '*' } else { ' ' };
        out.line(format_args!("{sign} {}\n    {}", candidate.description, candidate.note))?;
    }
    if !live.held_out.is_empty() {
        out.line("")?;
        let rows = live.held_out.iter().map(|it| {
            row![
                it.before,
                it.after,
                if it.should_trigger { "fire" } else { "not" },
                quoted(&it.prompt, out)
            ]
        });
        let rows: Vec<_> = [row!["BEFORE", "AFTER", "SHOULD", "HELD-OUT PROMPT"]]
            .into_iter()
            .chain(rows)
            .collect();
        out.table("llll", rows)?;
    }
    out.line(format_args!("\n{}", live.headline))
}
