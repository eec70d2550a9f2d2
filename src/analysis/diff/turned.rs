//! Runs the checkout's tests on both sides, and keeps those that flip or clearly weaken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Pair;
use super::report::{Change, Level};
use super::sides::Sides;
use crate::analysis::Monitor;
use crate::analysis::tests::{ChangedLines, Fault, Suite, Test, TestResult};
use crate::base::text::{counted, percent};
use crate::library::{Library, SkillId};

/// A flip by less than this is within the estimate's noise, and only warns.
const CLEAR_FLIP: f32 = 0.2;
const CLEAR_WEAKENING: f32 = 0.25;

#[derive(Default)]
pub struct Turned {
    /// By the checkout's skill.
    pub changes: FxHashMap<Option<SkillId>, Vec<Change>>,
    pub tests: usize,
    pub rerun: usize,
}

impl Turned {
    pub fn of(sides: &Sides, pairs: &[Pair], monitor: Monitor) -> Option<Self> {
        let Sides { before, after, export, .. } = sides;
        let (old, new) =
            rayon::join(|| Suite::load(&before.library), || Suite::load(&after.library));
        let earlier: FxHashMap<_, _> =
            pairs.iter().filter_map(|it| it.after.zip(it.before)).collect();
        let as_before = |test: &Test| {
            let skill = match test.skill {
                Some(id) => Some(*earlier.get(&id)?),
                None => None,
            };
            let alternatives = test.alternatives.iter().filter_map(|id| earlier.get(id).copied());
            Some(Test { skill, alternatives: alternatives.collect(), ..test.clone() })
        };
        let key = |test: &Test| (test.skill, test.prompt.clone(), test.should_trigger);
        let old_keys: FxHashSet<_> = old.tests.iter().map(key).collect();
        let changed = ChangedLines::between(&before.tester, &after.tester);
        after.tester.warm();
        let outcomes = monitor.map(&new.tests, |test| {
            let then = as_before(test).filter(|then| old_keys.contains(&key(then)));
            (then.is_none() || changed.affects(test)).then(|| {
                let then = then.map(|then| before.tester.run_one(&then));
                judge(&after.library, then.as_ref(), &after.tester.run_one(test))
            })
        })?;

        let rerun = outcomes.iter().flatten().count();
        let mut turned = Self { tests: new.tests.len(), rerun, ..Self::default() };
        let mut add = |skill, change| turned.changes.entry(skill).or_default().push(change);
        for (test, change) in new.tests.iter().zip(outcomes) {
            change.flatten().into_iter().for_each(|change| add(test.skill, change));
        }
        let old_faults = old.faults.iter().map(|fault| export.original_of(&fault.path));
        let old_faults: FxHashSet<_> = old_faults.collect();
        for Fault { skill, path, line, cause } in new.faults {
            if !old_faults.contains(&path) {
                let message = format!("can't read {}: {cause}", after.library.shorten(&path));
                let change = Change::new(Level::Regression, "test-file", message);
                add(skill, Change { place: Some((path, line)), ..change });
            }
        }
        let kept: FxHashSet<_> =
            new.tests.iter().filter_map(as_before).map(|it| key(&it)).collect();
        let later: FxHashMap<_, _> =
            earlier.iter().map(|(after, before)| (before, after)).collect();
        for tests in old.tests.chunk_by(|a, b| a.skill == b.skill) {
            let gone = tests.iter().filter(|test| !kept.contains(&key(test))).count();
            let skill = tests[0].skill.map(|id| later.get(&id).copied().copied());
            if gone > 0 && skill != Some(None) {
                let message = format!("{} removed or changed", counted(gone, "trigger test"));
                add(skill.flatten(), Change::new(Level::Warning, "test", message));
            }
        }
        Some(turned)
    }
}

/// A test that the revision did not have has no `then`.
fn judge(library: &Library, then: Option<&TestResult>, now: &TestResult) -> Option<Change> {
    let (test, claim) = (&now.test, now.test.claim(library));
    let gain = then.map_or(0.0, |then| now.score - then.score);
    let loss = if test.should_trigger { -gain } else { gain };
    let was = percent(then.map_or(0.0, |then| then.score));
    let scores = format!("{was} → {}", percent(now.score));
    let (level, message) = match (then.map(|then| then.failure.is_none()), &now.failure) {
        (None, Some(failure)) => {
            (Level::Warning, format!("a new test fails ({claim}, but {failure})"))
        }
        (Some(true), Some(failure)) if loss >= CLEAR_FLIP => {
            (Level::Regression, format!("a test now fails ({claim}, but {failure}; it had {was})"))
        }
        (Some(true), Some(failure)) => (
            Level::Warning,
            format!("a close test now fails ({claim}, but {failure}; it had {was})"),
        ),
        (Some(true), None) if loss >= CLEAR_WEAKENING => {
            (Level::Warning, format!("a test is weaker ({claim}; {scores})"))
        }
        (Some(false), None) => {
            (Level::Improvement, format!("a test now passes ({claim}; {scores})"))
        }
        _ => return None,
    };
    let place = test.origin.as_ref().map(|(path, line)| (path.to_path_buf(), *line));
    Some(Change { prompt: Some(test.prompt.clone()), place, ..Change::new(level, "test", message) })
}
