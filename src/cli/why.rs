//! `why`: the chain from a skill on disk to the model choosing it.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::options::Options;
use super::output::row;
use super::output::{Ending, Output};

use crate::analysis::tester::Tester;

#[derive(Args)]
pub struct Why {
    /// A skill's name or path
    skill: String,
    /// A prompt that should trigger it
    prompt: Vec<String>,
}

impl Why {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entry) = options.skill(&self.skill)?;
        let prompt = (!self.prompt.is_empty()).then(|| self.prompt.join(" "));
        let report = Tester::new(library.clone()).why(entry, prompt.as_deref());
        if options.json {
            let (name, broken) =
                (&library.entries[entry].name, report.first_broken().map(|it| it.stage));
            out.json(&json!({"skill": name, "broken": broken, "chain": report.chain, "caveats": report.caveats}))?;
            return Ok(Ending::Fine);
        }
        let rows = report
            .chain
            .iter()
            .map(|link| row![link.state.sign(), link.stage.label(), link.detail]);
        out.table("lll", rows)?;
        report.caveats.iter().try_for_each(|caveat| out.line(format_args!("! {caveat}")))?;
        out.line(format_args!("\n{}", report.conclusion))?;
        Ok(Ending::Fine)
    }
}
