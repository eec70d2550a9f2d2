//! Connects the application to the world: the terminal, signals, worker threads and the disk.

mod event_loop;
mod signals;
mod terminal;
mod threads;
mod watch;

pub use event_loop::run;
