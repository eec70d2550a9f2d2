//! Tells lint's new findings from those that the revision had already.

use rustc_hash::FxHashMap;

use super::report::{Change, Level};
use super::sides::Side;
use crate::analysis::lint::{self, Choices, Diagnostic, Severity};
use crate::base::text::counted;
use crate::library::SkillId;

/// By skill. Those of the settings and manifests have none.
pub struct Findings(FxHashMap<Option<SkillId>, Vec<Diagnostic>>);

impl Findings {
    pub fn of(side: &Side, choices: &Choices) -> Self {
        let options = lint::Options::load(&side.library, choices.clone());
        let mut by_skill = FxHashMap::<_, Vec<_>>::default();
        for found in
            lint::check_keeping(&side.tester, &options, |found| Diagnostic { fix: None, ..found })
        {
            by_skill.entry(found.entry).or_default().push(found);
        }
        Self(by_skill)
    }

    pub fn about(&self, skill: Option<SkillId>) -> &[Diagnostic] {
        self.0.get(&skill).map_or(&[], Vec::as_slice)
    }
}

/// An edit moves lines and changes figures, so a finding is old if the same file had one of its
/// rule that nothing else accounts for.
pub fn check(before: &[Diagnostic], after: &[Diagnostic]) -> Vec<Change> {
    let (mut old, mut new) = (Vec::from_iter(before), Vec::from_iter(after));
    for is_exact in [true, false] {
        let key = |found: &'_ Diagnostic| {
            let file = found.path.file_name().map(ToOwned::to_owned);
            (found.rule.name, file, is_exact.then(|| found.message.clone()))
        };
        let mut unmatched = FxHashMap::<_, Vec<_>>::default();
        old.into_iter().for_each(|found| unmatched.entry(key(found)).or_default().push(found));
        new.retain(|found| unmatched.get_mut(&key(found)).and_then(Vec::pop).is_none());
        old = unmatched.into_values().flatten().collect();
    }
    let added = new.into_iter().map(|found| {
        let level = match found.severity() {
            Severity::Error => Level::Regression,
            Severity::Warning => Level::Warning,
            Severity::Hint => Level::Note,
        };
        let (severity, Diagnostic { rule, message, remedy, .. }) =
            (found.severity().label(), found);
        let message = format!("new {severity} {rule}: {message}. Fix: {remedy}");
        Change {
            place: Some((found.path.clone(), found.line)),
            ..Change::new(level, rule.name, message)
        }
    });
    old.retain(|found| found.severity() != Severity::Hint);
    old.sort_by_key(|found| found.rule.name);
    let gone = old.chunk_by(|a, b| a.rule == b.rule).map(|same| {
        let (rule, count) = (same[0].rule, same.len());
        let noun = format!("{rule} {}", rule.severity.label());
        Change::new(Level::Improvement, rule.name, format!("{} fewer", counted(count, &noun)))
    });
    added.chain(gone).collect()
}
