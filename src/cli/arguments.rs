//! The commands.

use clap::{Parser, Subcommand};

use super::options::{Options, Paths};
use super::{cost, edit, fit, matching, overlap, show, switch, test, tokens, why};

#[derive(Parser)]
#[command(version, about, max_term_width = 100)]
#[command(
    after_help = "Without a command, opens the TUI. A skill \"fires\" when the model picks it from the listing: \
    the names and descriptions that are sent with every request.\n\nExit status: 0 fine, 1 findings, 2 could not run."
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

#[derive(Subcommand)]
pub enum Command {
    /// List every skill found, with its status
    List(Paths),
    /// Render a skill's SKILL.md, or another of its files
    Show(show::Show),
    /// Estimate which skill a prompt triggers
    Match(matching::Match),
    /// Say why a skill does not fire, or fires when it should not, and how to fix that
    Why(why::Why),
    /// Show the tokens paid always, on use and on demand
    Cost(cost::Cost),
    /// Count the tokens in any file
    Tokens(tokens::Tokens),
    /// Print the listing: your skills' names and descriptions, exactly as the model gets them
    Listing,
    /// Show who gets the listing's budget, and what would make everything fit
    Budget(Paths),
    /// Plan the change to the settings that makes the listing fit with the least loss
    Fit(fit::Fit),
    /// Print the message that "/name args" loads, or "$name" in Codex
    Expand {
        /// The prompt, such as "/deploy staging"
        prompt: String,
    },
    /// Find what is wrong with the skills, and fix it
    Lint(super::lint::Lint),
    /// Show the groups of skills that compete for the same prompts
    Overlap(overlap::Overlap),
    /// Show which agent sees which skill, and which copies have drifted apart
    Agents(super::agents::Agents),
    /// Run the skills' trigger tests
    Test(test::TestCommand),
    /// Show what changed for the agent since a git revision, and fail on a regression
    Diff(super::diff::Diff),
    /// Say what each sentence of a description does, and draft a better one
    Tune(super::tune::Tune),
    /// Show how the skills were really used, from Claude Code's transcripts
    History(super::history::HistoryCommand),
    /// Change one frontmatter field, and nothing else
    Set(edit::Set),
    /// Switch skills or whole plugins on or off in Claude Code's settings
    Switch(switch::SwitchCommand),
    /// Take back the last `switch`, `fit --apply`, `tune --apply` or `test --add` in this project
    Undo(switch::UndoCommand),
    /// Create a minimal valid skill
    New(edit::New),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}
