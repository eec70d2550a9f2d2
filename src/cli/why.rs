//! `why`: the chain from a skill on disk to Claude choosing it.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::output::row;
use super::{Ending, Options, Output};
use crate::analysis::tester::why::State;
use crate::analysis::tester::{Prompt, Tester};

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
        let prompt = (!self.prompt.is_empty()).then(|| Prompt::new(&self.prompt.join(" ")));
        let chain = Tester::new(library.clone()).why(entry, prompt.as_ref());
        let (name, broken) =
            (&library.entries[entry].name, chain.iter().find(|link| link.state == State::Broken));
        if options.json {
            out.json(
                &json!({"skill": name, "broken": broken.map(|link| link.link), "chain": chain}),
            )?;
            return Ok(Ending::Fine);
        }
        let rows = chain.iter().map(|link| {
            let mark = match link.state {
                State::Holds => "✓",
                State::Broken => "✗",
                State::NotReached => "·",
            };
            row![mark, link.link, link.detail]
        });
        out.table("lll", rows)?;
        match broken.and_then(|link| link.mend.as_ref()) {
            Some(mend) => out.line(format_args!("\nTo mend {name}: {mend}."))?,
            None => out.line(format_args!("\nNothing stands in the way of {name}."))?,
        }
        Ok(Ending::Fine)
    }
}
