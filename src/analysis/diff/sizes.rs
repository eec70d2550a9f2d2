//! Counts each tier, and judges its growth.

use super::export::Export;
use super::report::{Change, Level, SkillState};
use crate::agent::Invocation;
use crate::analysis::cost::{ADVISED_TIER1, ADVISED_TIER2, Tier3};
use crate::base::text::thousands;
use crate::library::{Library, SkillId};

struct Allowance {
    check: &'static str,
    subject: &'static str,
    /// The advised size, and the growth past it that counts as far.
    advice: Option<(usize, usize)>,
}

/// Many sound descriptions are twice the advised size, and few sound bodies are.
const TIERS: [Allowance; 3] = [
    Allowance {
        check: "tier1",
        subject: "its listing line",
        advice: Some((ADVISED_TIER1, ADVISED_TIER1)),
    },
    Allowance {
        check: "tier2",
        subject: "its body",
        advice: Some((ADVISED_TIER2, ADVISED_TIER2 / 2)),
    },
    Allowance { check: "tier3", subject: "the text of its other files", advice: None },
];
/// A new skill may have this many times the advised size.
const NEW_SKILL_FACTOR: usize = 3;

/// A line or a message may hold the skill's path, which must not count as a change.
pub fn state(library: &Library, id: SkillId, export: &Export) -> SkillState {
    let (entry, model) = (&library.entries[id], &library.model);
    let is_sent =
        entry.status.is_in_listing() || entry.status.is_over_budget() || entry.condition.is_some();
    let line = export.as_in_checkout(if is_sent { &entry.full_line } else { "" });
    let message = export.as_in_checkout(&library.message(id, Invocation::ByModel).text);
    SkillState {
        name: entry.name.clone(),
        status: entry.status.label(),
        tiers: [model.count(&line), model.count(&message), Tier3::of(library, id).tokens()],
        line,
    }
}

/// A tier's ceiling takes the place of its advised size.
pub fn check(
    before: Option<[usize; 3]>,
    after: [usize; 3],
    ceilings: [Option<usize>; 3],
) -> Vec<Change> {
    let judge = |(tier, Allowance { check, subject, advice }): (usize, &Allowance)| {
        let (old, new) = (before.map(|tiers| tiers[tier]), after[tier]);
        if ceilings[tier].is_some() {
            return over_ceiling(check, subject, old, new, ceilings[tier]);
        }
        let (advised, far) = (*advice)?;
        let is_far = match old {
            Some(old) => {
                new > old.max(advised) + far && (4 * new >= 5 * old || new > old + 2 * advised)
            }
            None => new > NEW_SKILL_FACTOR * advised,
        };
        let message =
            format!("{}, far past the advised {}", growth(subject, old, new), thousands(advised));
        is_far.then(|| Change::new(Level::Regression, check, message))
    };
    TIERS.iter().enumerate().filter_map(judge).collect()
}

/// What was over its ceiling already may stay there, but not grow.
pub fn over_ceiling(
    check: &'static str,
    subject: &str,
    old: Option<usize>,
    new: usize,
    ceiling: Option<usize>,
) -> Option<Change> {
    let ceiling = ceiling.filter(|&ceiling| new > ceiling && Some(new) > old)?;
    let message =
        format!("{}, over its ceiling of {}", growth(subject, old, new), thousands(ceiling));
    Some(Change::new(Level::Regression, check, message))
}

fn growth(subject: &str, old: Option<usize>, new: usize) -> String {
    match old {
        Some(old) => format!("{subject} grew from {} to {} tokens", thousands(old), thousands(new)),
        None => format!("{subject} has {} tokens", thousands(new)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fails(
        before: Option<[usize; 3]>,
        after: [usize; 3],
        ceilings: [Option<usize>; 3],
    ) -> Vec<&'static str> {
        check(before, after, ceilings).iter().map(|change| change.check).collect()
    }

    #[test]
    fn only_growth_far_past_the_advice_fails() {
        for (before, after, failing) in [
            (Some([80, 7_000, 0]), [80, 34_000, 900_000], vec!["tier2"]),
            (Some([80, 500, 0]), [300, 9_000, 0], vec!["tier1", "tier2"]),
            (Some([120, 4_000, 0]), [170, 6_000, 0], vec![]),
            (Some([400, 34_000, 0]), [420, 37_000, 0], vec![]),
            (None, [250, 9_000, 0], vec![]),
            (None, [250, 34_000, 0], vec!["tier2"]),
        ] {
            assert_eq!(fails(before, after, [None; 3]), failing, "{before:?} to {after:?}");
        }
    }

    #[test]
    fn a_ceiling_replaces_the_advice() {
        let ceilings = [Some(50), Some(40_000), Some(10)];
        assert_eq!(fails(Some([60, 7_000, 10]), [60, 34_000, 11], ceilings), ["tier3"]);
        assert_eq!(fails(Some([60, 0, 0]), [61, 0, 0], ceilings), ["tier1"]);
    }
}
