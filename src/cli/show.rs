//! `show`: a skill's file, rendered.

use anyhow::Result;
use clap::Args;

use super::{Ending, Options, Output};

#[derive(Args)]
pub struct Show {
    /// A skill's name or path
    skill: String,
}

impl Show {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let (library, entry) = options.skill(&self.skill)?;
        out.line(&library.entries[entry].skill.text)?;
        Ok(Ending::Fine)
    }
}
