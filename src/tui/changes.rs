//! The state of the Changes view: the comparison with a git revision.

use ratatui::style::Style;

use crate::analysis::diff::{DiffReport, Level};
use crate::render::Theme;

pub enum Comparison {
    Running {
        done: usize,
        total: usize,
    },
    Done {
        report: Result<DiffReport, String>,
        /// Others to compare with, each with its commit's subject.
        revisions: Vec<(String, String)>,
    },
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Running { done: 0, total: 0 }
    }
}

impl Comparison {
    pub fn report(&self) -> Option<&DiffReport> {
        match self {
            Self::Done { report, .. } => report.as_ref().ok(),
            Self::Running { .. } => None,
        }
    }

    pub fn revisions(&self) -> &[(String, String)] {
        match self {
            Self::Done { revisions, .. } => revisions,
            Self::Running { .. } => &[],
        }
    }
}

pub fn level_style(level: Level, theme: &Theme) -> Style {
    match level {
        Level::Regression => theme.error,
        Level::Warning => theme.warning,
        Level::Known | Level::Note => theme.muted,
        Level::Improvement => theme.good,
    }
}
