//! The comparison as data, with its wording. Its text may quote a skill, so whoever shows it escapes it.

use std::path::PathBuf;

use crate::base::text::{counted, thousands};

#[derive(Clone, Debug, PartialEq)]
pub struct DiffReport {
    pub revision: String,
    pub commit: String,
    /// Whose view it is: `Claude Code on claude-…`.
    pub title: String,
    /// The tokens of the compared skills' lines, before and after.
    pub listing: [usize; 2],
    /// The skills for which anything changed, the worst first.
    pub skills: Vec<SkillDiff>,
    pub unchanged: usize,
    /// The changes that belong to no one skill.
    pub shared: Vec<Change>,
    pub tests: usize,
    /// How many of them a changed line could turn, and so were run on both sides.
    pub tests_rerun: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SkillDiff {
    pub name: String,
    pub path: PathBuf,
    pub before: Option<SkillState>,
    pub after: Option<SkillState>,
    /// The worst first.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillState {
    pub name: String,
    pub status: &'static str,
    /// Its line in the listing when there is room for it.
    pub line: String,
    /// In tokens. The first is that of `line`.
    pub tiers: [usize; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Added,
    Removed,
    Changed,
}

/// The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Regression,
    Warning,
    /// A regression or a warning that `.skilltui.toml` accepts.
    Known,
    Note,
    Improvement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub level: Level,
    /// `description`, `status`, `budget`, `tier1` to `tier3`, `listing`, `test`, or a lint rule.
    pub check: &'static str,
    pub message: String,
    /// That of the test which it is about.
    pub prompt: Option<String>,
    /// A file of the checkout, and a line.
    pub place: Option<(PathBuf, usize)>,
}

impl Level {
    pub fn label(self) -> &'static str {
        match self {
            Self::Regression => "regression",
            Self::Warning => "warning",
            Self::Known => "known",
            Self::Note => "note",
            Self::Improvement => "improvement",
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Regression => "✗",
            Self::Warning => "!",
            Self::Known | Self::Note => "·",
            Self::Improvement => "✓",
        }
    }
}

impl Presence {
    pub fn label(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl Change {
    pub(super) fn new(level: Level, check: &'static str, message: impl Into<String>) -> Self {
        Self { level, check, message: message.into(), prompt: None, place: None }
    }

    /// The message, with the prompt that it is about.
    pub fn sentence(&self) -> String {
        let quoted = self.prompt.as_ref().map(|prompt| format!(": “{prompt}”"));
        format!("{}{}", self.message, quoted.unwrap_or_default())
    }
}

/// `120`, or `120 → 95`.
fn figures(before: Option<usize>, after: Option<usize>) -> String {
    match (before, after) {
        (Some(old), Some(new)) if old != new => format!("{} → {}", thousands(old), thousands(new)),
        _ => thousands(after.or(before).unwrap_or(0)),
    }
}

impl SkillDiff {
    pub fn presence(&self) -> Presence {
        match (&self.before, &self.after) {
            (None, _) => Presence::Added,
            (_, None) => Presence::Removed,
            _ => Presence::Changed,
        }
    }

    pub fn level(&self) -> Level {
        self.changes.first().map_or(Level::Note, |change| change.level)
    }

    pub fn tiers(&self) -> [String; 3] {
        let tokens = |state: &Option<SkillState>, tier: usize| Some(state.as_ref()?.tiers[tier]);
        [0, 1, 2].map(|tier| figures(tokens(&self.before, tier), tokens(&self.after, tier)))
    }

    /// Its line before and after, each with its sign, if the line changed.
    pub fn lines(&self) -> Vec<(char, &str)> {
        let [old, new] = [&self.before, &self.after].map(|it| it.as_ref().map(|it| &*it.line));
        let lines = [('-', old), ('+', new)].into_iter().filter(|_| old != new);
        lines.filter_map(|(sign, line)| Some((sign, line.filter(|it| !it.is_empty())?))).collect()
    }
}

impl DiffReport {
    /// Each change with its skill's name.
    pub fn changes(&self) -> impl Iterator<Item = (Option<&str>, &Change)> {
        let own = self
            .skills
            .iter()
            .flat_map(|skill| skill.changes.iter().map(|it| (Some(&*skill.name), it)));
        self.shared.iter().map(|change| (None, change)).chain(own)
    }

    pub fn count(&self, level: Level) -> usize {
        self.changes().filter(|(_, change)| change.level == level).count()
    }

    pub fn headline(&self) -> String {
        format!("{} since {}", self.verdict(), self.revision)
    }

    pub fn verdict(&self) -> String {
        let regressions: String = match self.count(Level::Regression) {
            _ if self.skills.is_empty() && self.shared.is_empty() => {
                "Nothing changed for the agent".into()
            }
            0 => "No regressions".into(),
            count => counted(count, "regression"),
        };
        let others = [(Level::Warning, "warning"), (Level::Known, "known failure")];
        let others = others.map(|(level, noun)| (self.count(level), noun));
        let others =
            others.iter().filter(|it| it.0 > 0).map(|it| format!(", {}", counted(it.0, it.1)));
        regressions + &others.collect::<String>()
    }

    /// What was compared, and how.
    pub fn summary(&self) -> String {
        let Self { commit, listing: [before, after], .. } = self;
        let tests = match self.tests {
            0 => "There are no trigger tests".into(),
            all => format!(
                "{} of {} could be affected; their verdicts are estimates",
                thousands(self.tests_rerun),
                counted(all, "trigger test")
            ),
        };
        format!(
            "Against {commit:.10}: {} changed, {} unchanged. The listing takes {} tokens. {tests}.",
            counted(self.skills.len(), "skill"),
            thousands(self.unchanged),
            figures(Some(*before), Some(*after)),
        )
    }
}
