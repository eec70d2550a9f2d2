//! Trains the trigger model and prints its cross-validation. `docs/triggers.md` has the command.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

/// Replace assets/trigger.model with a newly trained one
#[derive(Parser)]
struct Arguments {
    /// The folder that training/prepare.py made
    data: PathBuf,
    /// Small talk, one prompt a line, which is measured and never trained on
    everyday: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { data, everyday } = Arguments::parse();
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let written = project.join("training/written");
    let trained = skilltui::rank::train::train(&data, &written, &everyday, |stage| {
        eprintln!("Training {stage}")
    })?;
    fs::write(project.join("assets/trigger.model"), trained.model)?;
    print!("{}", trained.report);
    Ok(())
}
