//! Claude Code's rules.
