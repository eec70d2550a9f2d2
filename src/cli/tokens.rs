//! `tokens`: the tokens in any file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::Options;
use super::output::{Ending, Output, row, tell};
use crate::agent::Environment;
use crate::analysis::cost;
use crate::base::disk::Misencoding;
use crate::base::limits::DATA_FILE_BYTES;
use crate::base::text::thousands;

#[derive(Args)]
pub struct Tokens {
    /// Text files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Tokens {
    pub fn run(&self, options: &Options, out: &mut Output) -> Result<Ending> {
        let setup =
            options.agent.configure(Environment::of_this_process()?.into(), &mut Vec::new());
        let model = setup.model(options.model.as_deref());
        options.check_model(&model);
        cost::estimate_note(&model).iter().for_each(tell);
        let count = |path: &PathBuf| -> Result<usize> {
            let bytes = read(path)?;
            if let Some(fault) = Misencoding::of(&bytes) {
                bail!("it {fault}; save it as UTF-8");
            }
            Ok(model.count(str::from_utf8(&bytes)?))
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
