//! Tries variants of a skill's file on the same probes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::probes::{self, Probe, Score, Source};
use super::wording::Wording;
use crate::analysis::tester::Tester;
use crate::analysis::tests::Watch;
use crate::analysis::{Monitor, lint};
use crate::library::{Library, SkillId};

/// A right answer that loses this much of its probability has weakened.
const WEAKER: f32 = 0.2;
/// A smaller move that turns a verdict has only tipped a close call.
const NOISE: f32 = 0.1;
const GRAB: f32 = 0.4;
/// Finding and scoring the probes, the additions, and the check of the drafts on the whole library.
const STEPS_BESIDE_SENTENCES: usize = 7;

pub struct Trial<'m> {
    /// The library as it is.
    pub library: Arc<Library>,
    /// Without the budget, or a change of length would pass for one of meaning.
    pub tester: Tester,
    pub skill: SkillId,
    pub wording: Wording,
    pub watch: Watch,
    pub probes: Vec<Probe>,
    /// By probe, for the file as it is.
    pub scores: Vec<Score>,
    pub findings: Vec<lint::Diagnostic>,
    monitor: Monitor<'m>,
    steps: AtomicUsize,
}

pub struct Variant {
    pub file: String,
    pub tester: Tester,
    pub scores: Vec<Score>,
}

/// Positions of probes.
#[derive(Debug, Default)]
pub struct Comparison {
    pub fixed: Vec<usize>,
    pub broken: Vec<usize>,
    pub weakened: Vec<usize>,
    /// Tests that still fail, by clearly less.
    pub eased: Vec<usize>,
}

pub fn without_budget(tester: &Tester) -> Tester {
    let library = tester.library.assuming(|assumed| assumed.ignore_budget = true);
    let tester = tester.for_library(Arc::new(library));
    tester.warm();
    tester
}

impl<'m> Trial<'m> {
    /// Reads the library's tests. It gives `None` soon after a cancel.
    pub fn new(tester: &Tester, skill: SkillId, monitor: Monitor<'m>) -> Option<Self> {
        let (library, tester) = (tester.library.clone(), without_budget(tester));
        let (wording, watch) = (Wording::of(&library.entries[skill]), Watch::load(&library, skill));
        let mut trial = Self {
            findings: findings(&tester.library, skill),
            library,
            tester,
            skill,
            wording,
            watch,
            probes: Vec::new(),
            scores: Vec::new(),
            monitor,
            steps: AtomicUsize::new(0),
        };
        let tests = trial.watch.tests();
        trial.add(probes::gather(&trial.tester, skill, &trial.wording, tests, trial.step())?)?;
        Some(trial)
    }

    pub fn add(&mut self, probes: Vec<Probe>) -> Option<()> {
        let scores = self.step().map(&probes, |probe| probe.score(&self.tester, self.skill))?;
        for (probe, score) in probes.into_iter().zip(scores) {
            // A clause that fires nothing, even word for word, is no request.
            if probe.source != Source::Clause || score.winner.is_some() {
                self.probes.push(probe);
                self.scores.push(score);
            }
        }
        Some(())
    }

    /// Counts a step of progress, and gives the monitor for the work within it.
    pub fn step(&self) -> Monitor<'m> {
        let done = self.steps.fetch_add(1, Ordering::Relaxed);
        let expected = 2 * self.wording.sentences.len() + STEPS_BESIDE_SENTENCES;
        (self.monitor.progress)(done, expected.max(done + 1));
        Monitor::silent(self.monitor.cancelled)
    }

    pub fn variant(&self, file: String) -> Option<Variant> {
        let tester = self.tester.with_draft(self.skill, file.clone());
        tester.warm();
        let scores = self.step().map(&self.probes, |probe| probe.score(&tester, self.skill))?;
        Some(Variant { file, tester, scores })
    }

    pub fn compare(&self, before: &[Score], after: &[Score]) -> Comparison {
        let mut comparison = Comparison::default();
        for (at, ((before, after), probe)) in before.iter().zip(after).zip(&self.probes).enumerate()
        {
            let loss =
                if probe.is_wanted { before.own - after.own } else { after.own - before.own };
            match (before.is_right, after.is_right) {
                // A skill may be right to fire on an ordinary prompt, so only a clear grab of one counts.
                (_, is_right) if probe.source == Source::Ordinary && (is_right || loss < GRAB) => {}
                // Winning back a scrap of its own wording is no reason to change that.
                (false, true) if probe.source == Source::Clause => {}
                (false, false) if probe.source.is_test() && -loss >= WEAKER => {
                    comparison.eased.push(at)
                }
                (false, true) if -loss >= NOISE => comparison.fixed.push(at),
                (true, false) if probe.source.is_test() || loss >= NOISE => {
                    comparison.broken.push(at)
                }
                _ if loss >= WEAKER => comparison.weakened.push(at),
                _ => {}
            }
        }
        comparison
    }

    /// The first rule of lint that the variant breaks and the file does not.
    pub fn new_finding(&self, variant: &Variant) -> Option<&'static str> {
        let is_new = |name: &&str| self.findings.iter().all(|old| old.rule.name != *name);
        findings(&variant.tester.library, self.skill).iter().map(|it| it.rule.name).find(is_new)
    }
}

fn findings(library: &Library, skill: SkillId) -> Vec<lint::Diagnostic> {
    lint::check_draft(library, skill, &lint::Options::default())
}
