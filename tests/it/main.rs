//! Tests that run the real program. They share one binary, so that linking stays cheap.
#![allow(clippy::unwrap_used)]

mod sandbox;
mod terminal;

mod agents;
mod bad_input;
mod commands;
mod comparison;
mod diff;
mod editing;
mod fit;
mod history;
mod lint;
mod live;
mod platforms;
mod portability;
mod programs;
mod recorded;
mod secrets;
mod setups;
mod tui;
mod tune;
mod why;
mod writing;
