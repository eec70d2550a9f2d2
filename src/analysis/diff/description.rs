//! Tells a description that was gutted from one that was edited, with no tests to go by.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::pairing::Pair;
use super::report::{Change, Level};
use super::sides::{Side, Sides};
use crate::analysis::tests::Test;
use crate::base::text::thousands;
use crate::library::SkillId;
use crate::rank::sentences;

/// Sizes are in bytes, of which a word takes about as many in Chinese as in English.
const A_FEW_WORDS: usize = 40;
/// A shorter sentence is no request.
const SHORTEST_PROBE: usize = 20;
const MOST_PROBES: usize = 8;
/// A description that keeps this share of its words was edited, whatever the estimate says.
const KEPT_SHARE: f64 = 0.5;

/// `is_vague` says that lint finds the new description vague, and did not find the old one so.
pub fn check(sides: &Sides, pair: Pair, is_vague: bool) -> Option<Change> {
    let (before, after) = (pair.before?, pair.after?);
    let (old, new) = (&sides.before.library.entries[before], &sides.after.library.entries[after]);
    let competes = |side: &Side, id: SkillId| {
        let entry = &side.tester.library.entries[id];
        entry.status.is_in_listing() || entry.condition.is_some()
    };
    let (was, now) = (&old.description, &new.description);
    if was == now || !competes(&sides.before, before) || !competes(&sides.after, after) {
        return None;
    }
    let cause = if old.reading.is_described && !new.reading.is_described {
        "the agent finds no description".to_owned()
    } else if is_vague {
        "the description now says too little to be picked by".to_owned()
    } else if now.len() <= A_FEW_WORDS && 3 * now.len() <= was.len() {
        let [was, now] = [was, now].map(|text| thousands(text.chars().count()));
        format!("the description has {now} characters left of {was}")
    } else if kept_share(was, now) < KEPT_SHARE {
        // Each sentence of the old description stands in for the requests that it named.
        let probes = sentences(was).into_iter().map(|range| &was[range]);
        let probes = probes.filter(|probe| probe.len() >= SHORTEST_PROBE).take(MOST_PROBES);
        let fires =
            |side: &Side, id, probe: &str| side.tester.run_one(&Test::new(id, probe, true)).fired;
        let won: Vec<_> = probes.filter(|probe| fires(&sides.before, before, probe)).collect();
        let lost = won.iter().filter(|probe| !fires(&sides.after, after, probe)).count();
        if 2 * lost <= won.len() {
            let message = "the description lost most of its text; check that it still says when to use the skill";
            return (4 * now.len() <= was.len())
                .then(|| Change::new(Level::Warning, "description", message));
        }
        format!(
            "the skill likely no longer fires on {lost} of {} sentences of its old description",
            won.len()
        )
    } else {
        return None;
    };
    Some(Change::new(Level::Regression, "description", cause))
}

fn kept_share(was: &str, now: &str) -> f64 {
    let (was, now) = (was.to_lowercase(), now.to_lowercase());
    let kept: FxHashSet<_> = now.unicode_words().collect();
    let bytes = |only_kept: bool| {
        let words = was.unicode_words().filter(|word| !only_kept || kept.contains(word));
        words.map(str::len).sum::<usize>() as f64
    };
    bytes(true) / bytes(false).max(1.0)
}
