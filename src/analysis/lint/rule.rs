//! What a rule is. Each stands beside its check, and the docs are made from these values.

use std::fmt;

/// The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Severity {
    /// Claude Code loses or misreads what the author wrote.
    Error,
    /// It works here, but breaks the open specification, another client or a budget.
    Warning,
    /// Advice.
    Hint,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Hint];

    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Why that matters and what is left alone, as a Markdown paragraph.
    pub explanation: &'static str,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Declares a module's rules and their list: `NAME: Severity "name", "summary", "explanation";`.
macro_rules! rules {
    ($($id:ident: $severity:ident $name:literal, $summary:literal, $explanation:literal;)+) => {
        $(pub static $id: $crate::analysis::lint::Rule = $crate::analysis::lint::Rule {
            name: $name,
            severity: $crate::analysis::lint::Severity::$severity,
            summary: $summary,
            explanation: $explanation,
        };)+
        pub(super) static RULES: &[&$crate::analysis::lint::Rule] = &[$(&$id),+];
    };
}
pub(super) use rules;
