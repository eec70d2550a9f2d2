//! The options that every command shares, and the library that they name.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::output;
use crate::agent::{
    AGENTS, Agent, Assumptions, DEFAULT_AGENT, Environment, Model, Source, agent_named,
};
use crate::library::{Ambiguous, Library, SkillId};

#[derive(Args)]
pub struct Paths {
    /// Skills, folders of skills, plugins or marketplaces, in place of the installed skills
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Use this skill, folder of skills, plugin or marketplace as if it alone were installed
    #[arg(long, global = true)]
    pub path: Vec<PathBuf>,
    /// With a PATH, add the installed skills as rivals
    #[arg(long, global = true)]
    pub with_installed: bool,
    /// The agent whose view of the skills to show
    #[arg(long, global = true, value_name = "NAME", default_value = DEFAULT_AGENT.profile().id, ignore_case = true, value_parser = agent_parser())]
    pub agent: &'static dyn Agent,
    /// The model whose tokenizer and context window count [default: the agent's]
    #[arg(long, global = true, value_name = "ID")]
    pub model: Option<String>,
    /// Keep every description, whatever the listing's budget
    #[arg(long, global = true)]
    pub no_budget: bool,
    /// Print keys, tokens and passwords, which are otherwise covered
    #[arg(long, global = true)]
    pub uncover: bool,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Options {
    pub fn source(&self, paths: &[PathBuf]) -> Source {
        Source { paths: [paths, &self.path].concat(), with_installed: self.with_installed }
    }

    pub fn assumptions(&self) -> Assumptions {
        Assumptions {
            model: self.model.clone(),
            ignore_budget: self.no_budget,
            ..Assumptions::default()
        }
    }

    /// Tells the user if `--model` is not one of the agent's, so that no figure passes for that model's.
    pub fn check_model(&self, model: &Model) {
        if let Some(name) = self.model.as_ref().filter(|_| !model.is_known) {
            let agent = self.agent.profile().name;
            output::tell(format_args!(
                "the model {name} is not known to {agent}, so the figures are {agent}'s for a model that it \
 does not know; --agent names another agent"
            ));
        }
    }

    /// The library at `source`, with nothing told of its faults.
    pub fn load(&self, source: Source) -> Result<Arc<Library>> {
        let environment = Environment::of_this_process()?;
        let library = Library::load(self.agent, environment, source, self.assumptions())?;
        self.check_model(&library.model);
        let library = Arc::new(library);
        // The process is about to end, and freeing 1,000 skills would be a tenth of a `list`.
        std::mem::forget(library.clone());
        Ok(library)
    }

    /// The library that the options and a command's own `paths` name. It tells the user of settings
    /// and plugins that the agent can't use.
    pub fn library(&self, paths: &[PathBuf]) -> Result<Arc<Library>> {
        let library = self.load(self.source(paths))?;
        for notice in &library.scan.notices {
            output::tell(format_args!("{}: {}", library.shorten(&notice.path), notice.message));
        }
        Ok(library)
    }

    /// The library and the skill for a SKILL argument: a name, or the path of any skill.
    pub fn skill(&self, wanted: &str) -> Result<(Arc<Library>, SkillId)> {
        let mut library = self.library(&[])?;
        let id = match library.find(wanted) {
            Err(error) if !error.is::<Ambiguous>() && std::path::Path::new(wanted).exists() => {
                library = self.library(&[wanted.into()])?;
                match library.asked().collect::<Vec<_>>()[..] {
                    [only] => only,
                    _ => library.find(wanted)?,
                }
            }
            found => found?,
        };
        Ok((library, id))
    }
}

fn agent_parser() -> impl TypedValueParser<Value = &'static dyn Agent> {
    let ids = AGENTS
        .iter()
        .map(|agent| PossibleValue::new(agent.profile().id).help(agent.profile().name));
    PossibleValuesParser::new(ids).try_map(|id| agent_named(&id).ok_or("there is no such agent"))
}
