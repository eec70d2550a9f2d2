//! See what Claude Code sees of a library of Agent Skills.
//!
//! Each layer uses only those listed before it; `docs/architecture.md` has the map.

pub mod limits;
pub mod text;

pub mod disk;
pub mod json;

pub mod skill;

pub mod tokens;

pub mod host;

pub mod trigger;

pub mod tester;

pub mod cost;
pub mod history;
pub mod lint;

pub mod render;

pub mod config;

pub mod tui;

pub mod cli;
