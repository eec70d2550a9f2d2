//! `why`: the chain from a skill on disk to its loading, and what draws it in.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::output::{Ending, Output, row};
use crate::analysis::Monitor;
use crate::analysis::history::Discrepancies;
use crate::analysis::tester::Tester;
use crate::analysis::why::{self, PULLS_TITLE, Pull, WhyReport};
use crate::library::Ambiguous;

#[derive(Args)]
pub struct Why {
    /// A skill's name or path
    skill: String,
    /// A prompt that should trigger it
    prompt: Vec<String>,
    /// Ask the opposite: why it fires when it should not
    #[arg(long)]
    not: bool,
}

impl Why {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (report, pulls) = self.answer(options)?;
        if options.json {
            out.json(&json!({
                "skill": report.skill,
                "broken": report.first_broken().map(|it| it.stage),
                "chain": report.chain,
                "caveats": report.caveats,
                "unchecked": report.unchecked,
                "conclusion": report.conclusion,
                "pulls": pulls,
            }))?;
            return Ok(Ending::Fine);
        }
        let rows = report.chain.iter().map(|it| row![it.state.sign(), it.stage.label(), it.detail]);
        out.table("lll", rows)?;
        report.caveats.iter().try_for_each(|caveat| out.line(format_args!("! {caveat}")))?;
        out.line(format_args!("\n{}", report.conclusion))?;
        if !pulls.is_empty() {
            out.line(format_args!("\n{PULLS_TITLE}:"))?;
        }
        for Pull { cause, remedy } in &pulls {
            out.line(format_args!("  · {cause}"))?;
            out.line(format_args!("    fix: {remedy}"))?;
        }
        if !report.unchecked.is_empty() {
            out.line(format_args!("\n{}:", WhyReport::UNCHECKED_TITLE))?;
        }
        report.unchecked.iter().try_for_each(|it| out.line(format_args!("  · {it}")))?;
        Ok(Ending::Fine)
    }

    fn answer(&self, options: &Options) -> Result<(WhyReport, Vec<Pull>)> {
        let (library, id) = match options.skill(&self.skill) {
            Err(error) if !error.is::<Ambiguous>() => {
                let report = why::absent(&*options.load(options.source(&[]))?, &self.skill);
                return Ok((report.ok_or(error)?, Vec::new()));
            }
            found => found?,
        };
        let is_path = std::path::Path::new(&self.skill).is_file();
        let id = if is_path { id } else { why::meant(&library, id) };
        let prompt = (!self.prompt.is_empty()).then(|| self.prompt.join(" "));
        let (tester, prompt) = (Tester::new(library.clone()), prompt.as_deref());
        let report = why::why(&tester, id, prompt, &Discrepancies::of(&library));
        let pulls = why::pulls(&tester, id, prompt, Monitor::none());
        Ok((if self.not { report.reversed(!pulls.is_empty()) } else { report }, pulls))
    }
}
