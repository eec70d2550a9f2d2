//! The full-screen front end.
//!
//! [`app::App::update`] turns a message into effects and does no I/O. `work` runs the effects that
//! take time, `sheets` writes what the preview shows, and `view` draws the state.

mod app;
mod changes;
mod cursor;
mod demo;
mod dialog;
mod dispatch;
mod editing;
mod editor;
mod event_loop;
mod input;
mod jobs;
mod keys;
mod list;
mod live;
mod menus;
mod message;
mod mouse;
mod navigation;
mod problems;
mod reader;
mod sheet;
mod sheets;
mod signals;
mod terminal;
#[cfg(test)]
mod tests;
mod trial;
mod uses;
mod view;
mod watch;
mod widgets;
mod work;

use anyhow::Result;

use crate::agent::claude::{Assumptions, Environment, Library, Source};
use crate::config::Config;
use crate::render::Theme;
use crate::skill::Extent;
use app::App;
use demo::Demo;

/// What the command line asks of the TUI.
pub struct Launch {
    pub source: Source,
    pub assumptions: Assumptions,
    pub demo: bool,
    pub config: Config,
    pub theme: Theme,
}

/// Runs until the user quits, and returns the exit status.
pub fn run(Launch { source, assumptions, demo, config, theme }: Launch) -> Result<u8> {
    // The allocator would give each worker huge pages of its own, and so double the memory in use.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_thp_disable(true).ok();
    // Bodies are most of the bytes. Workers read each when they need it, and let it go.
    let source = Source { extent: Extent::Head, ..source };
    let load = || Library::load(Environment::of_this_process()?, source, assumptions.clone());
    let installed = (!demo).then(load).transpose()?;
    let is_bare = |it: &Library| it.entries.is_empty() && it.scan.source.paths.is_empty();
    let (app, _scratch) = match installed {
        Some(library) if !is_bare(&library) => (App::new(library, theme, &config), None),
        bare => {
            let demo = Demo::unpack()?;
            let mut app = App::new(demo.library(assumptions)?, theme, &config);
            app.start_demo(bare);
            (app, Some(demo))
        }
    };
    terminal::restore_on_panic();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(event_loop::run(app, config.mouse))
}
