//! The signs for a skill's status and a problem's severity, which stand without colour too.

use ratatui::style::Style;

use crate::agent::{Entry, Status};
use crate::analysis::lint::Severity;
use crate::analysis::portability::Extent;
use crate::render::Theme;

/// The sign, the word and the style for how the agent treats an entry.
pub fn status_sign(entry: &Entry, theme: &Theme) -> (&'static str, &'static str, Style) {
    let label = entry.status.label();
    match &entry.status {
        status if !status.is_loaded() => ("✗", label, theme.error),
        Status::Off => ("○", label, theme.muted),
        _ if entry.reading.misreading.is_some() => ("✗", "misread", theme.error),
        Status::Listed => ("●", label, theme.good),
        Status::Cut | Status::Dropped => ("◐", label, theme.warning),
        Status::Omitted => ("○", label, theme.warning),
        Status::NameOnly => ("◐", label, theme.info),
        Status::Conditional => ("◇", label, theme.info),
        Status::ManualOnly => ("○", "manual", theme.muted),
        Status::UserOnly => ("○", "user-only", theme.muted),
        _ => ("○", label, theme.muted),
    }
}

pub fn extent_sign(extent: Extent, theme: &Theme) -> (&'static str, Style) {
    match extent {
        Extent::Full => ("●", theme.good),
        Extent::Part => ("◕", theme.warning),
        Extent::Name => ("◐", theme.info),
        Extent::Hidden => ("○", theme.muted),
        Extent::Nothing => ("✗", theme.error),
    }
}

pub fn severity_sign(severity: Severity, theme: &Theme) -> (&'static str, Style) {
    match severity {
        Severity::Error => ("✗", theme.error),
        Severity::Warning => ("!", theme.warning),
        Severity::Hint => ("·", theme.info),
    }
}
