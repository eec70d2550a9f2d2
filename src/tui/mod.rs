//! The full-screen front end.
//!
//! Each pane has a folder with its state, its update and its view. `app` routes messages between
//! them without I/O, `worker` answers what takes time, and `runtime` connects both to the world.

mod analysis;
mod app;
mod bars;
mod changes;
mod command;
mod context;
mod cover;
mod demo;
mod dialog;
mod drafts;
mod editor;
mod filter;
mod fit;
mod help;
mod keys;
mod layout;
mod list;
mod menus;
mod pages;
mod preview;
mod prompt;
mod runtime;
#[cfg(test)]
mod tests;
mod views;
mod widgets;
mod worker;
mod writes;

use anyhow::Result;

use crate::agent::{Agent, Assumptions, Environment, Source};
use crate::config::Config;
use crate::library::Library;
use crate::render::Theme;
use app::App;
use demo::Demo;

/// What the command line asks of the TUI.
pub struct Launch {
    pub agent: &'static dyn Agent,
    pub source: Source,
    pub assumptions: Assumptions,
    pub demo: bool,
    pub config: Config,
    pub theme: Theme,
}

/// Runs until the user quits, and returns the exit status.
pub fn run(Launch { agent, source, assumptions, demo, config, theme }: Launch) -> Result<u8> {
    let load =
        || Library::load(agent, Environment::of_this_process()?, source, assumptions.clone());
    let installed = (!demo).then(load).transpose()?;
    let is_bare = |it: &Library| it.entries.is_empty() && it.scan.source.paths.is_empty();
    let (app, _scratch) = match installed {
        Some(library) if !is_bare(&library) => {
            let mut app = App::new(library, theme, &config);
            let mut stored = drafts::folder().into_iter().flat_map(|folder| drafts::load(&folder));
            app.dialog = stored.find_map(|draft| menus::recover_draft(&app.analysis, draft));
            (app, None)
        }
        bare => {
            let demo = Demo::unpack()?;
            let mut app = App::new(demo.library(agent, assumptions)?, theme, &config);
            (app.is_demo, app.dialog) = (true, bare.map(menus::no_skills));
            (app, Some(demo))
        }
    };
    runtime::run(app, config.mouse)
}
