//! The commands, and the options that they share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use super::{cost, edit, matching, output, overlap, show, test, why};
use crate::agent::claude::{Ambiguous, Assumptions, Environment, Library, Source};
use crate::skill::Extent;

#[derive(Parser)]
#[command(version, about, max_term_width = 100)]
#[command(
    after_help = "Without a command, opens the TUI. Exit status: 0 fine, 1 findings, 2 could not run."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub opened: Paths,
    /// Open a scratch copy of the built-in example skills
    #[arg(long)]
    pub demo: bool,
    /// Leave the mouse to the terminal
    #[arg(long)]
    pub no_mouse: bool,
    /// dark, light, monochrome, or a theme of your own
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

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
    /// The model whose tokenizer and context window count [default: Claude Code's]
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

#[derive(Subcommand)]
pub enum Command {
    /// List every skill found, with its status
    List(Paths),
    /// Render a skill's SKILL.md, or another of its files
    Show(show::Show),
    /// Estimate which skill a prompt triggers
    Match(matching::Match),
    /// Say what stands between a skill and firing, and how to mend it
    Why(why::Why),
    /// Show the token cost of each tier
    Cost(cost::Cost),
    /// Count the tokens in any file
    Tokens(cost::Tokens),
    /// Print your lines of the listing, exactly as Claude gets them
    Listing,
    /// Show who gets the listing's budget, and what would make everything fit
    Budget(Paths),
    /// Print the message that "/name args" loads
    Expand {
        /// The prompt, such as "/deploy staging"
        prompt: String,
    },
    /// Find what is wrong with the skills, and mend it
    Lint(super::lint::Lint),
    /// Show the groups of skills that compete for the same prompts
    Overlap(overlap::Overlap),
    /// Run the skills' trigger tests
    Test(test::TestCommand),
    /// Show how the skills were really used, from Claude Code's transcripts
    History(super::history::HistoryCommand),
    /// Change one frontmatter field, and nothing else
    Set(edit::Set),
    /// Switch a skill on or off through skillOverrides
    Switch(edit::SwitchCommand),
    /// Create a minimal valid skill
    New(edit::New),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

impl Options {
    pub fn source(&self, paths: &[PathBuf]) -> Source {
        Source {
            paths: [paths, &self.path].concat(),
            with_installed: self.with_installed,
            extent: Extent::Whole,
        }
    }

    pub fn assumptions(&self) -> Assumptions {
        Assumptions {
            model: self.model.clone(),
            ignore_budget: self.no_budget,
            ..Assumptions::default()
        }
    }

    fn load(&self, source: Source) -> Result<Arc<Library>> {
        let library = Library::load(Environment::of_this_process()?, source, self.assumptions())?;
        Ok(kept(library))
    }

    /// The library that the options and a command's own `paths` name.
    pub fn quiet_library(&self, paths: &[PathBuf]) -> Result<Arc<Library>> {
        self.load(self.source(paths))
    }

    /// The same, telling the user of settings and plugins that Claude Code can't use.
    pub fn library(&self, paths: &[PathBuf]) -> Result<Arc<Library>> {
        self.quiet_library(paths).inspect(|library| tell_notices(library))
    }

    /// The same, for a command that needs no skill's body.
    pub fn heads(&self, paths: &[PathBuf]) -> Result<Arc<Library>> {
        self.load(Source { extent: Extent::Head, ..self.source(paths) })
            .inspect(|library| tell_notices(library))
    }

    /// The installed skills without their bodies, whatever `--path` says.
    pub fn installed_heads(&self) -> Result<Arc<Library>> {
        self.load(Source { extent: Extent::Head, ..Source::default() })
    }

    /// The library and the entry for a SKILL argument: a name, or the path of any skill.
    /// Only that entry has its body.
    pub fn skill(&self, wanted: &str) -> Result<(Arc<Library>, usize)> {
        let mut library = self.heads(&[])?;
        let entry = match library.find(wanted) {
            Err(error) if !error.is::<Ambiguous>() && std::path::Path::new(wanted).exists() => {
                library = self.heads(&[wanted.into()])?;
                match library.asked().collect::<Vec<_>>()[..] {
                    [only] => only,
                    _ => library.find(wanted)?,
                }
            }
            found => found?,
        };
        Ok((kept(library.with_body(entry)), entry))
    }
}

/// The process ends with the command, and freeing every skill first only delays that.
fn kept(library: Library) -> Arc<Library> {
    let library = Arc::new(library);
    std::mem::forget(library.clone());
    library
}

fn tell_notices(library: &Library) {
    for notice in &library.scan.notices {
        let path = library.scan.environment.shorten(&notice.path);
        output::tell(format_args!("{path}: {}", notice.message));
    }
}
