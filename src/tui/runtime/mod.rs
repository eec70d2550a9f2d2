//! Connects the application to the world: the terminal, signals, worker threads and the disk.

mod autosave;
mod console;
mod editor;
mod event_loop;
mod interest;
mod panics;
mod signals;
mod terminal;
mod threads;
mod watch;

pub use event_loop::run;
