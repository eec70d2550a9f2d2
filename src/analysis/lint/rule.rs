//! What a rule is. Each stands beside its check, and the docs are made from these values.

use std::fmt;

use serde::{Deserialize, Deserializer};

use super::{
    body, fences, fields, links, lists, loading, options, references, rivals, spec, syntax, trust,
    values, wording, workflow,
};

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

impl Rule {
    /// Every rule, the worst first.
    pub fn all() -> Vec<&'static Self> {
        let mut rules = [
            fences::RULES,
            syntax::RULES,
            values::RULES,
            fields::RULES,
            lists::RULES,
            loading::RULES,
            spec::RULES,
            rivals::RULES,
            body::RULES,
            links::RULES,
            workflow::RULES,
            trust::RULES,
            wording::RULES,
            references::RULES,
            options::RULES,
        ]
        .concat();
        rules.sort_by_key(|rule| rule.severity);
        rules
    }

    /// The rule by this name, or else a message that offers the nearest.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let rules = Self::all();
        rules.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
            let likeness = |rule: &Self| strsim::jaro_winkler(rule.name, name);
            let near = rules.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match near.filter(|near| likeness(near) > 0.8) {
                Some(near) => format!("there is no rule `{name}`; did you mean `{near}`?"),
                None => format!("there is no rule `{name}`; `skilltui lint --rules` lists them"),
            }
        })
    }

    /// Whether it tells the user what a skill can do to them, so that no skill may switch it off.
    pub fn is_about_trust(&self) -> bool {
        trust::RULES.iter().any(|rule| *rule == self && **rule != trust::MISSING_MCP_SERVER)
    }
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

impl<'de> Deserialize<'de> for &'static Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Rule::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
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
