//! One change to the settings, and why it was chosen.

use crate::agent::Switch;
use crate::agent::claude::overrides::Override;

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub change: Override,
    pub basis: Basis,
    /// What is known of this skill or plugin, as a clause.
    pub evidence: String,
    /// The columns that it frees or, for a raise, adds.
    pub columns: usize,
    pub is_ticked: bool,
}

/// What a step rests on, the safest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Raise,
    Duplicate,
    NameWins,
    Unused,
    /// Neither tests nor history say what is lost.
    Guess,
    /// The name alone loses prompts, or nearly does.
    Loss,
}

impl Basis {
    /// Its name in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Raise => "raise",
            Self::Duplicate => "duplicate",
            Self::NameWins => "name-wins",
            Self::Unused => "unused",
            Self::Guess => "guess",
            Self::Loss => "loss",
        }
    }

    /// The heading of its steps.
    pub fn title(self) -> &'static str {
        match self {
            Self::Raise => "A larger budget",
            Self::Duplicate => "Duplicates",
            Self::NameWins => "The name is enough",
            Self::Unused => "Never used",
            Self::Guess => "Guesses: not checked",
            Self::Loss => "May lose prompts",
        }
    }

    /// How far its steps can be trusted.
    pub fn caveat(self) -> &'static str {
        match self {
            Self::Raise => "No skill loses anything, and every request pays.",
            Self::Duplicate => "Another copy stays listed.",
            Self::NameWins => {
                "An estimate, on the skill's trigger tests and your past prompts. The more of those, the surer."
            }
            Self::Unused => "By your transcripts, and Claude Code's own count.",
            Self::Guess => "They lack the tests or past prompts to tell, and may fire less.",
            Self::Loss => "By the estimate these may fire less, or where they should not.",
        }
    }
}

impl Step {
    pub(super) fn new(change: Override, basis: Basis, evidence: String, columns: usize) -> Self {
        Self { change, basis, evidence, columns, is_ticked: true }
    }

    /// What it does, in a word or two.
    pub fn action(&self) -> &'static str {
        match self.change {
            Override::Skill(_, Switch::UserOnly) => "hide",
            Override::Plugin(..) => "plugin off",
            Override::Budget(_) => "raise",
            Override::Skill(..) => self.change.label(),
        }
    }

    /// The skill, the plugin or the budget.
    pub fn subject(&self) -> &str {
        if self.basis == Basis::Raise { "the budget" } else { self.change.subject() }
    }

    /// What follows from it, in a sentence.
    pub fn effect(&self) -> String {
        match &self.change {
            Override::Skill(name, Switch::NameOnly) => {
                format!(
                    "Claude sees only the name, and can still load it. /{name} works as before."
                )
            }
            Override::Skill(name, Switch::UserOnly) => {
                format!("Claude no longer sees it. /{name} works as before.")
            }
            Override::Skill(..) => "Claude no longer sees it.".into(),
            Override::Plugin(..) => {
                "Its skills and commands no longer load. It stays installed.".into()
            }
            Override::Budget(raise) => format!("It will {}.", raise.instruction()),
        }
    }
}
