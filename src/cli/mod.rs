//! The command line. Each command prints what a view of the TUI shows, from the same library code.

mod agents;
mod arguments;
mod budget;
mod cost;
mod diff;
mod edit;
mod fit;
mod history;
mod hosts;
mod lint;
mod list;
mod listing;
mod live;
mod matching;
mod options;
mod output;
mod overlap;
mod progress;
mod show;
mod switch;
mod test;
mod tokens;
mod tune;
mod why;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::{CommandFactory, Parser};

use crate::agent::Source;
use crate::config::Config;
use crate::tui;
use arguments::{Arguments, Command};
use options::Options;
use output::{Ending, Output};

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut output = Output::new(arguments.options.uncover);
    let ending = run(arguments, &mut output);
    let flushed = output.flush();
    match ending.and_then(|ending| Ok(flushed.map(|()| ending)?)) {
        Ok(Ending::Fine) => ExitCode::SUCCESS,
        Ok(Ending::Findings) => ExitCode::from(1),
        Ok(Ending::Signalled(status)) => ExitCode::from(status),
        Err(error) => {
            output::tell(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments, out: &mut Output) -> Result<Ending> {
    let mut options = arguments.options;
    options.path.splice(..0, arguments.opened.paths);
    let options = &options;
    let Some(command) = arguments.command else {
        options.path.iter().try_for_each(|path| ensure_no_slip(path, options))?;
        if !io::stdout().is_terminal() || !io::stdin().is_terminal() {
            bail!("the TUI needs a terminal; try `skilltui list`");
        }
        let mut config = Config::load()?;
        config.mouse &= !arguments.no_mouse;
        let status = tui::run(tui::Launch {
            agent: options.agent,
            source: options.source(&[]),
            assumptions: options.assumptions(),
            demo: arguments.demo,
            theme: config.theme(arguments.theme.as_deref())?,
            config,
        })?;
        return Ok(if status == 0 { Ending::Fine } else { Ending::Signalled(status) });
    };
    ensure!(!arguments.demo, "--demo opens the examples in the TUI, and goes with no command");
    crate::rank::favour_speed();
    match command {
        Command::List(paths) => list::run(options, &paths.paths, out),
        Command::Show(command) => command.run(options, out),
        Command::Match(command) => command.run(options, out),
        Command::Why(command) => command.run(options, out),
        Command::Cost(command) => command.run(options, out),
        Command::Tokens(command) => command.run(options, out),
        Command::Listing => listing::listing(options, out),
        Command::Budget(paths) => budget::run(options, &paths.paths, out),
        Command::Expand { prompt } => listing::expand(options, &prompt, out),
        Command::Lint(command) => command.run(options, out),
        Command::Overlap(command) => command.run(options, out),
        Command::Agents(command) => command.run(options, out),
        Command::Test(command) => command.run(options, out),
        Command::Diff(command) => command.run(options, out),
        Command::Tune(command) => command.run(options, out),
        Command::History(command) => command.run(options, out),
        Command::Set(command) => command.run(options, out),
        Command::Switch(command) => command.run(options, out),
        Command::Fit(command) => command.run(options, out),
        Command::Undo(command) => command.run(options, out),
        Command::New(command) => command.run(options, out),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "skilltui", out);
            Ok(Ending::Fine)
        }
        Command::Man => manual(out),
    }
}

/// A word that is no path may be a misplaced or misspelled command, or a skill's name.
fn ensure_no_slip(path: &Path, options: &Options) -> Result<()> {
    let Some(word) = path.to_str().filter(|_| path.symlink_metadata().is_err()) else {
        return Ok(());
    };
    let program = Arguments::command();
    let commands = program.get_subcommands().map(|it| it.get_name());
    let nearest = commands.map(|name| (strsim::osa_distance(name, word), name)).min();
    let installed = || options.load(Source::default()).ok();
    let skill = || installed().and_then(|it| Some(it.entries[it.find(word).ok()?].path.clone()));
    match (nearest, skill()) {
        (Some((0, _)), _) => bail!("put the command first, as in `skilltui {word} PATH`"),
        (_, Some(file)) => {
            bail!(
                "`{word}` is a skill's name, not a path; open it as `skilltui {}`",
                file.display()
            )
        }
        (Some((1 | 2, name)), _) if word.len() > 2 => {
            bail!("there is no command or path `{word}`; did you mean `skilltui {name}`?")
        }
        _ => Ok(()),
    }
}

/// One page, with a section for each command.
fn manual(out: &mut Output) -> Result<Ending> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    clap_mangen::Man::new(program.clone()).render(out)?;
    for command in program.get_subcommands() {
        let name = command.get_name();
        // The options that every command shares stand once, above.
        let own = command.clone().mut_args(|argument| {
            let is_hidden =
                argument.is_hide_set() || argument.is_global_set() || argument.get_id() == "help";
            argument.hide(is_hidden)
        });
        let page = clap_mangen::Man::new(own.bin_name(format!("skilltui {name}")));
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"SKILLTUI {}\"", name.to_uppercase())?;
        out.write_all(String::from_utf8(sections)?.replace(".SH ", ".SS ").as_bytes())?;
    }
    Ok(Ending::Fine)
}
