//! Every step that a plan could take, with what it is expected to lose.

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidate, Candidates};
use super::duplicates;
use super::names::{self, NameCheck};
use super::step::{Basis, Step};
use crate::agent::claude::overrides::Override;
use crate::agent::{ListedSkill, Switch};
use crate::analysis::Monitor;
use crate::analysis::history::History;
use crate::analysis::tester::Tester;
use crate::base::text::counted;
use crate::library::Library;

/// Every step of one tier is taken before any of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// The evidence shows no loss.
    Harmless,
    /// Name-only, for a skill with no recorded use.
    Shorten,
    /// The same, where the name may lose prompts.
    ShortenFailing,
    /// Out of the listing, for a skill with no recorded use.
    Remove,
    /// Name-only, for a skill that is used or needed.
    ShortenUsed,
}

pub struct Offer {
    pub tier: Tier,
    /// For the order within the tier: the expected loss for each column freed.
    pub loss: f64,
    pub step: Step,
}

impl Candidates<'_> {
    /// `excess` is over the budget, and over the most that it may be raised to.
    pub fn offers(
        &self,
        before: &Library,
        full: &Tester,
        history: &History,
        excess: [usize; 2],
        monitor: Monitor,
    ) -> Option<Vec<Offer>> {
        let Removals { mut offers, gone, originals } = self.removals();
        let harmless = |offers: &[Offer]| -> usize {
            offers.iter().filter(|it| it.tier == Tier::Harmless).map(|it| it.step.columns).sum()
        };
        let lines = self.lines.iter().filter(|it| it.is_switchable() && !gone.contains(&it.skill));
        let removable = lines
            .clone()
            .filter(|it| it.uses == 0.0 && !it.is_needed && !originals.contains(&it.skill));
        let (unread, lines): (Vec<_>, Vec<_>) =
            lines.filter(|it| it.description > 0).partition(|it| self.has_unread_tests(it));
        let doubt = |line| name_only(line, Basis::Guess, "its tests can't be read".into(), 1.5);
        offers.extend(unread.into_iter().map(doubt));
        let wanted = excess[0].saturating_sub(harmless(&offers));
        let checks = names::check(&lines, full, &self.suite, history, wanted, monitor)?;

        let (mut unchecked, mut failing) = (Vec::new(), FxHashSet::default());
        for (&line, check) in lines.iter().zip(&checks) {
            match check {
                Some(check) if check.loses() => failing.extend([line.skill]),
                None if !line.is_unused => unchecked.push(line),
                _ => {}
            }
            offers.extend(by_evidence(before, line, check.as_ref()));
        }
        let clarity = match harmless(&offers) < excess[1] {
            true => names::clarity(&unchecked, full, monitor)?,
            false => vec![None; unchecked.len()],
        };
        offers.extend(unchecked.iter().zip(clarity).map(|(line, clarity)| guess(line, clarity)));
        offers.extend(removable.map(|line| {
            let (basis, evidence) = disuse(line.is_unused);
            let loss =
                f64::from(u8::from(!line.is_unused) + u8::from(failing.contains(&line.skill)) + 1);
            let step = Step::new(line.hidden(), basis, evidence.into(), line.bare);
            Offer { tier: Tier::Remove, loss: loss / line.bare as f64, step }
        }));
        Some(offers)
    }

    /// The duplicates, and the plugins that could go.
    fn removals(&self) -> Removals {
        let (mut removals, mut copies) = (Removals::default(), FxHashMap::default());
        let offer =
            |tier, loss: f64, step: Step| Offer { tier, loss: loss / step.columns as f64, step };
        for (copy, original) in duplicates::find(self) {
            copies.insert(copy.skill, original.name);
            removals.originals.insert(original.skill);
            if copy.is_switchable() && !copy.is_needed {
                let (evidence, columns) =
                    (format!("a copy of {}", original.name), copy.bare + copy.description);
                let step = Step::new(copy.hidden(), Basis::Duplicate, evidence, columns);
                removals.offers.push(offer(Tier::Harmless, 0.0, step));
                removals.gone.insert(copy.skill);
            }
        }
        let plugins = self.plugins.iter();
        for idle in plugins.filter(|it| !it.skills.iter().any(|it| removals.originals.contains(it)))
        {
            let (basis, evidence) = match disuse(idle.is_unused) {
                (Basis::Guess, _) if idle.skills.iter().all(|it| copies.contains_key(it)) => {
                    (Basis::Duplicate, "each a copy of another")
                }
                other => other,
            };
            let evidence = format!("{}, {evidence}", counted(idle.skills.len(), "skill"));
            let step = Step::new(
                Override::Plugin(idle.plugin.id.clone(), false),
                basis,
                evidence,
                idle.columns,
            );
            let tier = if basis == Basis::Guess { Tier::Remove } else { Tier::Harmless };
            removals.offers.push(offer(tier, 0.2 * idle.skills.len() as f64, step));
        }
        removals
    }
}

/// Name-only, for a skill that has prompts or is known to be unused.
fn by_evidence(before: &Library, line: &Candidate, check: Option<&NameCheck>) -> Option<Offer> {
    Some(match check {
        Some(check) if check.is_enough() => {
            name_only(line, Basis::NameWins, check.evidence(), check.loss())
        }
        Some(check) if check.loses() => {
            name_only(line, Basis::Loss, check.evidence(), 1.0 + check.loss())
        }
        _ if line.is_unused && before.status_of(line.skill).is_over_budget() => name_only(
            line,
            Basis::Unused,
            "never used; its description is dropped today".into(),
            0.05,
        ),
        _ if line.is_unused => name_only(line, Basis::Unused, "never used".into(), 0.2),
        Some(check) if check.is_close() => {
            name_only(line, Basis::Loss, check.evidence(), check.loss())
        }
        check => name_only(line, Basis::Guess, check?.evidence(), check?.loss()),
    })
}

#[derive(Default)]
struct Removals {
    offers: Vec<Offer>,
    /// The copies that are offered.
    gone: FxHashSet<ListedSkill>,
    /// The skills that stay in their copies' place.
    originals: FxHashSet<ListedSkill>,
}

fn disuse(is_unused: bool) -> (Basis, &'static str) {
    if is_unused { (Basis::Unused, "never used") } else { (Basis::Guess, "no use on record") }
}

/// `loss` is for one use.
fn name_only(line: &Candidate, basis: Basis, evidence: String, loss: f64) -> Offer {
    let tier = match basis {
        _ if line.is_needed => Tier::ShortenUsed,
        Basis::NameWins | Basis::Unused => Tier::Harmless,
        _ if line.uses > 0.0 => Tier::ShortenUsed,
        Basis::Loss => Tier::ShortenFailing,
        _ => Tier::Shorten,
    };
    let evidence = if line.uses > 0.0 { format!("in use; {evidence}") } else { evidence };
    let step = Step::new(
        Override::Skill(line.name.into(), Switch::NameOnly),
        basis,
        evidence,
        line.description,
    );
    Offer { tier, loss: loss * (1.0 + line.uses) / line.description as f64, step }
}

fn guess(line: &Candidate, clarity: Option<f32>) -> Offer {
    let (evidence, loss) = match clarity {
        Some(clarity @ 0.5..) => ("its name resembles its description", 1.2 - clarity),
        Some(clarity) => ("its name is a weak match for its description", 1.2 - clarity),
        None if line.entry.is_none() => ("it comes with Claude Code", 0.1),
        None => ("nothing is known of it", 1.0),
    };
    name_only(line, Basis::Guess, evidence.into(), loss.into())
}
