//! See what an agent sees of a library of Agent Skills.
//!
//! Each layer uses only those listed before it; `docs/architecture.md` has the map.

pub mod base;

pub mod skill;

pub mod tokens;

pub mod rank;

pub mod agent;

pub mod library;

pub mod analysis;

mod ops;

mod render;

mod config;

mod tui;

pub mod cli;
